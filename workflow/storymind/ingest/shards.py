"""Cuts the stories into runs of about equal length, so that joining the shards restores their order."""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from storymind.files import scratch_beside
from storymind.records import Story
from storymind.storage import read_records, write_records


def write_shards(stories: Iterable[Story], folders: list[Path], provenance: Mapping[str, str]) -> None:
    starts = [0]

    def measured() -> Iterator[Story]:
        for story in stories:
            starts.append(starts[-1] + len(story.text) + 1)
            yield story

    if len(folders) == 1:
        write_records(folders[0], Story, stories, provenance)
        return
    with scratch_beside(folders[0]) as whole:
        write_records(whole, Story, measured(), provenance)
        total = starts.pop()
        cuts = [bisect.bisect_left(starts, total * shard / len(folders)) for shard in range(len(folders) + 1)]
        remaining = read_records([whole], Story)
        for folder, (first, last) in zip(folders, itertools.pairwise(cuts), strict=True):
            write_records(folder, Story, itertools.islice(remaining, last - first), provenance)
