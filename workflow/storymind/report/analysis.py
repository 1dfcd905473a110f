"""All that the stages say of one story, with or without its text."""

import bisect
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from storymind.core.labels import of_task
from storymind.core.records import (
    Cast,
    Cue,
    Desires,
    Graph,
    Labelling,
    Scores,
    Sentence,
    State,
    Story,
    Verdicts,
)

# Low, as the character is known to have the emotion.
LIKELY_CUE = 0.15


@dataclass(frozen=True)
class Analysis:
    story: Story
    cast: Cast
    graph: Graph
    scores: Scores
    labelling: Labelling
    desires: Desires
    verdicts: Verdicts
    words: int
    lengths: dict[int, int]  # in words, by sentence
    omitted_words: Counter[str]  # by kind

    @classmethod
    def of(cls, *records: Any) -> "Analysis":
        story, cast, graph, scores, labelling, desires, verdicts = records
        lengths = {sentence.number: len(sentence.text.split()) for sentence in cast.sentences}
        omitted: Counter[str] = Counter()
        for one in story.omissions:
            omitted[one.kind] += len(one.text.split())
        return cls(
            story, cast, graph, scores, labelling, desires, verdicts, sum(lengths.values()), lengths, omitted
        )

    def cues(self, sentence: Sentence, state: State) -> Iterator[Cue]:
        """The sentence's best for each emotion of the state."""
        cues = self.scores.cues
        low, high = (
            bisect.bisect_left(cues, at, key=lambda cue: cue.start) for at in (sentence.start, sentence.end)
        )
        for emotion in of_task(state.after, "plutchik"):
            if own := [cue for cue in cues[low:high] if cue.emotion == emotion and cue.chance > LIKELY_CUE]:
                yield max(own, key=lambda cue: cue.chance)

    def without_text(self) -> "Analysis":
        """Carried columns go too, as any of them may hold a name."""
        graph = replace(
            self.graph,
            sentences=[replace(sentence, text="") for sentence in self.graph.sentences],
            characters=[
                replace(c, name=f"Character {c.character_id}", aliases=[]) for c in self.graph.characters
            ],
        )
        desires = replace(
            self.desires, found=[replace(desire, wanted="", outcome="") for desire in self.desires.found]
        )
        story = replace(self.story, text="", columns=[], turns=[])
        story.chapters = [replace(chapter, title="") for chapter in story.chapters]
        story.omissions = [replace(omission, text="") for omission in story.omissions]
        cast = replace(self.cast, sentences=graph.sentences, characters=graph.characters)
        return replace(
            self, story=story, cast=cast, graph=graph, scores=replace(self.scores, cues=[]), desires=desires
        )


def analyses_of(records: Iterable[Iterable[Any]], with_text: bool) -> Iterator[Analysis]:
    whole = itertools.starmap(Analysis.of, zip(*records, strict=True))
    return whole if with_text else map(Analysis.without_text, whole)
