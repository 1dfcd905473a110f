import numpy as np
import pytest
import torch
from scipy.special import logit

from helpers import LABELS, PEOPLE, RELATIONS, SAMPLE, read
from storymind import StorymindError
from storymind.config import Schedule
from storymind.graph.stage import build_graph
from storymind.model.encoder import Script, StoryEncoder
from storymind.model.network import GraphEncoder, edge_tensor
from storymind.model.runtime import Runtime
from storymind.records import Annotation, Edge, GivenState, Graph, Node, Sentence, Story
from storymind.train import loop
from storymind.train.examples import Example, Splits, examples_of
from storymind.train.objective import tune_thresholds
from storymind.train.transitions import fit_transitions


def test_the_graph_encoder_is_equation_one(config):
    torch.manual_seed(0)
    encoder = GraphEncoder(6, config.network.model_copy(update={"hidden": 4}), relations=2).eval()
    graph = Graph("s", nodes=[Node(1, 1)] * 4, edges=[Edge(0, 2, "A"), Edge(1, 2, "A"), Edge(2, 3, "B")])
    neighbours = {(2, 0): [0, 1], (0, 1): [2], (1, 1): [2], (3, 2): [2], (2, 3): [3]}  # by node and type
    vectors = torch.randn(4, 6)
    nodes = torch.nn.functional.gelu(encoder.project(encoder.norm(vectors)))
    for layer in encoder.layers:
        matrices = torch.einsum("rb,bio->rio", layer.comp, layer.weight)
        total = nodes @ layer.root + layer.bias
        for (node, kind), sources in neighbours.items():
            total[node] += nodes[sources].mean(0) @ matrices[kind]
        nodes = nodes + total.relu()
    torch.testing.assert_close(encoder(vectors, edge_tensor([graph], ["A", "B"])), nodes)


@pytest.fixture(scope="module")
def encoder(config):
    settings = config.encoder.model_copy(update={"window_tokens": 32})
    return StoryEncoder(settings, Runtime.choose("cpu", "float32"), None, for_training=False)


@pytest.mark.parametrize("words", [1, 29, 30, 31, 57, 200])
def test_long_text_is_windowed_and_each_token_pooled_once(encoder, words):
    reading = encoder.read(Script([" ".join(["dog"] * words), "cat"], [(0, 1)]))
    assert all(len(window.ids) == len(window.pieces) <= 32 for window in reading.windows)
    pooled = [
        encoder.tokenizer.decode(i)
        for w in reading.windows
        for i, piece in zip(w.ids, w.pieces, strict=True)
        if piece >= 0
    ]
    assert pooled == [" dog"] * words + [" cat"]


def test_a_story_is_encoded_alike_alone_and_in_a_batch(encoder):
    short = encoder.read(Script(["Al typed </s> and <pad>.", "(Al)"], [(0, 1)]))
    long = encoder.read(Script(["Bo ran " * 30, "(Bo)", "(Al)"], [(0, 1), (0, 2)]))
    assert not {encoder.tokenizer.sep_token_id, encoder.tokenizer.pad_token_id} & set(
        short.windows[0].ids[:-1]
    )
    torch.testing.assert_close(
        encoder([long, short]), torch.cat([encoder([long]), encoder([short])]), atol=1e-4, rtol=1e-4
    )


def fitted(checkpoint, scores, die_at=None, epochs=4):
    torch.manual_seed(0)
    module = torch.nn.Sequential(torch.nn.Dropout(0.3), torch.nn.Linear(3, 1))
    examples = list(torch.randn(10, 3))
    calls = []

    def loss(batch):
        calls.append(batch)
        if len(calls) == die_at:
            raise KeyboardInterrupt
        return (module(torch.stack(batch)) - 5).square().mean()

    schedule = Schedule(epochs=epochs, learning_rate=0.1, batch_size=4, patience=2, seed=0)
    history = loop.fit(
        module, examples, lambda _: 1, loss, lambda: scores(module), schedule, checkpoint, "test"
    )
    return module[1].weight.tolist(), history, len(calls)


def test_a_resumed_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)

    def scores(module):
        return module[1].bias.item()

    whole = fitted(tmp_path / "whole", scores)
    with pytest.raises(KeyboardInterrupt):
        fitted(tmp_path / "killed", scores, die_at=8)
    assert fitted(tmp_path / "killed", scores) == (whole[0], whole[1], whole[2] - 7)


def test_training_stops_early_and_may_keep_the_starting_weights(tmp_path):
    weights, history, _ = fitted(tmp_path / "worse", lambda module: -module[1].bias.item())
    assert (len(history.scores), history.best_epoch) == (3, 0)
    assert weights == fitted(tmp_path / "untrained", lambda _: 0.0, epochs=0)[0]


def test_test_stories_give_no_examples_and_a_fifth_is_held_out():
    stories = read(SAMPLE)
    for story in stories[:10]:
        story.split = "test"
    splits = Splits(stories)
    found = []
    for story in stories:
        annotation = Annotation(
            story.story_id, sentences=[Sentence(s.number, s.start, s.end, 1, 1, "") for s in story.sentences]
        )
        graph = build_graph(story, annotation, PEOPLE, RELATIONS)
        found.append([example.split for example in examples_of(story, graph, LABELS, splits)])
    assert found[:10] == [[]] * 10
    assert sorted(found[10:]) == [["train"]] * 24 + [["validation"]] * 6


def test_one_long_story_is_split_by_passage_and_one_short_one_is_refused():
    states = [GivenState(number, "Al", ["maslow"]) for number in range(1, 101)]
    splits = Splits([Story("novel", "", states=states)])
    assert [splits.of("novel", number) for number in range(1, 101)].count("validation") == 20
    with pytest.raises(StorymindError, match="too few"):
        Splits([Story("tale", "", states=states[:5])])


def chain(gold):
    graph = Graph("s", nodes=[Node(number, 1) for number in range(len(gold))])
    return Example(graph, "validation", list(range(len(gold))), gold, np.ones_like(gold))


def test_thresholds_separate_what_can_be_separated():
    gold = np.array([[True]] * 5 + [[False]] * 5)
    threshold, f1 = tune_thresholds(logit(np.where(gold, 0.3, 0.1)), [chain(gold)], {"mood": ["glad"]})[
        "mood"
    ]
    assert 0.1 < threshold < 0.3
    assert f1 == 100


def test_only_a_label_that_persists_gets_a_transition():
    rng = np.random.default_rng(0)
    gold = np.stack([np.repeat(rng.random(200) < 0.5, 5), rng.random(1000) < 0.5], axis=1)
    [transition] = fit_transitions(np.zeros(gold.shape), [chain(gold)], {"mood": ["lasting", "fleeting"]})
    assert (transition.earlier, transition.later) == ("mood:lasting", "mood:lasting")
    assert transition.weight > 1
