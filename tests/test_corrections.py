"""The aliases file changes what it names in the finished cast, and nothing else."""

import pytest

from helpers import cast_of, write_yaml
from storymind import StorymindError, analyze
from storymind.characters.aliases import load_aliases


@pytest.fixture
def corrected(tmp_path):
    def corrected(text, entries, story="story"):
        """Each mention's words and character, the speakers, and the entries that matched nothing."""
        aliases = load_aliases(str(write_yaml(tmp_path / "aliases.yaml", entries)))
        cast = cast_of(text, aliases.of(story))
        names = {0: ""} | {one.character_id: one.name for one in cast.characters}
        return (
            [f"{text[one.start : one.end]}={names[one.character_id]}" for one in cast.mentions],
            [names[one.speaker_id] for one in cast.quotations],
            aliases.unmatched({one.entry for one in cast.corrections}),
        )

    return corrected


def test_aliases_join_part_rename_and_remove(corrected):
    entries = {"Betsey": "my aunt, Miss Trotwood", "Not characters": ["Rex"]}
    entries |= {"007": {"Charles Musgrove": "Charles"}}
    text = "My aunt sang. Miss Trotwood met Charles Hayter. Rex left. Charles laughed, and he sat."
    start = ["My=Narrator", "My aunt=Betsey", "Miss Trotwood=Betsey", "Charles Hayter=Charles Hayter"]
    assert corrected(text, entries, "007")[0] == [*start, "Charles=Charles Musgrove", "he=Charles Musgrove"]
    assert corrected(text, entries, "7")[0] == [*start, "Charles=Charles Hayter", "he=Charles Hayter"]


def test_a_numbered_name_can_be_copied_from_the_table(corrected):
    text = "A baker came in, and he sang. Another baker stayed outside."
    assert corrected(text, {})[0] == ["A baker=Baker", "he=Baker", "Another baker=Baker (2)"]
    assert corrected(text, {"Otto": "Baker (2)"})[0] == ["A baker=Baker", "he=Baker", "Another baker=Otto"]


def test_joining_one_name_moves_nobody_else(corrected):
    text = "Anne Elliot read. Miss Nash yawned, and she left. Anne stayed. Tom Nash came, and Tom sat."
    before, after = (corrected(text, entries)[0] for entries in ({}, {"Anne": "Miss Nash"}))
    assert after == [one.replace("=Miss Nash", "=Anne").replace("=Anne Elliot", "=Anne") for one in before]


def test_a_passage_says_who_i_is(corrected):
    text = "Anne opened a letter from Tom. I love you. I must go. Anne wept."
    mentions, _, unmatched = corrected(text, {"sentences 2 to 3": {"I": "Tom", "you": "Anne", "she": "Anne"}})
    assert mentions == ["Anne=Anne", "Tom=Tom", "I=Tom", "you=Anne", "I=Tom", "Anne=Anne"]
    assert unmatched == ["sentences 2 to 3: she"]


def test_a_speaker_is_corrected_with_their_i(corrected):
    text = '"I am here," said Sue.\n\n"I am not," said Tom.'
    mentions, speakers, _ = corrected(text, {"story": {"sentence 2": {"speaker": "Ghost"}}})
    assert (mentions, speakers) == (["I=Sue", "Sue=Sue", "I=Ghost", "Tom=Tom"], ["Sue", "Ghost"])


def test_an_entry_that_matches_nothing_is_reported(tmp_path):
    path = write_yaml(tmp_path / "aliases.yaml", {"Thomas": "Tom, Tomy", "nowhere": {"Sue": "Susan"}})
    with pytest.warns(UserWarning, match="matched nothing: Tomy; nowhere: Susan$"):
        result = analyze("Tom ran home.", config={"graph": {"aliases": str(path)}})
    assert list(result.characters.character) == ["Thomas"]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"Al": "Bo", "Cy": "bo"}, "'bo' is under both 'Al' and 'Cy'"),
        ({"story": {"chapter 2": {"I": "Al"}}}, "'chapter 2' should be like 'sentences 3 to 5"),
    ],
)
def test_a_mistake_in_the_file_is_named(corrected, entries, message):
    with pytest.raises(StorymindError, match=message):
        corrected("Al ran.", entries)
