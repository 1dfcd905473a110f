from dataclasses import astuple

import numpy as np
import pytest
import torch
from scipy.special import expit, logit
from torch_geometric.nn import RGCNConv

from helpers import LABELS, PEOPLE, RELATIONS, SAMPLE, graph_of, read
from storymind import StorymindError
from storymind.cache import StoryCache
from storymind.config import Schedule
from storymind.embed import embed
from storymind.graph.stage import build_graph, link_nodes
from storymind.model.convolution import RelationalConvolution, edge_tensor
from storymind.model.encoder import StoryEncoder, new_encoder
from storymind.model.manifest import SHIPPED
from storymind.model.network import load_network
from storymind.model.runtime import Runtime
from storymind.model.script import Script
from storymind.model.start import Start
from storymind.predict import predict
from storymind.records import Annotation, Edge, GivenState, Graph, Node, Sentence, Story
from storymind.setup import Setup
from storymind.train import loop
from storymind.train.examples import Example, Splits, examples_of, passages
from storymind.train.objective import tune_thresholds
from storymind.train.starting import starting_network
from storymind.train.transitions import fit_transitions


@pytest.mark.parametrize("bases", [0, 2])
def test_the_convolution_is_that_of_pytorch_geometric(bases):
    torch.manual_seed(0)
    ours, theirs = RelationalConvolution(6, 4, 3, bases), RGCNConv(6, 4, 3, num_bases=bases or None)
    theirs.load_state_dict(ours.state_dict(), strict=bool(bases))
    nodes, edges = torch.randn(7, 6), torch.stack([*torch.randint(7, (2, 30)), torch.randint(3, (30,))])
    for some in (edges, edges[:, :0]):
        torch.testing.assert_close(ours(nodes, some), theirs(nodes, some[:2], some[2]))


def test_edges_also_run_backwards_under_types_of_their_own():
    graph = Graph("s", nodes=[Node(1, 1)] * 2, edges=[Edge(0, 1, "B")])
    assert edge_tensor([graph, graph], ["A", "B"]).T.tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 2], [3, 2, 3]]


def test_the_papers_input_keeps_its_label_sentence_whole(config):
    settings = config.encoder.model_copy(
        update={"reading": "node", "window_tokens": 40, "layers": 1, "pooled_layers": 1}
    )
    paper = new_encoder(
        settings, {"a": ["joy", "fear"], "b": ["food"]}, Runtime.choose("cpu", "float32"), None, False
    )
    reading = paper.read(
        Script(["Al ran.", "(Al)", "Bo sang " * 40, "(Bo)", "Al sat.", "(Al)"], [(0, 1), (2, 3), (4, 5)])
    )
    texts = [paper.tokenizer.decode(window.ids) for window in reading.windows]
    assert texts[:2] == [
        f"<s> Al ran.</s></s> Al ran. Al sat. Al is {labels}.</s>" for labels in ("joy, fear", "food")
    ]
    assert (len(reading.windows[2].ids), texts[2].endswith(" Bo is joy, fear.</s>")) == (40, True)
    assert paper([reading]).shape == (3, 2 * 768)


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
    history = loop.fit(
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


def test_labels_that_the_shipped_model_knows_start_from_it_beside_new_ones(config):
    setup, labels = Setup(config), {"moral": ["kind"], "plutchik": LABELS["plutchik"]}
    start = Start.inheriting(setup.architecture(labels), setup.start)
    vectors, graphs = torch.randn(2, 1536), [Graph("s", nodes=[Node(1, 1)] * 2)]
    ours, shipped = starting_network(start, 1536).eval(), load_network(SHIPPED / "states")
    torch.testing.assert_close(ours(vectors, graphs)[:, 1:], shipped(vectors, graphs)[:, -8:])
    assert (start.adapter.parent, list(start.manifest.thresholds)) == (SHIPPED / "states", ["plutchik"])
