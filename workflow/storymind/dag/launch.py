"""Runs the Snakefile for the CLI, with the output folder as Snakemake's working folder."""

import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from storymind.config import ELSEWHERE, load_config, read_settings
from storymind.core.errors import FULL_DISK, StorymindError
from storymind.core.files import RESULTS, ROOT, write_json
from storymind.core.parallel import usable_cores
from storymind.dag.failures import FAILURES, causes
from storymind.dag.ledger import forget_text
from storymind.dag.lock import end_tree, lead, lock_folder
from storymind.ingest.sources import CORPUS_PREFIX, Source, find_sources
from storymind.report.summary import summary
from storymind.resolved import Resolved

GRACE_SECONDS = 5
LEAST_FREE_BYTES = 1_000_000


def launch(
    options: Mapping[str, Any], out: Path, cores: int | None, config_file: Path | None, profile: str | None
) -> str:
    """Gives the closing summary. Snakemake's own output goes to a log; the jobs' progress bars do not."""
    config = load_config(read_settings(config_file) if config_file else {}, options)
    # What the user typed is the user's file, even if it starts with "resources/".
    inputs = [
        name if name.startswith(CORPUS_PREFIX) else str(Path(name).expanduser().absolute())
        for name in config.input
    ]
    settings = config.model_dump(mode="json", context=ELSEWHERE) | {"input": inputs, "output": "."}
    sources = find_sources(inputs, config.corpora, [out])
    if config.mode == "train" and _is_desiredb(sources[0], config.ingest.sheet):
        settings["learn"] = "desires"
    _ = Resolved(config).relations  # a wrong model or file fails here, before the folder is made

    lock_folder(results := out.absolute() / RESULTS)
    shutil.rmtree(out / FAILURES, ignore_errors=True)
    write_json(settings_file := results / "settings.json", settings)
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    command += ["--directory", out.absolute(), "--configfile", settings_file]
    command += ["--workflow-profile", ROOT / "profiles" / "default"]
    command += ["--drop-metadata"]  # it would keep the inputs' names, and fingerprints do its job
    if profile:
        command += ["--profile", _find_profile(profile)]
    if cores or not profile:
        command += ["--cores", str(cores or usable_cores())]
    with nullcontext() if config.report.text else _leaving_no_text(results):
        _run(list(map(str, command)), out.absolute())
    return summary(out)


@contextmanager
def _leaving_no_text(results: Path) -> Iterator[None]:
    """However the run ends, short of SIGKILL."""
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    for stop in stops:
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        raise StorymindError("stopped; the working files, which held the text, are removed") from None
    except StorymindError as error:
        raise StorymindError(
            re.sub(r"; see .*\.log$", "; to get a log, run without --no-text", str(error))
        ) from error
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_IGN)
        forget_text(results)


def _run(command: list[str], out: Path) -> None:
    lead()
    with (
        (log := out / RESULTS / "snakemake.log").open("w") as file,
        subprocess.Popen(command, stderr=file) as process,
    ):
        try:
            if process.wait():
                is_full = shutil.disk_usage(out).free < LEAST_FREE_BYTES  # so that no cause could be noted
                raise StorymindError(
                    [*causes(out), FULL_DISK if is_full else f"the run failed; see {log}"][0]
                )
        except KeyboardInterrupt:
            # Snakemake gets a moment to cancel its jobs on a cluster.
            end_tree(process.pid, GRACE_SECONDS)
            raise


def _is_desiredb(source: Source, sheet: str | None) -> bool:
    from storymind.ingest.stories import is_desiredb  # only training reads the input here

    return source.corpus == "desiredb" or (not source.corpus and is_desiredb(source.path, sheet))


def _find_profile(profile: str) -> str:
    folders = (Path(profile).absolute(), ROOT / "workflow" / "profiles" / profile)
    return next((str(folder) for folder in folders if folder.is_dir()), profile)
