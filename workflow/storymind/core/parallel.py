"""Work on several stories at once, in their order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
Mapper = Callable[..., Iterator[Any]]

MAX_THREADS = 8
# Only short stories wait in the queue, so that memory holds one book at a time.
MAX_CHARACTERS_IN_HAND = 200_000


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    work: Callable[[T, Mapper], R], items: Iterable[T], characters: Callable[[T], int], threads: int
) -> Iterator[R]:
    """Unlike `Executor.map`, this reads only a few items ahead. `work` gets a `map` to share a long story."""
    with ThreadPoolExecutor(threads) as helpers, ThreadPoolExecutor(threads) as pool:
        pending: deque[tuple[int, Future[R]]] = deque()
        for item in items:
            pending.append((characters(item), pool.submit(work, item, helpers.map)))
            while len(pending) > 16 * threads or sum(size for size, _ in pending) > MAX_CHARACTERS_IN_HAND:
                yield pending.popleft()[1].result()
        yield from (future.result() for _, future in pending)
