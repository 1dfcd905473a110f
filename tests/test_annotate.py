import jpype
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import INPUTS, annotated, laid_out, read
from storymind.annotate.corenlp import load_corenlp
from storymind.annotate.run import annotate
from storymind.config import load_config
from storymind.core.cache import StoryCache
from storymind.core.records import Story
from storymind.ingest.given import story_of_sentences


def sentences(story):
    return [sentence.text for sentence in annotated(story).sentences]


def test_corenlp_gives_lemmas_names_dependencies_and_coreference():
    annotation = annotated("John Smith lost his keys. He was sad.")
    tokens = {token.word: token for token in annotation.tokens}
    assert (tokens["lost"].lemma, tokens["Smith"].entity, tokens["keys"].relation) == (
        "lose",
        "PERSON",
        "obj",
    )
    assert annotation.tokens[tokens["He"].head].word == "sad"
    annotation = annotated(
        "Tom met Sue in Paris. She thanked him. It rained. He left.", coreference="fastneural"
    )
    chains = {annotation.tokens[mention.head].word: mention.chain for mention in annotation.coreferences}
    assert chains["him"] == chains["He"]


def test_offsets_count_characters_even_after_emoji():
    [story] = read(INPUTS / "emoji.txt")
    annotation = annotated(story)
    assert " ".join(sentence.text for sentence in annotation.sentences) == story.text.strip()
    assert len(annotation.sentences) == 3
    assert [story.text[t.start : t.end] for t in annotation.tokens if t.word in ("Omar", "furious")] == [
        "Omar",
        "furious",
    ]


def test_line_breaks_titles_and_headings_end_or_join_no_sentence():
    first, second = sentences(read(INPUTS / "wrapped.txt")[0])
    assert (first[:14], first[-8:]) == ("Mr. Abel Finch", "sell it.")
    assert (second[:10], second[-9:]) == ("Mrs. Finch", "the mill.")


def test_chapters_are_numbered_and_prose_is_no_heading():
    text = "Chapter 1\n\nAl read.\n\nCHAPTER II. The End\nAl slept.\n\nChapter two was dull, he thought."
    found = [(sentence.chapter, sentence.text) for sentence in annotated(text).sentences]
    assert found == [(1, "Al read."), (2, "Al slept."), (2, "Chapter two was dull, he thought.")]


def test_a_long_story_is_parsed_in_blocks_as_if_whole():
    annotation = annotated("Tom saw the old mill.\n\n" * 100, window_tokens=12)
    assert len(annotation.tokens) == 600
    assert {annotation.tokens[token.head].start - token.start for token in annotation.tokens[::6]} == {4}


def test_a_story_that_stalls_corenlp_is_skipped_and_the_rest_are_not():
    # Coreference over thousands of mentions in one window takes minutes.
    settings = {"coreference": "fastneural", "window_tokens": 10**6, "time_limit_seconds": 4}
    stories = [Story("endless", "He told her that they saw him. " * 4000), Story("short", "Tom ran.")]
    stalled, fine = annotate(stories, load_config({"annotate": settings}).annotate, StoryCache(), threads=1)
    assert "stalled" in stalled.skipped
    assert [token.word for token in fine.tokens] == ["Tom", "ran", "."]


def test_a_story_that_crashes_corenlp_is_skipped_and_the_rest_are_not(config, monkeypatch):
    corenlp = load_corenlp(config.annotate)
    document = corenlp._document
    # A document with no text makes the real pipeline throw.
    empty = jpype.JClass("edu.stanford.nlp.pipeline.Annotation")
    monkeypatch.setattr(
        corenlp, "_document", lambda text: document(empty(jpype.JString @ None) if "Bo" in text else text)
    )
    broken, fine = annotate([Story("1", "Bo ran."), Story("2", "Tom ran.")], config.annotate, StoryCache(), 2)
    assert broken.skipped.startswith("CoreNLP failed on it")
    assert len(fine.tokens) == 3


def test_unpunctuated_text_is_cut_into_pieces():
    [story] = read(INPUTS / "unpunctuated.txt")
    pieces = sentences(story)
    assert " ".join(pieces) == story.text.strip()
    assert all(10 <= len(piece.split()) <= 60 for piece in pieces)


def test_given_sentences_are_kept_whatever_they_hold():
    given = {1: "Al ran. Then he\nfell.", 2: "😀", 5: "Bo laughed " * 300 + "loudly."}
    annotation = annotated(story_of_sentences("s", given))
    assert {sentence.number: sentence.text for sentence in annotation.sentences} == given
    assert {t.word: t.sentence_number for t in annotation.tokens if t.word in ("fell", "loudly")} == {
        "fell": 1,
        "loudly": 5,
    }


PIECES = [
    "Tom",
    "she",
    "and the",
    "ran",
    "Mr.",
    ".",
    "!",
    '"',
    "“",
    "”",
    "😀",
    "𝓂𝓎",
    "\n",
    "\n\n",
    "<b>",
    "=",
    "\u200d",
    "\x0c",
    "—",
    "café",
]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " "])), max_size=25))
def test_sentences_hold_all_the_text_and_tokens_lie_inside_them(pieces):
    text = "She and the boy went with them. " + "".join(piece + gap for piece, gap in pieces)
    annotation, text = annotated(text), laid_out(text).text
    assert "".join("".join(s.text for s in annotation.sentences).split()) == "".join(text.split())
    assert all(text[sentence.start : sentence.end] == sentence.text for sentence in annotation.sentences)
    for token in annotation.tokens:
        sentence = annotation.sentences[token.sentence_number - 1]
        assert sentence.start <= token.start <= token.end <= sentence.end


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "empty"),
        ((INPUTS / "french.txt").read_text("utf-8"), "not English"),
        ("Anna wollte einen Hund. Ihre Eltern sagten nein.", "not English"),
        ("小明想要一只狗。", "not English"),
        ("Juan Carlos loves Maria. Maria hates Juan.", ""),
        ("Zoë ran.", ""),
        ("Hannah was a great clarinet player.", ""),
        ("Anne Elliot sighed. Anne was tired.", ""),
        ("Hun ville have en hund, men forældrene sagde nej.", "not English"),
    ],
)
def test_what_is_skipped(text, reason):
    assert annotated(text).skipped.partition(" (")[0] == reason
