"""What one step of training reads: a few windows of a long text, or several short texts."""

import bisect
import random
from collections.abc import Iterator
from typing import NamedTuple

from storymind.characters.pairs import SPEAKER, Place
from storymind.characters.training.labelled import Labelled
from storymind.characters.windows import Cutter

WINDOWS = 3
# Of a book whose mentions are not all marked, a passage with fewer known speakers teaches little.
FEWEST_SPEAKERS = 6


class Passage(NamedTuple):
    """`who` and `firsts` count words from the passage's own first."""

    text: Labelled
    start: int
    stop: int
    who: dict[Place, str]
    firsts: set[Place]


class Lesson(NamedTuple):
    passages: list[Passage]
    seed: str = ""  # of its variation and its dropout; none in validation

    @property
    def cost(self) -> int:
        """The trunk's output is kept for the texts that are read often."""
        return sum((one.stop - one.start) * (1 if one.text.marked == "all" else 2) for one in self.passages)


class Course:
    """A corpus's lessons without end. Each pass cuts its texts at other places."""

    def __init__(self, texts: list[Labelled], cutter: Cutter, seed: int) -> None:
        self._texts, self._seed, self._size = texts, seed, WINDOWS * cutter.size * 0.6
        self._cuts = {text: [window.first for window in cutter.windows(text.words)] for text in texts}

    def lessons(self) -> Iterator[Lesson]:
        rng = random.Random(self._seed)
        while True:
            yield from (lesson._replace(seed=str(rng.random())) for lesson in self.once(rng))

    def once(self, rng: random.Random) -> list[Lesson]:
        passages = [passage for text in self._texts for passage in self._passages(text, rng)]
        rich = [one for one in passages if one.text.marked != "some" or _speakers(one) >= FEWEST_SPEAKERS]
        groups: list[list[Passage]] = [[]]
        for passage in sorted(
            rich or passages, key=lambda one: (one.stop - one.start) * (1 + rng.random() / 5)
        ):
            if groups[-1] and sum(one.stop - one.start for one in (*groups[-1], passage)) > self._size:
                groups.append([])
            groups[-1].append(passage)
        return list(map(Lesson, rng.sample(groups, len(groups))))

    def _passages(self, text: Labelled, rng: random.Random) -> Iterator[Passage]:
        cuts, places = self._cuts[text], list(text.who)
        for first in range(-rng.randrange(WINDOWS) * (len(cuts) > WINDOWS), len(cuts), WINDOWS):
            start = cuts[max(first, 0)]
            stop = cuts[first + WINDOWS] if first + WINDOWS < len(cuts) else len(text.words)
            low, high = (
                bisect.bisect_left(places, at, key=lambda one: one.position[0]) for at in (start, stop)
            )
            moved = {
                one: Place(one.kind, max(one.first - start, 0), min(one.last, stop - 1) - start)
                for one in places[low:high]
            }
            who = {new: text.who[old] for old, new in moved.items()}
            firsts = {new for old, new in moved.items() if old in text.firsts}
            yield Passage(text, start, stop, who, firsts)


def _speakers(passage: Passage) -> int:
    return sum(place.kind == SPEAKER and bool(who) for place, who in passage.who.items())
