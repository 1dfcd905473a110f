"""The error that users see as one line, without a traceback."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

PREFIX = "storymind: "
FULL_DISK = (
    "the disk is full (no space left, or over a quota); free some and run again, which keeps the work done"
)


class StorymindError(Exception):
    """Something that the user can put right. The message names the cause."""


def known_cause(error: BaseException | None) -> str | None:
    """The message for an error that is no fault in storymind."""
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    if any(
        os.strerror(code) in str(link) for link in chain for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    ):
        return FULL_DISK
    if any(isinstance(link, MemoryError) or "can't allocate memory" in str(link) for link in chain):
        return "the machine ran out of memory; close other programs, or use fewer --cores"
    return str(chain[0]) if isinstance(chain[0], StorymindError | OSError) else None


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except (StorymindError, OSError, MemoryError) as error:
        print(f"{PREFIX}{known_cause(error)}", file=sys.stderr)
        sys.exit(1)


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `word`: the nearest known one, or else all of them."""
    known = list(known)
    close = get_close_matches(word, known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"known: {', '.join(known)}"
