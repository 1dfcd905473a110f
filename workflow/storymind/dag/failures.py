"""The one way that a failure reaches the user: a line in a file of its own, which any node can write."""

import os
import sys
import traceback
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from storymind.core.errors import PREFIX, StorymindError, known_cause, one_line_errors
from storymind.core.files import RESULTS
from storymind.dag.lock import holds_lock

FAILURES = RESULTS / "failures"


def causes(output: Path = Path()) -> list[str]:
    notes = sorted((output / FAILURES).glob("*"), key=lambda note: note.stat().st_mtime)
    return list(filter(None, dict.fromkeys(note.read_text("utf-8") for note in notes)))


def say_failures() -> None:
    for cause in causes():
        print(PREFIX + cause, file=sys.stderr)


def _note(name: str, cause: str) -> Path:
    with suppress(OSError):  # the disk may be full
        FAILURES.mkdir(exist_ok=True)
        (FAILURES / name).write_text(cause, "utf-8", "replace")
    return FAILURES / name


@contextmanager
def ending_the_run() -> Iterator[None]:
    """For Snakemake's own process. A run that was refused the folder leaves nothing in it."""
    with one_line_errors():
        try:
            yield
        except (StorymindError, OSError, MemoryError) as error:
            if holds_lock(RESULTS):
                _note(uuid.uuid4().hex, str(known_cause(error)))
            raise


@contextmanager
def ending_the_job(log: Path) -> Iterator[None]:
    """The note is written first and taken back, as a job that is killed can write none."""
    name, step = "-".join(log.parts), f"the step '{log.parts[1]}'"
    note = _note(name, f"{step} was killed, most likely for want of memory; run again to continue")
    try:
        yield
    except Exception as error:
        _note(name, known_cause(error) or f"{step} failed ({error!r}); see {log.absolute()}")
        with suppress(OSError):
            traceback.print_exc()
        os._exit(1)
    note.unlink(missing_ok=True)
    sys.stdout.flush()
    os._exit(0)  # unloading torch or Java would take another second
