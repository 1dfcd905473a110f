"""Cuts free text into paragraphs and sentences."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence

from storymind.core.records import Chapter, Sentence

Span = tuple[int, int]

PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*+")
CLAUSE_MARKS = {";", ":", "--", "—"}
JOINING_WORDS = {"and", "but", "so", "then", "for", "yet"}


def split_sentences(
    text: str,
    split: Callable[[str], list[list[Span]]],
    max_tokens: int,
    whole: Sequence[Span] = (),
    given: Sequence[Chapter] = (),
) -> list[Sentence]:
    """`split` gives the token spans of each sentence of a paragraph. Those in `whole` are one sentence."""
    sentences: list[Sentence] = []
    paragraphs = itertools.count(1)
    parts = [(part.number, (part.start, part.end)) for part in given]
    for chapter, (start, end) in parts or [(1, (0, len(text)))]:
        for match in PARAGRAPH.finditer(text, start, end):
            paragraph = next(paragraphs)
            spans = (
                [(0, len(match[0]))]
                if match.span() in whole
                else _sentence_spans(match[0], split, max_tokens)
            )
            for first, last in spans:
                first, last = match.start() + first, match.start() + last
                sentences.append(
                    Sentence(len(sentences) + 1, first, last, chapter, paragraph, text[first:last])
                )
    return sentences


def _sentence_spans(
    paragraph: str, split: Callable[[str], list[list[Span]]], max_tokens: int
) -> Iterator[Span]:
    """Sentences run up to the next one's start, so that nothing between the tokens is lost."""
    pieces = [piece for tokens in split(paragraph) for piece in _pieces(paragraph, tokens, max_tokens)]
    starts = [0]
    for before, piece in itertools.pairwise(pieces):
        gap = paragraph[before[-1][1] : piece[0][0]]
        start = piece[0][0] - len(gap.split(" ")[-1] if " " in gap else "")
        has_words = any(map(str.isalnum, paragraph[piece[0][0] : piece[-1][1]]))
        if has_words and not _continues_speech(paragraph, before, piece):
            starts.append(start)
    for start, end in itertools.pairwise([*starts, len(paragraph)]):
        text = paragraph[start:end]
        yield start + len(text) - len(text.lstrip()), start + len(text.rstrip())


def _continues_speech(paragraph: str, before: list[Span], piece: list[Span]) -> bool:
    """As in `"Stop!" she said`, which CoreNLP takes for two sentences."""
    ending = paragraph[max(before[-1][1] - 2, 0) : before[-1][1]]
    return bool(re.fullmatch(r"[!?][\"”’']", ending)) and paragraph[piece[0][0]].islower()


def _pieces(paragraph: str, tokens: list[Span], max_tokens: int) -> Iterator[list[Span]]:
    """An overlong sentence, cut at the strongest breaks into pieces of at most half the limit."""

    def strength(cut: int) -> int:
        before, after = (paragraph[slice(*tokens[index])].lower() for index in (cut - 1, cut))
        return (
            4 * (before in CLAUSE_MARKS)
            + 2 * (before == ",")
            + (after in JOINING_WORDS)
            - 8 * (not after[:1].isalnum())
        )

    start, size = 0, max_tokens // 2 if len(tokens) > max_tokens else max_tokens
    while len(tokens) - start > size:
        last = min(start + size, len(tokens) - math.ceil(size / 4))
        cut = max(range(last, start + size // 3, -1), key=strength)
        yield tokens[start:cut]
        start = cut
    yield tokens[start:]
