"""A desire with the sentences around it."""

from collections.abc import Iterator
from dataclasses import dataclass

from storymind.core.records import Cast, Desire, Desires, Sentence, Story

CONTEXT_SENTENCES = 5


@dataclass(frozen=True)
class Passage:
    desire: Desire
    before: list[Sentence]
    sentence: Sentence
    after: list[Sentence]

    @property
    def sentences(self) -> list[Sentence]:
        return [*self.before, self.sentence, *self.after]


def passages_of(story: Story, cast: Cast, desires: Desires) -> Iterator[Passage]:
    """A given desire keeps the whole context that it came with."""
    sentences = cast.sentences
    reach = len(sentences) if story.desires else CONTEXT_SENTENCES
    places = {sentence.number: place for place, sentence in enumerate(sentences)}
    for desire in desires.found:
        place = places[desire.sentence_number]
        yield Passage(
            desire,
            sentences[max(place - reach, 0) : place],
            sentences[place],
            sentences[place + 1 : place + 1 + reach],
        )


def one_line(sentences: list[Sentence]) -> str:
    return " ".join(word for sentence in sentences for word in sentence.text.split())
