"""Progress bars. They go to standard output, because a job's standard error is its log."""

import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

# In seconds: a step that is over sooner shows no bar.
DELAY = 1

_stories: tqdm | None = None
_lock = threading.Lock()


def progress(title: str, total: int, initial: int = 0) -> tqdm:
    on_terminal = sys.stdout.isatty()
    interval = 0.2 if on_terminal else 20
    line = "{desc:<21}{percentage:3.0f}% |{bar:20}| {elapsed} gone, {remaining} left{postfix}"
    return tqdm(
        desc=title,
        total=total,
        initial=initial,
        file=sys.stdout,
        bar_format=line if on_terminal else f"{line}\n",
        mininterval=interval,
        maxinterval=interval,
        miniters=0,
        delay=DELAY,
        smoothing=0,
    )


def by_story(records: Iterable[T], title: str, total: int) -> Iterator[T]:
    global _stories
    with progress(title, total) as _stories:
        for done, record in enumerate(records, 1):
            yield record
            advance(max(done - _stories.n, 0))
    _stories = None


def advance(stories: float) -> None:
    """Lets a stage show that a share of a long story is done."""
    with _lock:
        if _stories is not None:
            _stories.update(min(stories, (_stories.total or 0) - _stories.n))
