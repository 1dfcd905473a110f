"""The stories of a run, and those for pre-training, which must not include any that it is scored on."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from storymind.config import Ingest
from storymind.core.errors import StorymindError
from storymind.core.files import digest, write_json
from storymind.core.labels import ExpectedLabels
from storymind.core.records import Story
from storymind.ingest.sources import Source
from storymind.ingest.stories import Reader

# Copies of a story differ in small ways, but rarely in both of these.
EDGE_LETTERS = 40


def ingest(
    sources: list[Source],
    settings: Ingest,
    labels: ExpectedLabels,
    reads_codes: bool,
    unlike: tuple[Iterable[Story], int] | None,
    folder: Path,
) -> Iterator[Story]:
    reader = Reader(settings, labels, reads_codes)
    yield from unseen_stories(reader.read(sources), *unlike) if unlike else reader.read(sources)
    write_json(folder / "tables.json", {place: asdict(table) for place, table in reader.tables.items()})


def unseen_stories(stories: Iterable[Story], labelled: Iterable[Story], limit: int) -> Iterator[Story]:
    """The first `limit` of `stories` that neither begin nor end like one of `labelled`, without labels."""
    seen = {mark for story in labelled for mark in _marks(story)}
    unseen = (story for story in stories if story.split in ("", "train") and seen.isdisjoint(_marks(story)))
    count = 0
    for story in itertools.islice(unseen, limit):
        count += 1
        for state in story.states:
            state.coded, state.labels = [], []
        story.codes = []
        yield story
    if count < 2:
        raise StorymindError("pretrain.input has fewer than two stories that are not in the labelled input")


def _marks(story: Story) -> list[str]:
    letters = re.sub(r"\W+", "", story.text.casefold())
    return [digest(letters[:EDGE_LETTERS]), digest(letters[-EDGE_LETTERS:])]
