"""Questions about a story's dependency parse. A token is known by its index in the story."""

import bisect
import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from storymind.annotate.quotations import speech_spans
from storymind.core.records import Annotation, Turn

SUBJECT = ("nsubj", "nsubj:pass")
NOUN_MODIFIERS = ("det", "amod", "compound", "nmod:poss", "nummod")
ENDEARMENTS = {"my", "dear", "dearest", "little", "young", "old", "poor", "good", "oh", "o"}


class Parse:
    def __init__(self, annotation: Annotation, turns: Sequence[Turn] = ()) -> None:
        self.tokens = annotation.tokens
        self.sentences = {sentence.number: sentence for sentence in annotation.sentences}
        self.words = [token.word.lower().replace("’", "'") for token in self.tokens]
        self.in_sentence: dict[int, list[int]] = defaultdict(list)
        self._children: dict[int, list[int]] = defaultdict(list)
        for index, token in enumerate(self.tokens):
            self.in_sentence[token.sentence_number].append(index)
            self._children[token.head].append(index)
        # By sentence, the labelled turn or the letter that holds it.
        self.turns: dict[int, Turn] = {}
        for sentence in annotation.sentences if turns else ():
            turn = turns[bisect.bisect_right(turns, sentence.start, key=lambda turn: turn.start) - 1]
            if turn.start <= sentence.start < turn.end:
                self.turns[sentence.number] = turn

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

    def runs_on(self, first: int) -> bool:
        """Whether the quotation there goes on from one that the last paragraph left open."""
        is_open = (
            first > 0 and self.quotation[first - 1] and self.paragraph(first - 1) < self.paragraph(first)
        )
        return bool(is_open) and self.words[first][0] not in "—―–-"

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

    def is_vocative(self, first: int, last: int) -> bool:
        """As in `"Come here, my dear Tom!"`."""
        return bool(self.quotation[last]) and self.is_set_off(first, last)

    def is_set_off(self, first: int, last: int) -> bool:
        while self.word_at(first, -1) in ENDEARMENTS:
            first -= 1
        return not (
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

    @functools.cached_property
    def quotation(self) -> list[int]:
        """For each token, the number of the quotation that holds it, or 0 in narration."""
        paragraphs = []
        for _, run in itertools.groupby(self.sentences.values(), lambda sentence: sentence.paragraph):
            text, start = "", (sentences := list(run))[0].start
            for sentence in sentences:
                text = text.ljust(sentence.start - start) + sentence.text
            paragraphs.append((start, text))
        starts, numbers = [token.start for token in self.tokens], [0] * len(self.tokens)
        places = ([bisect.bisect_left(starts, at) for at in span] for span in speech_spans(paragraphs))
        for number, (first, last) in enumerate((place for place in places if place[0] < place[1]), 1):
            numbers[first:last] = [number] * (last - first)
        return numbers
