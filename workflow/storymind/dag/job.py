"""A rule's script sees Snakemake only through `Job`."""

import gc
import os
import sys
import time
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from storymind.cache import USED, StoryCache
from storymind.config import load_config
from storymind.dag.guard import follow
from storymind.dag.ledger import record_files
from storymind.errors import PREFIX, known_cause
from storymind.files import atomic
from storymind.labels import LabelSets
from storymind.model.start import Start
from storymind.progress import by_story
from storymind.records import Story
from storymind.setup import FAILURES, Setup
from storymind.storage import count_records, read_records, write_records
from storymind.train.examples import label_sets_of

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
        self.config = load_config(snakemake.config, *self.params.get("variant", []))
        self.setup = Setup(self.config)
        self.folder = Path(snakemake.log[0]).parent
        self.provenance = {"stage": self.rule, "fingerprint": self.folder.name}
        # Not an output, since Snakemake deletes those of a job that it starts again.
        self.checkpoint = self.folder / "checkpoint.safetensors"

    @property
    def model(self) -> Path:
        return Path(self.input.model) if self.input.model else self.setup.model

    @cached_property
    def labels(self) -> LabelSets:
        """Those that training finds in the input."""
        return label_sets_of(self.read(Story), self.setup.expected_labels)

    @property
    def start(self) -> Start:
        """What this stage's training begins with: the model of the stage before, or else of the config."""
        if self.input.get("model"):
            return Start.continuing(self.model)
        return Start.inheriting(self.setup.architecture(self.labels), self.setup.start)

    @property
    def judge(self) -> Path:
        return Path(self.input.judge) if self.input.judge else self.setup.judge

    @property
    def cache(self) -> StoryCache:
        return StoryCache(Path(self.params.cache), Path(self.output[0]).with_suffix(USED))

    def read(self, kind: type[R]) -> Iterator[R]:
        return read_records(self._folders(INPUT_NAMES[kind.__name__]), kind)

    def write(self, kind: type[R], records: Iterable[R]) -> None:
        """Writes one record for each story of the shard."""
        write_records(Path(self.output[0]), kind, self.shown(records), self.provenance)

    def shown(self, records: Iterable[R]) -> Iterator[R]:
        return by_story(records, self.rule, count_records(self._folders(next(iter(self.input.keys())))))

    def _folders(self, name: str) -> list[str]:
        folders = self.input[name]
        return [folders] if isinstance(folders, str) else folders

    def runtime(self) -> "Runtime":
        from storymind.model.runtime import Runtime  # most jobs need no torch

        return Runtime.choose(self.config.device, self.config.precision, self.threads)

    @contextmanager
    def output_folder(self) -> Iterator[Path]:
        with atomic(Path(self.output[0])) as scratch:
            scratch.mkdir()
            yield scratch
        for checkpoint in self.folder.glob(f"{self.checkpoint.stem}*"):
            checkpoint.unlink()


@contextmanager
def current_job(script: Mapping[str, Any]) -> Iterator[Job]:
    """Sends standard error to the rule's log, and says in one line why the job failed, if it does."""
    follow()
    started = Path(sys.argv[0]).stat().st_mtime  # Snakemake writes the script as it starts the job
    # Stages make millions of small objects and few cycles, so looking for those often is wasted.
    gc.set_threshold(100_000, 50, 100)
    snakemake = script["snakemake"]
    log, terminal = Path(snakemake.log[0]), os.dup(sys.stderr.fileno())
    try:
        with log.open("a") as file:
            os.dup2(file.fileno(), sys.stderr.fileno())
        yield Job(snakemake)
        record_files(log.parent, map(Path, snakemake.output))
        print(f"seconds: {time.time() - started:.1f}", file=sys.stderr, flush=True)
    except Exception as error:
        message = (
            known_cause(error) or f"the step '{snakemake.rule}' failed ({error!r}); see {log.absolute()}"
        )
        os.write(terminal, f"{PREFIX}{message}\n".encode(errors="replace"))
        with suppress(OSError):  # the disk may be full
            traceback.print_exc()
            with FAILURES.open("a", encoding="utf-8", errors="replace") as file:
                print(message, file=file)
        os._exit(1)
    sys.stdout.flush()
    os._exit(0)  # unloading torch or Java would take another second
