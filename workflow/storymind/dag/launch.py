"""Runs the Snakefile for the CLI, with the output folder as Snakemake's working folder."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from storymind.config import Config, load_config, read_settings
from storymind.errors import StorymindError
from storymind.files import ROOT, locate, write_json
from storymind.ingest.sources import CORPUS_PREFIX, Source, find_sources
from storymind.report.publish import summary
from storymind.setup import RESULTS, Setup

ERROR_PREFIX = "storymind: "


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
    settings = _with_absolute_paths(config) | {"input": inputs, "output": "."}
    sources = find_sources(inputs, config.corpora, [out])
    if config.mode == "train" and _is_desiredb(sources[0]):
        settings["learn"] = "desires"
    _ = Setup(config).relations  # a wrong model or file fails here, before the folder is made

    results = out.absolute() / RESULTS
    results.mkdir(parents=True, exist_ok=True)
    command = [
        sys.executable,
        "-P",
        "-m",
        "snakemake",
        "--snakefile",
        ROOT / "Snakefile",
        "--directory",
        out.absolute(),
    ]
    # The system frees our lock when a run is killed, which it does not do for Snakemake's.
    command += ["--configfile", results / "settings.json", "--nolock", "--rerun-incomplete"]
    if profile:
        command += ["--profile", _find_profile(profile)]
    if cores or not profile:
        command += ["--cores", str(cores or _usable_cores())]
    log = results / "snakemake.log"
    try:
        with FileLock(results / "run.lock", timeout=0), log.open("wb") as file:
            write_json(results / "settings.json", settings)
            status = subprocess.run(list(map(str, command)), stderr=file, check=False).returncode
    except Timeout as error:
        raise StorymindError(f"another run is using {out}; wait for it, or choose another --out") from error
    if status:
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
        causes = [line.removeprefix(ERROR_PREFIX) for line in lines if line.startswith(ERROR_PREFIX)]
        raise StorymindError(causes[0] if causes else f"the run failed; see {log}")
    return summary(out)


def _is_desiredb(source: Source) -> bool:
    from storymind.ingest.stories import is_desiredb  # only training reads the input here

    return source.corpus == "desiredb" or (not source.corpus and is_desiredb(source.path))


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _find_profile(profile: str) -> str:
    folders = (Path(profile).absolute(), ROOT / "workflow" / "profiles" / profile)
    return next((str(folder) for folder in folders if folder.is_dir()), profile)


def _with_absolute_paths(config: Config) -> dict[str, Any]:
    """Any setting that names an existing file or folder must still name it from the output folder."""
    settings = config.model_dump(mode="json")
    places: list[tuple[Any, str | int]] = [
        (settings, "model"),
        (settings["ingest"], "labels"),
        (settings["graph"], "people"),
        (settings["infer"], "rules"),
        (settings["desires"], "patterns"),
        (settings["baselines"], "markers"),
    ]
    unlabelled = settings["pretrain"]["input"]
    places += [
        (unlabelled, place) for place, name in enumerate(unlabelled) if not name.startswith(CORPUS_PREFIX)
    ]
    places += [(corpus, "path") for corpus in settings["corpora"].values() if corpus["path"]]
    if config.graph.connectives != "model":
        places.append((settings["graph"], "connectives"))
    encoders = (settings["encoder"], settings["teacher"]["encoder"], settings["desires"]["encoder"])
    places += [(encoder, "name") for encoder in encoders if locate(encoder["name"]).is_dir()]
    for section, key in places:
        if not section[key].startswith("resources/"):
            section[key] = str(locate(section[key]))
    return settings
