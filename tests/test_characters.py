from collections import defaultdict

import pytest

from helpers import INPUTS, SAMPLE, cast_of, read


def appearances(story):
    cast = cast_of(story)
    found = defaultdict(list)
    for node in cast.nodes:
        found[cast.characters[node.character_id - 1].name].append(node.sentence_number)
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
        ("The White Rabbit ran. The Rabbit lost its watch.", {"White Rabbit": [1, 2]}),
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
    [peggotty, narrator] = sorted(cast_of(talk * 3).characters, key=lambda character: character.is_narrator)
    assert (peggotty.name, narrator.aliases) == ("Peggotty", ["Davy"])


def test_two_names_that_stand_side_by_side_are_two_people():
    text = (
        "Ham Peggotty was a boy. Mr. Peggotty and Ham Peggotty rowed. Then Mr. Peggotty thanked Ham Peggotty."
    )
    assert appearances(text) == {"Ham Peggotty": [1, 2, 3], "Mr. Peggotty": [2, 3]}


def test_mentions_select_their_own_words():
    [story] = read(INPUTS / "emoji.txt")
    assert [story.text[m.start : m.end] for m in cast_of(story).mentions] == [
        "Priya",
        "Omar",
        "Priya",
        "him",
    ]


def test_a_story_with_nobody_in_it_is_skipped():
    assert cast_of("It rained all day. The road flooded.").skipped == "no character found"


def test_a_given_cast_is_used_as_given():
    story = next(story for story in read(SAMPLE) if story.story_id == "lost-dog")
    assert appearances(story) == {"Owen": [1, 2, 3, 5], "Dog": [2, 4, 5], "Neighbor": [4]}
    cast = cast_of(story)
    assert [story.text[m.start : m.end] for m in cast.mentions if m.character_id == 1] == [
        "Owen",
        "His",
        "Owen",
        "Owen",
    ]


def test_a_cast_keeps_who_says_what_to_whom():
    text = '"Come here, Tom," said Sue.\n\n"I will not," said Tom.'
    cast = cast_of(text)
    names = {one.character_id: one.name for one in cast.characters}
    assert [(text[q.start : q.end], names[q.speaker_id], names[q.addressee_id]) for q in cast.quotations] == [
        ("Come here, Tom,", "Sue", "Tom"),
        ("I will not,", "Tom", "Sue"),
    ]
    assert [text[mention.head] for mention in cast.mentions] == list("TSIT")
