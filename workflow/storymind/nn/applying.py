"""Applies a stored model to stories, each alone on one thread, so that none depends on another."""

import functools
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from storymind.core.files import digest, file_digest
from storymind.core.parallel import Mapper, in_order
from storymind.nn.runtime import Runtime

M = TypeVar("M")
T = TypeVar("T")
R = TypeVar("R")

_loading = threading.RLock()
_latest: dict[object, tuple[str, Any]] = {}


def kept(make: Callable[..., M], files: Iterable[Path], *arguments: object) -> M:
    """The latest model of each `make` stays loaded, for as long as its `files` are the same."""
    key = digest([list(map(file_digest, files)), arguments])
    with _loading:
        if _latest.get(make, ("",))[0] != key:
            _latest[make] = key, make(*arguments)
        return _latest[make][1]


@contextmanager
def one_thread(threads: int = 1) -> Iterator[None]:
    """Cores that share a short story mostly wait for each other, and their number changes the last digits."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def apply(
    load: Callable[[], M],
    work: Callable[[Callable[[], M], T, Mapper], R],
    items: Iterable[T],
    characters: Callable[[T], int],
    runtime: Runtime,
) -> Iterator[R]:
    """`work` gets a function that gives the model. If it never asks, not even torch is loaded."""
    loaded: list[M] = []

    def model() -> M:
        with _loading:
            if not loaded:
                stack.enter_context(one_thread())
                loaded.append(load())
        return loaded[0]

    with ExitStack() as stack:
        threads = runtime.threads if runtime.kind == "cpu" else 1
        yield from in_order(functools.partial(work, model), items, characters, threads)
