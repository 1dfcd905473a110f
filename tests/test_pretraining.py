import random
from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from helpers import RELATIONS, SAMPLE, graph_of, read
from storymind.config import load_config
from storymind.core.records import Graph, Node, Scores, Sentence
from storymind.graph.run import link_nodes
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import trainable
from storymind.paper.pretraining.links import corrupted, hold_out, link_prediction
from storymind.paper.pretraining.masking import NO_TARGET, mask_words, masking
from storymind.paper.pretraining.sentiment import node_sentiment, polarities
from storymind.resolved import Resolved
from storymind.states.distil import taught_examples
from storymind.states.tune import JointModel
from storymind.states.warm_start import Start


def linked(present):
    nodes = [Node(*pair) for pair in sorted(present)]
    return Graph("s", nodes=nodes, edges=list(link_nodes(nodes, {2: "CONTRAST", 4: "REASON"})))


@given(st.sets(st.tuples(st.integers(1, 5), st.integers(1, 3))), st.integers(0, 99))
def test_held_out_edges_leave_the_graph_and_negatives_were_never_in_it(present, seed):
    graph, rng = linked(present), random.Random(seed)
    rest, held = hold_out(graph, rng)
    assert sorted(map(astuple, rest.edges + held)) == sorted(map(astuple, graph.edges))
    assert abs(len(held) - 0.2 * len(graph.edges)) < 1
    for edge in held:
        for false in corrupted(edge, graph, RELATIONS.names, rng):
            assert false not in graph.edges
            assert sum(a != b for a, b in zip(astuple(edge), astuple(false), strict=True)) == 1


def test_relations_are_held_out_at_the_papers_rates():
    graph, rng = linked((sentence, who) for sentence in range(1, 6) for who in (1, 2, 3)), random.Random(0)
    counts = Counter(edge.relation for _ in range(300) for edge in hold_out(graph, rng)[1])
    assert counts["NEXT"] / counts["CNEXT"] == pytest.approx(50 / 20, rel=0.15)
    assert counts["CNEXT"] / counts["REASON"] == pytest.approx(20 / 5, rel=0.2)


@given(st.lists(st.integers(1, 3), min_size=1, max_size=40), st.integers(0, 99))
def test_a_word_is_masked_whole(lengths, seed):
    words = [None, *(word for word, length in enumerate(lengths) for _ in range(length)), None]
    ids = list(range(10, 10 + len(words)))
    shown, targets = mask_words(ids, words, 0, 5, random.Random(seed))
    chosen = {word for word, target in zip(words, targets, strict=True) if target != NO_TARGET}
    assert len(chosen) == max(round(0.15 * len(lengths)), 1)
    assert targets == [token if word in chosen else NO_TARGET for word, token in zip(words, ids, strict=True)]
    assert all(a == b for a, b, word in zip(shown, ids, words, strict=True) if word not in chosen)


def test_each_node_has_its_sentences_sentiment():
    assert polarities(graph_of("Tom hated the awful film. Tom sat by Sue. Sue was very happy.")) == [
        0,
        1,
        1,
        2,
    ]


def test_teachers_are_averaged():
    graph = Graph("s", sentences=[Sentence(1, 0, 1, 1, 1, "A")], nodes=[Node(1, 1)])
    scores = [Scores("s", np.array([[logit]])) for logit in (30, 0, -30, 30)]
    assert [example.gold.item() for example in taught_examples([graph, graph], scores)] == pytest.approx(
        [0.5, 0.75]
    )


@pytest.mark.parametrize(
    ("objective", "trains_graph"), [(masking, False), (link_prediction, True), (node_sentiment, True)]
)
def test_each_objective_falls_and_trains_what_the_paper_says(objective, trains_graph):
    settings = {"encoder": {"layers": 2, "pooled_layers": 1}, "pretrain": {"objective": "link"}}
    recipe = Resolved(load_config(settings)).recipe
    model = JointModel(Start.of(recipe, []), Runtime.choose("cpu", "auto"), 0)
    graphs = [graph_of(story) for story in read(SAMPLE)[:4]]
    head, loss_of = objective(model, graphs)
    whole = torch.nn.ModuleList([model, head]).eval()
    optimizer, losses = torch.optim.Adam(trainable(whole).values(), 1e-3), []
    for _ in range(6):
        optimizer.zero_grad()
        losses.append(loss := loss_of(graphs, random.Random(0)))
        loss.backward()
        optimizer.step()
    assert losses[-1] < losses[0]
    assert any(weight.grad is not None and weight.grad.any() for weight in trainable(model.encoder).values())
    assert (model.network.graph.layers[0].weight.grad is not None) == trains_graph
