import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import RELATIONS, graph_of
from storymind.core.records import Node
from storymind.graph.run import link_nodes


@pytest.mark.parametrize(
    ("second", "relation"),
    [
        ("Then he left.", "BEFORE"),
        ("He left after the rain stopped.", "AFTER"),
        ("Meanwhile he sang.", "SYNC"),
        ("He left because he was tired.", "REASON"),
        ("As a result, he left.", "RESULT"),
        ("But he left.", "CONTRAST"),
        ("Then, on the other hand, he left.", "CONTRAST"),
        ("He swam once a week.", None),
        ("He slept for a while.", None),
        ("He left after lunch.", None),
    ],
)
def test_discourse_edges(second, relation):
    assert {edge.relation for edge in graph_of(f"Tom waited. {second}").edges} == {
        "NEXT",
        "CNEXT",
        relation,
    } - {None}


def test_a_relation_can_be_left_out():
    graph = graph_of("Tom waited. But he left.", RELATIONS.without(["CNEXT", "CONTRAST"]))
    assert [edge.relation for edge in graph.edges] == ["NEXT"]


@given(st.sets(st.tuples(st.integers(1, 6), st.integers(1, 3))), st.sets(st.integers(1, 6)))
def test_edges_follow_their_definitions(present, contrasted):
    pairs = sorted(present)
    expected = []
    for source, (sentence, character) in enumerate(pairs):
        later = [target for target, pair in enumerate(pairs) if pair[0] > sentence and pair[1] == character]
        expected += [(source, target, "CNEXT") for target in later[:1]]
        for target in (target for target, pair in enumerate(pairs) if pair[0] == sentence + 1):
            expected += [(source, target, "NEXT")] + [(source, target, "CONTRAST")] * (
                sentence + 1 in contrasted
            )
    edges = link_nodes([Node(*pair) for pair in pairs], dict.fromkeys(contrasted, "CONTRAST"))
    assert sorted((edge.source, edge.target, edge.relation) for edge in edges) == sorted(expected)
