"""Questions about a story's dependency parse. A token is known by its index in the story."""

import functools
from collections import defaultdict
from collections.abc import Iterator

from storymind.core.records import Annotation

SUBJECT = ("nsubj", "nsubj:pass")
ENDEARMENTS = {"my", "dear", "dearest", "little", "young", "old", "poor", "good", "oh", "o"}
OPENING_QUOTES, CLOSING_QUOTES = {"“", "‘", "«", "``", "`"}, {"”", "’", "»", "''"}


class Parse:
    def __init__(self, annotation: Annotation) -> None:
        self.tokens = annotation.tokens
        self.sentences = {sentence.number: sentence for sentence in annotation.sentences}
        self.words = [token.word.lower().replace("’", "'") for token in self.tokens]
        self.in_sentence: dict[int, list[int]] = defaultdict(list)
        self._children: dict[int, list[int]] = defaultdict(list)
        for index, token in enumerate(self.tokens):
            self.in_sentence[token.sentence_number].append(index)
            self._children[token.head].append(index)
        self.quotation = self._number_quotations()

    @functools.cached_property
    def index_at(self) -> dict[int, int]:
        """By the offset at which each token starts."""
        return {token.start: index for index, token in enumerate(self.tokens)}

    def children(self, index: int, *relations: str) -> list[int]:
        children = self._children.get(index, [])
        return [child for child in children if not relations or self.tokens[child].relation in relations]

    def child(self, index: int, *relations: str) -> int | None:
        return next(iter(self.children(index, *relations)), None)

    def ancestors(self, index: int) -> Iterator[int]:
        while (index := self.tokens[index].head) >= 0:
            yield index

    def subtree(self, index: int) -> list[int]:
        found = [index]
        for node in found:
            found += self.children(node)
        return sorted(found)

    def word_at(self, index: int, offset: int) -> str:
        """The word `offset` places from `index`, or nothing beyond the sentence."""
        other = index + offset
        inside = 0 <= other < len(self.tokens)
        return (
            self.words[other]
            if inside and self.tokens[other].sentence_number == self.tokens[index].sentence_number
            else ""
        )

    def lemma(self, index: int) -> str:
        return self.tokens[index].lemma.lower()

    def is_clause(self, index: int) -> bool:
        return index >= 0 and (
            self.tokens[index].pos.startswith("VB") or bool(self.children(index, "cop", *SUBJECT))
        )

    def follows_quotation(self, index: int) -> bool:
        return index > 1 and not self.quotation[index] and any(self.quotation[max(index - 3, 0) : index])

    def is_vocative(self, first: int, last: int) -> bool:
        """As in `"Come here, my dear Tom!"`."""
        while self.word_at(first, -1) in ENDEARMENTS:
            first -= 1
        return bool(self.quotation[last]) and not (
            self.word_at(first, -1).isalpha()
            or self.word_at(last, 1).isalpha()
            or self.word_at(last, 1) == "'s"
        )

    def paragraph(self, index: int) -> int:
        return self.sentences[self.tokens[index].sentence_number].paragraph

    def text(self, first: int, last: int) -> str:
        """Tokens `first` to `last` of one sentence as written, on one line."""
        sentence = self.sentences[self.tokens[first].sentence_number]
        return " ".join(
            sentence.text[
                self.tokens[first].start - sentence.start : self.tokens[last].end - sentence.start
            ].split()
        )

    def _number_quotations(self) -> list[int]:
        """For each token, the number of the quotation that holds it, or 0 in narration."""
        numbers: list[int] = []
        count, opened_with, paragraph = 0, "", 0
        for index, token in enumerate(self.tokens):
            if self.paragraph(index) != paragraph:
                opened_with, paragraph = "", self.paragraph(index)
            is_double = token.word in {'"', "“", "”", "«", "»", "``", "''"}
            is_single = token.word in {"'", "‘", "’", "`"} and token.pos != "POS"
            kind = "double" if is_double else "single" if is_single else ""
            after_space = (
                index == 0
                or self.tokens[index - 1].end < token.start
                or self.words[index - 1] in {"--", "—", "("}
            )
            if kind and not opened_with and token.word not in CLOSING_QUOTES and (after_space or is_double):
                opened_with, count = kind, count + 1
            elif kind and kind == opened_with and token.word not in OPENING_QUOTES:
                opened_with = ""
            numbers.append(count if opened_with else 0)
        return numbers
