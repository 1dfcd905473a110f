"""A story as the characters' model reads it: words, paragraphs and quotations. It needs no parse."""

import bisect
import re
from dataclasses import dataclass

from storymind.annotate.placeholders import as_names
from storymind.annotate.quotations import speech_spans
from storymind.annotate.sentences import PARAGRAPH

WORD = re.compile(r"(?:\b[OD]['’](?=[A-Z]))?[^\W_]{1,40}(?:-[^\W_]{1,40}){0,4}|[^\s_]")
# The encoder spends two tokens on each curly mark.
PLAIN = str.maketrans("“”„«»‘’", '"""""\'\'')
PRONOUNS = {
    form: forms[0]
    for forms in (
        ["i", "im", "ive", "me", "my", "mine", "myself"],
        ["we", "us", "our", "ours", "ourselves"],
        ["you", "your", "yours", "yourself", "yourselves", "thou", "thee", "thy", "thine", "ye", "yer"],
        ["he", "him", "his", "himself"],
        ["she", "her", "hers", "herself"],
        ["they", "them", "their", "theirs", "themselves", "themself"],
        ["it", "its", "itself"],
    )
    for form in forms
}


@dataclass(slots=True)
class Word:
    """A word or a mark. `gap` is what stands before it; `quotation` counts from 1, and is 0 in narration."""

    text: str
    gap: str
    start: int
    end: int
    paragraph: int
    quotation: int = 0


def words_of(text: str) -> list[Word]:
    paragraphs = [(found.start(), found[0].rstrip()) for found in PARAGRAPH.finditer(text)]
    words: list[Word] = []
    for number, (start, paragraph) in enumerate(paragraphs):
        for found in WORD.finditer(as_names(paragraph)):
            is_first = not words or words[-1].paragraph != number
            gap = "\n" if is_first else " " * (words[-1].end < start + found.start())
            words.append(
                Word(found[0].translate(PLAIN), gap, start + found.start(), start + found.end(), number)
            )
    for number, (start, end) in enumerate(speech_spans(paragraphs), 1):
        for word in words[word_at(words, start) : word_at(words, end)]:
            word.quotation = number
    return words


def word_at(words: list[Word], offset: int) -> int:
    """The first that ends after it."""
    return bisect.bisect_right(words, offset, key=lambda word: word.end)


def quotations_of(words: list[Word]) -> list[tuple[int, int]]:
    """The first and the last word of each."""
    spans: dict[int, tuple[int, int]] = {}
    for index, word in enumerate(words):
        if word.quotation:
            spans[word.quotation] = spans.get(word.quotation, (index,))[0], index
    return list(spans.values())
