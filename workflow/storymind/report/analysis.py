"""All that the stages say of one story, with or without its text."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from storymind.core.records import Cast, Desires, Graph, Labelling, Scores, Story, Verdicts
from storymind.ingest.layout import body, heading_before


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
    headings: dict[int, str]  # by chapter

    @classmethod
    def of(cls, *records: Any) -> "Analysis":
        story, cast, graph, scores, labelling, desires, verdicts = records
        first, last = body(story.text)
        headings = {
            later.chapter: heading_before(story.text, earlier.end if earlier else first, later.start)
            for earlier, later in itertools.pairwise([None, *graph.sentences])
            if later and (earlier is None or earlier.chapter != later.chapter)
        }
        headings |= {chapter.number: chapter.title for chapter in story.chapters}
        lengths = {sentence.number: len(sentence.text.split()) for sentence in graph.sentences}
        words = len(story.text[first:last].split())
        return cls(story, cast, graph, scores, labelling, desires, verdicts, words, lengths, headings)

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
        story = Story(self.story.story_id, "", is_row=self.story.is_row)
        cast = replace(self.cast, sentences=graph.sentences, characters=graph.characters)
        return replace(self, story=story, cast=cast, graph=graph, desires=desires, headings={})


def analyses_of(records: Iterable[Iterable[Any]], with_text: bool) -> Iterator[Analysis]:
    whole = itertools.starmap(Analysis.of, zip(*records, strict=True))
    return whole if with_text else map(Analysis.without_text, whole)
