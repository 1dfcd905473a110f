from dataclasses import astuple, replace

import numpy as np
import pytest
import torch
from scipy.special import expit, logit
from torch_geometric.nn import RGCNConv

from helpers import LABELS, SAMPLE, graph_of, read
from storymind import StorymindError
from storymind.config import Schedule
from storymind.core.cache import StoryCache
from storymind.core.records import Edge, GivenState, Graph, Node, Story
from storymind.graph.run import link_nodes
from storymind.nn import training
from storymind.nn.runtime import Runtime
from storymind.nn.stored import SHIPPED
from storymind.resolved import Resolved
from storymind.states.convolution import AppliedConvolution, convolution, edge_tensor
from storymind.states.embed import embed
from storymind.states.encoder_input import Script
from storymind.states.examples import Example, Splits, examples_of, passages
from storymind.states.manifest import EncoderWeights
from storymind.states.network import load_network
from storymind.states.objective import tune_thresholds
from storymind.states.predict import predict
from storymind.states.story_encoder import StoryEncoder
from storymind.states.transitions import fit_transitions
from storymind.states.warm_start import Start


def test_a_network_trains_with_pytorch_geometric_and_is_applied_alike():
    torch.manual_seed(0)
    trained, applied = (convolution(6, 4, 3, 2, for_training) for for_training in (True, False))
    assert (type(trained), type(applied)) == (RGCNConv, AppliedConvolution)
    applied.load_state_dict(trained.state_dict())
    nodes, edges = torch.randn(7, 6), torch.stack([*torch.randint(7, (2, 30)), torch.randint(3, (30,))])
    for some in (edges, edges[:, :0]):
        torch.testing.assert_close(applied(nodes, some[:2], some[2]), trained(nodes, some[:2], some[2]))


def test_edges_also_run_backwards_under_types_of_their_own():
    graph = Graph("s", nodes=[Node(1, 1)] * 2, edges=[Edge(0, 1, "B")])
    assert edge_tensor([graph, graph], ["A", "B"]).T.tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 2], [3, 2, 3]]


def test_the_papers_input_keeps_its_label_sentence_whole(config):
    settings = config.encoder.model_copy(
        update={"reading": "node", "window_tokens": 40, "layers": 1, "pooled_layers": 1}
    )
    paper = EncoderWeights(settings, {"a": ["joy", "fear"], "b": ["food"]}, None).load(
        Runtime.choose("cpu", "float32")
    )
    reading = paper.read(
        Script(["Al ran.", "(Al)", "Bo sang " * 40, "(Bo)", "Al sat.", "(Al)"], [(0, 1), (2, 3), (4, 5)])
    )
    texts = [paper.tokenizer.decode(window.ids) for window in reading.windows]
    assert texts[:2] == [
        f"<s> Al ran.</s></s> Al ran. Al sat. Al is {labels}.</s>" for labels in ("joy, fear", "food")
    ]
    assert (len(reading.windows[2].ids), texts[2].endswith(" Bo is joy, fear.</s>")) == (40, True)
    assert paper.encode([reading]).shape == (3, 2 * 768)


@pytest.mark.parametrize("precision", ["auto", "int8"])
def test_a_quicker_precision_changes_little_and_no_story_changes_another(precision):
    graphs = [graph_of(story) for story in read(SAMPLE)[:6]]

    def chances(some, precision):
        vectors = embed(some, SHIPPED / "states", Runtime.choose("cpu", precision, 2), StoryCache())
        return [expit(scores.logits) for scores in predict(some, vectors, SHIPPED / "states")]

    quick = chances(graphs, precision)
    assert np.array_equal(quick[3], chances(graphs[3:4], precision)[0])
    assert abs(np.concatenate(quick) - np.concatenate(chances(graphs, "float32"))).mean() < 0.01


@pytest.fixture(scope="module")
def encoder(config):
    settings = config.encoder.model_copy(update={"window_tokens": 32})
    return StoryEncoder(EncoderWeights(settings, {}, None), Runtime.choose("cpu", "float32"))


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
        encoder.encode([long, short]),
        torch.cat([encoder.encode([one]) for one in (long, short)]),
        atol=1e-4,
        rtol=1e-4,
    )


def fitted(checkpoint, scores, die_at=None, epochs=4, dropout=0.3, **more):
    torch.manual_seed(0)
    module = torch.nn.Sequential(torch.nn.Dropout(dropout), torch.nn.Linear(3, 1))
    examples = list(torch.randn(10, 3))
    calls = []

    def loss(batch):
        calls.append(batch)
        if len(calls) == die_at:
            raise KeyboardInterrupt
        return (module(torch.stack(batch)) - 5).square().mean()

    schedule = Schedule(
        epochs=epochs, learning_rate=0.1, batch_size=4, patience=2, seed=0, checkpoint_seconds=0, **more
    )
    history = training.fit(
        module, examples, lambda _: 1, loss, lambda: scores(module), schedule, checkpoint, "test"
    )
    return module[1].weight.tolist(), history, len(calls)


def test_a_resumed_run_ends_with_the_same_weights(tmp_path):
    def scores(module):
        return module[1].bias.item()

    whole = fitted(tmp_path / "whole", scores)
    with pytest.raises(KeyboardInterrupt):
        fitted(tmp_path / "killed", scores, die_at=8)
    assert fitted(tmp_path / "killed", scores) == (whole[0], whole[1], whole[2] - 7)


def test_accumulated_gradients_are_those_of_the_whole_batch(tmp_path):
    whole, parts = (
        fitted(tmp_path / str(n), lambda m: m[1].bias.item(), dropout=0, accumulate=n) for n in (1, 3)
    )
    np.testing.assert_allclose(whole[0], parts[0], atol=1e-5)
    assert parts[2] > whole[2]


def test_no_example_has_more_than_sixty_nodes():
    nodes = [Node(sentence, character) for sentence in range(1, 11) for character in range(1, 9)]
    graph = Graph("s", nodes=nodes, edges=list(link_nodes(nodes, {})))
    parts = [part for _, part in passages(graph)]
    assert [len(part.nodes) for part in parts] == [60, 20]
    assert all(
        sorted(map(astuple, part.edges)) == sorted(map(astuple, link_nodes(part.nodes, {}))) for part in parts
    )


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
        graph = graph_of(story)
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


def test_labels_that_the_shipped_model_knows_start_from_it_beside_new_ones(config):
    labels = {"moral": ["kind"], "plutchik": LABELS["plutchik"]}
    start = Start.of(replace(Resolved(config).recipe, labels=labels), [])
    vectors, graphs = torch.randn(2, 1536), [Graph("s", nodes=[Node(1, 1)] * 2)]
    ours, shipped = start.network(1536).eval(), load_network(SHIPPED / "states")
    torch.testing.assert_close(ours(vectors, graphs)[:, 1:], shipped(vectors, graphs)[:, -8:])
    assert (start.adapter.parent, list(start.manifest.thresholds)) == (SHIPPED / "states", ["plutchik"])
