"""The model of characters: its accuracy on passages that it never saw, its parts, and training it."""

import functools
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import PEOPLE, SMALL_ENCODER, cast_of, laid_out, snakemake, write_csv, write_yaml
from storymind import StorymindError, analyze
from storymind.characters.pairs import ADDRESSEE, NAME, NOUN, SORTS, SPEAKER, Pairs, Place
from storymind.characters.training.corpora import read_corpus
from storymind.characters.windows import Cutter
from storymind.characters.words import quotations_of, words_of
from storymind.core.files import ROOT
from storymind.nn.backbone import load_tokenizer

# {words|character}, and <speaker> after an opening mark.
PASSAGES = [
    """{Mrs. Garland|Garland} had not expected {Edmund Voss|Voss} before noon. When {the maid|maid} showed
{him|Voss} in, {she|Garland} put down {her|Garland} pen and looked at {him|Voss} coldly.

"<Garland>{You|Voss} are early, {Mr. Voss|Voss}."

"<Voss>{I|Voss} could not sleep," {he|Voss} said. "<Voss>Has {Lucy|Lucy} written to {you|Garland}?"

"<Garland>{She|Lucy} has."

"<Voss>And what does {she|Lucy} say of {me|Voss}?"

"<Garland>Nothing that {I|Garland} care to repeat."

{The young man|Voss} coloured, and took up {his|Voss} hat.""",
    """{I|I} met {my|I} {brother|Dev} {Dev|Dev} at the station. {He|Dev} had brought {Noor|Noor} along,
and {she|Noor} hugged {me|I} before {I|I} could put {my|I} bag down. {Dev|Dev} asked {her|Noor} to drive
because {he|Dev} had lost {his|Dev} glasses again.""",
    """An old {ferryman|Ferry} lived by the river with {his|Ferry} {daughter|Girl}. One night a
{soldier|Soldier} knocked, and {the girl|Girl} let {him|Soldier} in.

"<Soldier>Will {your|Girl} {father|Ferry} take {me|Soldier} across?" asked {the soldier|Soldier}.

"<Girl>{He|Ferry} is asleep," {she|Girl} answered, "<Girl>but {I|Girl} can row."

So {she|Girl} fetched the oars, and {the soldier|Soldier} followed {her|Girl} to the boat.""",
    """{priyanka|Priyanka} texted {me|I} that {she|Priyanka} was running late, so {i|I} ordered for
{her|Priyanka}. then {marcus|Marcus} showed up and {he|Marcus} ate half of it""",
    """{Sunny|Sunny} missed the bus in June. {She|Sunny} rang {Cliff|Cliff}, and {he|Cliff} drove
{her|Sunny} to Bristol in {his|Cliff} van.""",
]
MARK = re.compile(r"\{([^|]+)\|(\w+)\}|<(\w+)>")
PIECES = ['"', "\n\n", " ", " ", "Al", "she", ".", "é😀", "x" * 90, "_", "—"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=100, max_size=400) | st.lists(st.sampled_from(PIECES))


def unmarked(passage):
    """The text, each mention as its span and character, and each quotation likewise."""
    text, mentions, quotations, done = "", [], [], 0
    for mark in MARK.finditer(passage):
        text, done = text + passage[done : mark.start()], mark.end()
        if mark[3]:
            quotations.append((len(text), mark[3]))
        else:
            mentions.append((len(text), len(text := text + mark[1]), mark[2]))
    text += passage[done:]
    return text, mentions, [(start, text.index('"', start), who) for start, who in quotations]


def test_mentions_and_speakers_go_to_the_right_characters():
    right = total = 0
    for text, mentions, quotations in map(unmarked, PASSAGES):
        cast = cast_of(text)
        ours = {one.end: one.character_id for one in cast.mentions}
        ours |= {-one.start: one.speaker_id for one in cast.quotations}
        pairs = [(ours.get(end), who) for _, end, who in mentions]
        pairs += [(ours.get(-start), who) for start, _, who in quotations]
        taken = set()
        for pair in sorted(dict.fromkeys(pairs), key=pairs.count, reverse=True):
            if pair[0] and not taken & set(pair):
                taken |= set(pair)
                right += pairs.count(pair)
        total += len(pairs)
    assert right / total > 0.9


def test_the_cast_says_who_matters():
    cast = cast_of(unmarked(PASSAGES[0])[0])
    roles = {one.name: one.role for one in cast.characters}
    assert roles == {"Mrs. Garland": "main", "Edmund Voss": "main", "Lucy": "minor", "Maid": "passing"}


@functools.cache
def cutter():
    return Cutter(load_tokenizer(SMALL_ENCODER["name"], None), 64)


@given(TEXTS.map("".join))
def test_windows_hold_each_word_once_and_none_is_too_long(text):
    words = words_of(text)
    windows = cutter().windows(words)
    assert [index for one in windows for index in range(one.first, one.stop)] == list(range(len(words)))
    assert all(len(one.ids) == len(one.owners) <= 64 for one in windows)
    assert "".join(text[word.start : word.end] for word in words) == re.sub(r"[\s_]", "", text)


@given(TEXTS.map(" ".join))
def test_a_link_leads_to_a_spot_that_is_settled_earlier_or_to_a_name(text):
    words = words_of(f"Al {text}")
    kinds = {"Al": NAME, "she": NOUN}
    places = [Place(kinds[word.text], at, at) for at, word in enumerate(words) if word.text in kinds]
    places += [Place(kind, *span) for span in quotations_of(words) for kind in (SPEAKER, ADDRESSEE)]
    pairs = Pairs(sorted(places, key=lambda place: place.position), words)
    others = pairs.candidates(np.arange(len(places)))
    settled = set(np.flatnonzero(pairs.sort == SORTS.index(NAME)))
    for row in pairs.order:
        found = [other for other in others[row] if other >= 0]
        assert set(found) <= settled - {row}
        assert len(found) == len(set(found))
        settled.add(row)


def write_corpus(folder):
    for split in ("train", "validation"):
        (folder / split / "texts").mkdir(parents=True)
        mentions = [["story_id", "start", "end", "kind", "character"]]
        quotations = [["story_id", "start", "end", "speaker", "addressees", "kind"]]
        for name, (text, marked, spoken) in enumerate(map(unmarked, PASSAGES)):
            (folder / split / "texts" / f"{name}.txt").write_text(text)
            mentions += [[name, a, b, "PROP" if who in text[a:b] else "NOM", who] for a, b, who in marked]
            quotations += [[name, *one, "", ""] for one in spoken]
        write_csv(folder / split / "mentions.csv", mentions)
        write_csv(folder / split / "quotations.csv", quotations)
    return folder


def test_a_corpus_of_ones_own_trains_a_model_that_analyze_uses(tmp_path):
    settings = {
        "corpora": [{"path": str(write_corpus(tmp_path / "mine")), "lessons": 16}],
        "encoder": SMALL_ENCODER | {"adapter_layers": 1},
        "tune": {"epochs": 2, "learning_rate": 3e-3},
    }
    config = write_yaml(tmp_path / "mine.yaml", {"characters": settings, "output": "out"})
    result = snakemake(tmp_path, "-s", ROOT / "Snakefile", "train_characters", "--configfile", config)
    assert result.returncode == 0, result.stderr
    scores = json.loads((tmp_path / "out/model/characters/model.json").read_text())["training"]["validation"]
    assert max(scores) > max(80, scores[0] + 20)
    cast = analyze(unmarked(PASSAGES[0])[0], model=tmp_path / "out").characters
    assert {"Mrs. Garland", "Edmund Voss", "Lucy"} <= set(cast.character)


def test_a_corpus_whose_offsets_miss_its_text_is_refused(tmp_path):
    (write_corpus(tmp_path) / "train" / "texts" / "0.txt").write_text("Short.")
    with pytest.raises(StorymindError, match=r"texts/0\.txt is missing, or its offsets"):
        read_corpus(tmp_path, "train", PEOPLE)


def names_of(text):
    return [character.name for character in cast_of(text).characters]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Emily sang. Little Em'ly wept.", 1),
        ("Thomas Hale rode in. Tommy Hale sat down. T. Hale signed the book.", 1),
        ("Thomas Hale rode in. Tommy Hale sat down. Tommy laughed.", 1),
        ("Once there was a cat named Claude. He liked to sneak out.", 1),
        ("John Hale and Jack Hale rowed.", 2),
        ("Mrs. March sewed. Later Aunt March came to call.", 2),
        ('"Pray," said Anne, "sit down. I pray that he comes."', 2),
    ],
)
def test_another_spelling_or_an_exclamation_is_no_new_character_but_a_relative_is(text, count):
    assert len(names_of(text)) == count


def test_a_quoted_letter_is_by_whoever_signs_it():
    words = "I have waited long for a word from you, and I can wait no more. " * 5
    text = f'Felix Ward had gone. Clara opened the note.\n\n"{words}F. W.\n\n"I shall call at noon."'
    cast = cast_of(text)
    assert [cast.characters[one.speaker_id - 1].name for one in cast.quotations] == ["Felix Ward"] * 2


def test_a_narrators_aunt_stays_one_woman_among_others():
    day = "Mrs. Crane came in, and she sat down. My aunt poured the tea. Miss Lovell smiled at my aunt.\n\n"
    cast = cast_of("I lived by the sea. " + day * 6)
    text = laid_out("I lived by the sea. " + day * 6).text
    aunts = {one.character_id for one in cast.mentions if text[one.start : one.end].lower() == "my aunt"}
    assert [cast.characters[one - 1].name for one in aunts] == ["My aunt"]


def test_they_is_one_person_after_their_unless_two_are_listed():
    text = "Sky put their hat on their head. They were late. Lena and Jo ran, and they fell."
    cast = cast_of(text)
    meant = [
        (one.sentence_number, cast.characters[one.character_id - 1].name)
        for one in cast.mentions
        if text[one.start : one.end].lower() == "they"
    ]
    assert meant == [(2, "Sky"), (3, "Lena"), (3, "Jo")]
