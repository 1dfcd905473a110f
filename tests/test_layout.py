"""What is story and what is not, where chapters start, and how lines and pages join."""

import html
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import INPUTS, annotated, laid_out, read
from storymind import analyze
from storymind.core.offsets import Offsets
from storymind.core.records import Story
from storymind.ingest.layout.run import lay_out_all

PROSE = "Al went to the mill with all of the corn that he had."


def paragraphs(story):
    return [" ".join(part.split()) for part in laid_out(story).text.split("\n\n") if part.strip()]


def titles(story):
    return [chapter.title for chapter in laid_out(story).chapters]


@pytest.mark.parametrize(
    ("name", "chapters", "present", "absent"),
    [
        ("chapter-styles.txt", 6, "Chapter and verse", "CONTENTS|TOLL BRIDGE|THE END|SALT ROAD"),
        ("story-collection.txt", 3, "A miller wanted", "GLASS COMB|CONTENTS"),
        ("no-blank-lines.txt", 2, "Rufus sulked", "Chapter"),
        ("gutenberg-markup.txt", 1, "had never been so angry", "Illustration|Transcriber|*|_"),
        ("pdf-text.txt", 1, "wanted to become the keeper, and she told her well-meaning", "LAMPLIGHTER|12|ﬁ"),
        ("footnotes.txt", 1, "Anneke, refused to go. He was furious with her. Leopold", "Hallam|Trewin"),
        ("footnote.docx", 1, "Al wanted to win.", "Smith|["),
        ("footnote.epub", 1, "to the end of the lane.", "Smith|Pg|Imprint"),
        ("markdown.md", 2, "Al ran to the mill. She was very sad.", "TODO|example|crying|note"),
        ("html-cells.csv", 1, '"I\'m sick of walking," said Ilse.', "<|&"),
        ("letters.txt", 3, "My dear Ambrose, I am miserable", "1811|Quill"),
        ("play.txt", 2, "You know that. You burned", "SCENE|Enter|Angrily|PERPETUA"),
        ("transcript-labels.txt", 1, "angry with him. I saved", "00|Marisol|laughs"),
    ],
)
def test_each_kind_of_file_keeps_its_story_and_no_more(name, chapters, present, absent):
    story = read(INPUTS / name)[0]
    text = " ".join(paragraphs(story))
    assert (len(titles(story)), present in text) == (chapters, True)
    assert [words for words in absent.split("|") if words in text] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I\n\nTHE MILL\n\n{0}\n\nII\n\nTHE ROAD\n\n{0}\n\nIII\n\n{0}", ["I THE MILL", "II THE ROAD", "III"]),
        (
            "CHAPTER I.\nI GO HOME\n\n{0}\nCHAPTER II.\nThe End\n\n{0}",
            ["CHAPTER I. I GO HOME", "CHAPTER II. The End"],
        ),
        ("BOOK I\n\nChapter 1\n\n{0}\n\nChapter 2\n\n{0}", ["BOOK I: Chapter 1", "BOOK I: Chapter 2"]),
        ("Chapter 1\n\nI\n\n{0}\n\nII\n\n{0}\n\nChapter 2\n\nI\n\n{0}", ["Chapter 1", "Chapter 2"]),
        (
            "The Mill\n\n{0}\n\n\nThe Road\n\n{0}\n\n\nHome Again\n\n{0}",
            ["The Mill", "The Road", "Home Again"],
        ),
        ("{0}\n\n42\n\n{0}\n\nChapter two was dull, he thought.", [""]),
        ("{0} He read it in\nChapter 3.\n{0}", [""]),
    ],
)
def test_headings(text, expected):
    assert titles(text.format(PROSE)) == expected


def test_a_gutenberg_book_loses_its_notices_title_page_and_contents():
    text = (
        "The Project Gutenberg eBook of Al\n\nThis eBook is for the use of anyone.\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK AL ***\n\nAl\n\nby Bo Lee\n\nCopyright 1911 by the"
        " author.\n\n"
        "Contents\n\n I. In which Al goes to the mill. 1\n II. The End      9\n\n\n"
        f"CHAPTER I.\nThe Mill\n\n{PROSE}\n\nCHAPTER II.\nThe End\n\nAl slept.\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK AL ***\n\nUpdated editions will replace the previous one."
    )
    assert paragraphs(text) == [PROSE, "Al slept."]


@pytest.mark.parametrize(
    "text",
    [
        f"Bo ran.\n\nChapter 1\n\n{PROSE}\n\nChapter 2\n\n{PROSE}",
        f"Contents\n\nThe Mill\nThe End\n\nBo ran.\n\nThe Mill\n\n{PROSE}\n\nThe End Of It\n\n{PROSE}",
        f"[1] Bo ran.\n\n[2] {PROSE}",
        f"{PROSE}\n\nNotes\n\nBo ran. {PROSE}",
        "Monday: Bo ran.\nTuesday: I sat.\nMonday: I ran.\nTuesday: I sat.",
    ],
)
def test_when_in_doubt_the_text_is_kept(text):
    assert "Bo ran." in laid_out(text).text


def test_an_answer_keeps_what_would_be_a_heading_in_a_book():
    answer = "Part 1: Bad Day\n\n1.\n\nI cried.\n\n2.\n\nI slept.\n\n3.\n\nI woke.\n\nThe End"
    assert laid_out(Story("a", answer, is_row=True)).text == answer


def test_lines_and_pages_join_into_paragraphs():
    printed = [
        "Al went to the old mill with all of the corn that",
        "he had, and the miller was glad to see him come",
    ]
    printed += [
        "up the lane.",
        "Bo stayed at home by the fire all day with his",
        "mother and his sister Ann.",
    ]
    expected = [" ".join(printed[:3]), " ".join(printed[3:])]
    paged = (
        f"{printed[0]}\n\n7\n\n8  THE MILL\n\n" + "\n".join(printed[1:4]) + f"\n\nTHE MILL  9\n\n{printed[4]}"
    )
    for text in ("\n".join(printed), "\n\n".join(printed), "\n".join(expected)):
        assert paragraphs(text) == expected
    assert " ".join(paragraphs(paged)) == " ".join(expected)


def test_a_collection_is_suggested_and_gives_each_tale_its_cast_and_the_books_offsets():
    path = INPUTS / "story-collection.txt"
    assert [story.seems_collection for story in lay_out_all(read(path), False)] == [True]
    novel = Story(
        "novel", "".join(f"{name}\n\n\n{'Then Ann saw Tom. ' * 9}\n\n\n" for name in ("AB", "CD", "EF"))
    )
    assert not next(lay_out_all([novel], False)).seems_collection
    tales, text = analyze(path, collection=True), path.read_text()
    assert list(tales.stories.tale) == ["THE MILLER'S GOOSE", "THE GLASS COMB", "WHAT THE WELL SAID"]
    assert tales.characters.query("character == 'King'").story_id.nunique() == 2
    assert [text[row.start : row.end] for row in tales.sentences.itertuples()] == list(
        tales.sentences.sentence
    )
    assert [text[row.start : row.end] for row in tales.left_out.itertuples()] == list(tales.left_out.text)


def test_the_tables_offsets_are_those_of_the_file():
    tables, text = analyze(INPUTS / "pdf-text.txt"), read(INPUTS / "pdf-text.txt")[0].text
    assert "Cor-\ndelia" in [text[row.start : row.end] for row in tables.mentions.itertuples()]
    [chapter], [desire, *_] = tables.chapters.itertuples(), tables.desires.itertuples()
    assert (text[chapter.start : chapter.end][:8], text[chapter.end - 6 : chapter.end]) == (
        "Cordelia",
        "ished.",
    )
    assert text[int(desire.evidence_start) :].startswith(desire.evidence[:10])


PIECES = [PROSE, "Al ran.", "and sat", "disap-\npointed", "_very_", "**so**", "[1]", "her.³", "ﬁne", "Zoë 😀"]
PIECES += ["CHAPTER I", "II", "12", "THE MILL", "Contents", "THE END", "[Illustration: A cat]", "[1] A note."]
PIECES += [
    "* * *",
    "<p>",
    "</p>",
    "<br>",
    "&amp;",
    "&eacute;",
    "http://a.org/b",
    "[00:01:02]",
    "[laughs]",
    "# Part",
]
PIECES += [
    "Ann: Yes.",
    "Bob: No.",
    "ANN.",
    "BOB.",
    "ACT I",
    "[He sits down by the fire and weeps.]",
    "INT. MILL",
]
PIECES += [
    "Dear Ann,",
    "Yours,\nBob",
    '"Go," he said.',
    "[a link](b.html)",
    "<!-- no -->",
    "`code`",
    "\\*",
    "> Yes",
]
GAPS = ["", " ", " ", "\n", "\n", "\n\n", "\n\n", "\n\n\n", "\n\f"]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS)).map("".join), max_size=25).map(
    "".join
)


def letters(text):
    return [one for one in unicodedata.normalize("NFKC", text) if one.isalpha()]


@settings(max_examples=400)
@given(text=TEXTS, markup=st.sampled_from(["", "", "markdown"]), is_row=st.booleans())
def test_every_letter_is_in_a_sentence_or_left_out_and_offsets_select_their_words(text, markup, is_row):
    story = Story("s", text, markup=markup, is_row=is_row)
    omissions, span, annotation = (
        laid_out(story).omissions,
        Offsets(laid_out(story).shifts).span,
        annotated(story),
    )
    assert all(text[one.start : one.end] == one.text for one in omissions)
    omitted = {at for one in omissions for at in range(one.start, one.end)}
    kept = {at for one in annotation.sentences for at in range(*span(one.start, one.end))}
    if "English" not in annotation.skipped:
        assert {at for at, letter in enumerate(text) if letter.isalpha()} <= omitted | kept
    for sentence in annotation.sentences:
        selected = "".join(text[at] for at in range(*span(sentence.start, sentence.end)) if at not in omitted)
        assert letters(html.unescape(selected)) == letters(html.unescape(sentence.text))
