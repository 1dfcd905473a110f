"""Stories for pre-training, which must not include those that the model is chosen or tested on."""

import itertools
import re
from collections.abc import Iterable, Iterator

from storymind.errors import StorymindError
from storymind.files import digest
from storymind.records import Story

# Copies of a story differ in small ways, but rarely in both of these.
EDGE_LETTERS = 40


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
