"""Cuts the stories into runs of about equal length, so that joining the shards restores their order."""

import bisect
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from storymind.core.files import scratch_beside
from storymind.core.records import Story
from storymind.core.storage import read_records, write_records


def write_shards(stories: Iterable[Story], folders: list[Path]) -> None:
    starts = [0]

    def measured() -> Iterator[Story]:
        for story in stories:
            starts.append(starts[-1] + len(story.text) + 1)
            yield story

    if len(folders) == 1:
        write_records(folders[0], Story, stories)
        return
    with scratch_beside(folders[0]) as whole:
        write_records(whole, Story, measured())
        total = starts.pop()
        cuts = [bisect.bisect_left(starts, total * shard / len(folders)) for shard in range(len(folders) + 1)]
        remaining = read_records([whole], Story)
        for folder, (first, last) in zip(folders, itertools.pairwise(cuts), strict=True):
            write_records(folder, Story, itertools.islice(remaining, last - first))
