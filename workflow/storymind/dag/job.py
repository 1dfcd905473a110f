"""A rule's script sees Snakemake only through `Job`."""

import os
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from storymind.config import load_config
from storymind.errors import StorymindError
from storymind.files import atomic
from storymind.progress import progress
from storymind.setup import FAILURES, Setup
from storymind.storage import count_records, read_records, write_records

if TYPE_CHECKING:
    from storymind.model.runtime import Runtime

R = TypeVar("R")

# The name under which every rule lists each kind of record among its inputs.
INPUT_NAMES = {
    "Story": "stories",
    "Annotation": "annotations",
    "Graph": "graphs",
    "Embedding": "embeddings",
    "Scores": "scores",
    "Labelling": "labellings",
    "Desires": "desires",
    "Verdicts": "verdicts",
    "DesireFeatures": "features",
}


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.input, self.output, self.params = snakemake.input, snakemake.output, snakemake.params
        self.rule: str = snakemake.rule
        self.threads: int = snakemake.threads
        self.config = load_config(snakemake.config)
        self.setup = Setup(self.config)
        self.folder = Path(snakemake.log[0]).parent
        self.provenance = {"stage": self.rule, "fingerprint": self.folder.name}
        # Not an output, since Snakemake deletes those of a job that it starts again.
        self.checkpoint = self.folder / "checkpoint.safetensors"

    @property
    def model(self) -> Path:
        return Path(self.input.model) if self.input.model else self.setup.model

    @property
    def judge(self) -> Path:
        return Path(self.input.judge) if self.input.judge else self.setup.judge

    @property
    def cache(self) -> Path:
        return Path(self.params.cache)

    def read(self, kind: type[R]) -> Iterator[R]:
        folders = self.input[INPUT_NAMES[kind.__name__]]
        return read_records([folders] if isinstance(folders, str) else folders, kind)

    def write(self, kind: type[R], records: Iterable[R]) -> None:
        """Writes one record for each story of the shard."""
        with progress(records, self.rule, count_records(self.input[:1])) as shown:
            write_records(Path(self.output[0]), kind, shown, self.provenance)

    def runtime(self) -> "Runtime":
        from storymind.model.runtime import Runtime  # most jobs need no torch

        return Runtime.choose(self.config.device, self.config.precision, self.threads)

    @contextmanager
    def output_folder(self) -> Iterator[Path]:
        with atomic(Path(self.output[0])) as scratch:
            scratch.mkdir()
            yield scratch
        self.checkpoint.unlink(missing_ok=True)


@contextmanager
def current_job(script: Mapping[str, Any]) -> Iterator[Job]:
    """Sends standard error to the rule's log, and leaves one line about a failure for the end of the run."""
    snakemake = script["snakemake"]
    log = Path(snakemake.log[0])
    with log.open("a") as file:
        os.dup2(file.fileno(), sys.stderr.fileno())
    try:
        yield Job(snakemake)
    except Exception as error:
        traceback.print_exc()
        known = isinstance(error, StorymindError)
        message = (
            str(error) if known else f"the step '{snakemake.rule}' failed ({error!r}); see {log.absolute()}"
        )
        with FAILURES.open("a", encoding="utf-8") as file:
            print(message, file=file)
        sys.exit(1)
