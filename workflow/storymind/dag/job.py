"""Runs a declared stage as a rule's job."""

import gc
import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.abc import MetaPathFinder
from pathlib import Path
from typing import Any

import pyarrow as pa

from storymind.core.cache import USED, StoryCache
from storymind.core.files import atomic
from storymind.core.progress import by_story
from storymind.core.stage import STAGES, Made
from storymind.core.storage import Records, open_parquet, write_records, write_table
from storymind.dag.failures import ending_the_job
from storymind.dag.ledger import record_files
from storymind.dag.lock import follow
from storymind.ingest.shards import write_shards
from storymind.pipeline import Pipeline

TABLE = "table.parquet"


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def _spare_pandas() -> None:
    """PyArrow's first array imports pandas, half of a short job's time. It tries again if it needs it."""
    sys.meta_path.insert(0, _NoPandas())
    pa.array([])
    del sys.meta_path[0]


@contextmanager
def current_job(script: Mapping[str, Any]) -> Iterator[tuple[Any, Pipeline]]:
    """Sends standard error to the rule's log."""
    follow()
    started = Path(sys.argv[0]).stat().st_mtime  # Snakemake writes the script as it starts the job
    # Stages make millions of small objects and few cycles, so looking for those often is wasted.
    gc.set_threshold(100_000, 50, 100)
    _spare_pandas()
    job = script["snakemake"]
    with ending_the_job(log := Path(job.log[0])):
        with log.open("a") as file:
            os.dup2(file.fileno(), sys.stderr.fileno())
        yield job, Pipeline(job.config, *job.params.get("job", {}).get("overrides", []), threads=job.threads)
        record_files(log.parent, map(Path, job.output))
        print(f"seconds: {time.time() - started:.1f}", file=sys.stderr, flush=True)


def run_stage(name: str, script: Mapping[str, Any]) -> None:
    with current_job(script) as (job, pipeline):
        stage, output = STAGES[name], Path(job.output[0])
        # Not an output, since Snakemake deletes those of a job that it starts again.
        checkpoint = output.with_name(f"checkpoint-{output.name}.safetensors")

        def supply(made: Made) -> Any:
            kind, folders = STAGES[made.stage].provides, list(map(Path, job.input[made.name]))
            if kind is pa.Table:
                return pa.concat_tables(open_parquet(folder / TABLE).read() for folder in folders)
            return folders[0] if kind is Path else Records(folders, kind)

        def run(folder: Path) -> Any:
            cache = StoryCache(Path(job.params.job["cache"]), output.with_suffix(USED))
            own = {"folder": folder, "cache": cache, "checkpoint": checkpoint, "part": output.name}
            return pipeline.call(stage, supply, **own, run=job.params.get("run"))

        if stage.provides is Path:
            with atomic(output) as scratch:
                scratch.mkdir()
                run(scratch)
        elif stage.provides is pa.Table:
            write_table(output / TABLE, run(output))
        elif stage.splits:
            write_shards(run(output.parent), list(map(Path, job.output.shards)))
        else:
            records = by_story(run(output), stage.title or name, len(supply(stage.inputs[0])))
            write_records(output, stage.provides, records)
        for saved in output.parent.glob(f"{checkpoint.stem}*"):
            saved.unlink()
