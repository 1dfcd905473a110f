from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import INPUTS, RELATIONS, SAMPLE, graph_of, read
from storymind import StorymindError
from storymind.graph.aliases import load_aliases
from storymind.graph.stage import link_nodes
from storymind.records import Node


def appearances(story):
    graph = graph_of(story)
    found = defaultdict(list)
    for node in graph.nodes:
        found[graph.characters[node.character_id - 1].name].append(node.sentence_number)
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom met Sue in Paris. She thanked him. It rained. He left.", {"Tom": [1, 2, 4], "Sue": [1, 2]}),
        ("Anne Elliot sighed. Anne was tired.", {"Anne Elliot": [1, 2]}),
        ("I called my mother. She was out.", {"Narrator": [1, 2], "My mother": [1, 2]}),
        ("Ben and Ada hiked. They got lost.", {"Ben": [1, 2], "Ada": [1, 2]}),
        ("Ben bought apples. They were sour.", {"Ben": [1]}),
        ("Kate is a nurse. She called her friend Jill.", {"Kate": [1, 2], "Jill": [2]}),
        ("My wife and I went out. We ate well.", {"Narrator": [1, 2], "My wife": [1, 2]}),
        ("Sam ate chicken. His dog barked.", {"Sam": [1, 2], "Sam's dog": [2]}),
        ("Admiral Croft came. The Admiral smiled.", {"Admiral Croft": [1, 2]}),
        ("The White Rabbit ran. The Rabbit lost its fan.", {"White Rabbit": [1, 2]}),
        ("Sue came in. Ann rose and followed her.", {"Sue": [1, 2], "Ann": [2]}),
        ("Tom and Sue married. The couple bought a house.", {"Tom": [1, 2], "Sue": [1, 2]}),
        ('Sue met Tom.\n\n"I love my dog," said Sue.', {"Sue": [1, 2], "Tom": [1], "Sue's dog": [2]}),
        ('"Hello," said Tom.\n\n"I know you," said Sue.', {"Tom": [1, 2], "Sue": [2]}),
    ],
)
def test_characters_are_found_in_raw_text(text, expected):
    assert appearances(text) == expected


@pytest.mark.parametrize(
    ("name", "cast"),
    [
        ("emoji", {"Priya", "Omar"}),
        ("quotes", {"Hana", "Luis"}),
        ("wrapped", {"Mr. Abel Finch", "Mrs. Finch"}),
    ],
)
def test_the_cast_of_awkward_files(name, cast):
    assert set(appearances(read(INPUTS / f"{name}.txt")[0])) == cast


def test_the_name_that_others_call_the_narrator_is_the_narrators():
    talk = '"Come here, Davy," said Peggotty.\n\n"I will not," I said.\n\n'
    [peggotty, narrator] = sorted(graph_of(talk * 3).characters, key=lambda character: character.is_narrator)
    assert (peggotty.name, narrator.aliases) == ("Peggotty", ["Davy"])


def test_two_names_that_stand_side_by_side_are_two_people():
    text = (
        "Ham Peggotty was a boy. Mr. Peggotty and Ham Peggotty rowed. Then Mr. Peggotty thanked Ham Peggotty."
    )
    assert appearances(text) == {"Ham Peggotty": [1, 2, 3], "Mr. Peggotty": [2, 3]}


def test_aliases_join_part_rename_and_remove(tmp_path):
    path = tmp_path / "aliases.yaml"
    path.write_text(
        "Betsey: my aunt, Miss Trotwood\nNot characters: [Rex]\n007:\n  Charles Musgrove: Charles\n"
    )
    text = "My aunt sang. Miss Trotwood met Charles Hayter. Rex left. Charles laughed."
    names = [
        [c.name for c in graph_of(text, aliases=load_aliases(str(path)).of(story)).characters]
        for story in ("007", "7")
    ]
    assert names == [
        ["Narrator", "Betsey", "Charles Hayter", "Charles Musgrove"],
        ["Narrator", "Betsey", "Charles Hayter"],
    ]
    path.write_text("Al: Bo\nCy: bo\n")
    with pytest.raises(StorymindError, match="'bo' is under both 'Al' and 'Cy'"):
        load_aliases(str(path))


def test_mentions_select_their_own_words():
    [story] = read(INPUTS / "emoji.txt")
    assert [story.text[m.start : m.end] for m in graph_of(story).mentions] == [
        "Priya",
        "Omar",
        "Priya",
        "him",
    ]


def test_a_story_with_nobody_in_it_is_skipped():
    assert graph_of("It rained all day. The road flooded.").skipped == "no character found"


def test_a_given_cast_is_used_as_given():
    story = next(story for story in read(SAMPLE) if story.story_id == "lost-dog")
    assert appearances(story) == {"Owen": [1, 2, 3, 5], "Dog": [2, 4, 5], "Neighbor": [4]}
    graph = graph_of(story)
    assert [story.text[m.start : m.end] for m in graph.mentions if m.character_id == 1] == [
        "Owen",
        "His",
        "Owen",
        "Owen",
    ]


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
