"""Runs the Snakefile for the CLI, with the output folder as Snakemake's working folder."""

import re
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from storymind.config import ELSEWHERE, load_config, read_settings
from storymind.dag.guard import lead, lock_folder
from storymind.dag.ledger import forget_text
from storymind.errors import FULL_DISK, PREFIX, StorymindError, is_full_disk
from storymind.files import ROOT, digest, write_json
from storymind.ingest.sources import CORPUS_PREFIX, Source, find_sources
from storymind.parallel import usable_cores
from storymind.report.publish import summary
from storymind.setup import RESULTS, Setup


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
    if config.mode == "train" and _is_desiredb(sources[0]):
        settings["learn"] = "desires"
    _ = Setup(config).relations  # a wrong model or file fails here, before the folder is made

    results = out.absolute() / RESULTS
    # Named by its content, so that a run that is refused cannot change the settings of the one under way.
    write_json(settings_file := results / f"settings-{digest(settings)[:12]}.json", settings)
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    command += ["--directory", out.absolute(), "--configfile", settings_file]
    command += ["--workflow-profile", ROOT / "profiles" / "default"]
    if profile:
        command += ["--profile", _find_profile(profile)]
    if cores or not profile:
        command += ["--cores", str(cores or usable_cores())]
    _run(list(map(str, command)), results / "snakemake.log")
    if not config.report.text:
        lock_folder(results)
        forget_text(results)
    return summary(out)


def _run(command: list[str], log: Path) -> None:
    lead()
    # Kept in memory, as a full disk must still get its message.
    finished = subprocess.run(
        command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace", check=False
    )
    with suppress(OSError), log.open("a", encoding="utf-8") as file:
        file.write(finished.stderr)
    if finished.returncode:
        causes = [
            line.removeprefix(PREFIX) for line in finished.stderr.splitlines() if line.startswith(PREFIX)
        ]
        if is_full_disk(finished.stderr):
            causes.append(FULL_DISK)
        if re.search(r"SIGKILL|exit status 137", finished.stderr):
            causes.append("a step was killed, most likely for want of memory; run again to continue")
        raise StorymindError(causes[0] if causes else f"the run failed; see {log}")


def _is_desiredb(source: Source) -> bool:
    from storymind.ingest.stories import is_desiredb  # only training reads the input here

    return source.corpus == "desiredb" or (not source.corpus and is_desiredb(source.path))


def _find_profile(profile: str) -> str:
    folders = (Path(profile).absolute(), ROOT / "workflow" / "profiles" / profile)
    return next((str(folder) for folder in folders if folder.is_dir()), profile)
