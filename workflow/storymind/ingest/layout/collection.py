"""A book of separate tales."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from storymind.core.offsets import Offsets
from storymind.core.records import Chapter, Column, Shift, Story

# Within a sentence, so that the capital shows a name.
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")
# In a novel, most mentions of a name in one chapter are of somebody from the chapter before.
SHARED_NAMES, FEWEST_TALES = 0.2, 3
LATER_SECTION = re.compile(r"(?i)(?:part |chapter )?(?!(?:1|i)\b)(?:\d+|[ivx]+)\.?")


def seems_collection(story: Story) -> bool:
    if len(story.chapters) < FEWEST_TALES or story.turns or story.is_row:
        return False
    names = [Counter(NAME.findall(story.text, chapter.start, chapter.end)) for chapter in story.chapters]
    shared = sum(later[name] for earlier, later in itertools.pairwise(names) for name in earlier)
    total = sum(later.total() for later in names[1:])
    is_titled = not any(re.search(r"(?i)\bchapter\b", chapter.title) for chapter in story.chapters)
    return shared < SHARED_NAMES * total if total >= 20 else is_titled and not shared


def tales_of(story: Story) -> Iterator[Story]:
    """Offsets stay those of the book. A bare number after a tale's first section goes on with that tale."""
    tales: list[list[Chapter]] = []
    has_titles = sum(not LATER_SECTION.fullmatch(chapter.title) for chapter in story.chapters) > 1
    for chapter in story.chapters:
        if tales and has_titles and LATER_SECTION.fullmatch(chapter.title):
            tales[-1].append(chapter)
        else:
            tales.append([chapter])
    if len(tales) < 2:
        yield story
        return
    offsets = Offsets(story.shifts)
    # What is left out before a tale, such as its title, goes with it.
    edges = [0, *(offsets.end(tale[-1].end) for tale in tales[:-1]), 2**31]
    for number, (tale, (first, last)) in enumerate(zip(tales, itertools.pairwise(edges), strict=True), 1):
        start, end = tale[0].start, tale[-1].end
        title = re.sub(r"(?i)\.?: (?:chapter )?(?:I|1)\.?$", "", tale[0].title)
        shifts = [replace(one, at=one.at - start) for one in story.shifts if start < one.at < end]
        yield replace(
            story,
            story_id=f"{story.story_id}/{number}",
            text=story.text[start:end],
            columns=[Column("collection", story.story_id), Column("tale", title), *story.columns],
            chapters=[
                Chapter(n, one.title, one.start - start, one.end - start) for n, one in enumerate(tale, 1)
            ],
            turns=[
                replace(one, start=one.start - start, end=one.end - start)
                for one in story.turns
                if start <= one.start < end
            ],
            omissions=[one for one in story.omissions if first <= one.start < last],
            shifts=[Shift(0, offsets.start(start), offsets.end(start + 1) - offsets.start(start)), *shifts],
        )
