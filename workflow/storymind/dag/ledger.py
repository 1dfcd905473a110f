"""Which files under `results/` storymind wrote, which of them a run still uses, and removing the rest."""

import json
import re
import shutil
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from storymind.core.cache import USED
from storymind.core.files import digest, write_json
from storymind.dag.stages import PUBLISHED

RUNS, INPUTS, WRITTEN = "runs", "inputs", ".written"
VERSION = re.compile(r"[0-9a-f]{12}")
OURS_BY_NAME = re.compile(
    r"(.+/)?\..+\.[0-9a-f]{8}\.part(/.+)?"  # what a killed job leaves half written
    r"|[0-9a-f]{2}/[0-9a-f]{30}\.arrow"  # in a cache
    rf"|(.+/)?\.snakemake_timestamp|\w+\.log|\w+{USED}|published|{WRITTEN}/.+|checkpoint[-\w]*\.safetensors"
)
# Snakemake touches a job's outputs just after the job has listed them.
TOUCHED_WITHIN_SECONDS = 10


@dataclass(frozen=True)
class Version:
    folder: Path
    files: list[Path]


def _run_file(results: Path, output: str, target: str) -> Path:
    return results / RUNS / f"{digest([output, 'run' if target == 'publish' else target])[:12]}.json"


def record_run(results: Path, output: str, target: str, content: str, folders: Iterable[Path]) -> None:
    """The latest run of each target keeps its folders from `clean`. `content` stands for its input."""
    own = {folder.relative_to(results).as_posix() for folder in folders}
    write_json(_run_file(results, output, target), sorted(own))
    of_input = results / INPUTS / f"{content}.json"
    write_json(of_input, sorted(own | _listed([of_input])))


def record_files(folder: Path, paths: Iterable[Path]) -> None:
    """A job's own list, so that jobs need no lock."""
    inside = [path for path in paths if path.is_relative_to(folder)]
    files = [file for path in inside for file in (path, *path.rglob("*")) if file.is_file()]
    sizes = {file.relative_to(folder).as_posix(): file.stat().st_size for file in files}
    write_json(folder / WRITTEN / f"{uuid.uuid4().hex}.json", sizes)


def unused_versions(results: Path) -> Iterator[Version]:
    return _versions_but(results, _listed((results / RUNS).glob("*.json")))


def remove(version: Version) -> None:
    for file in version.files:
        file.unlink(missing_ok=True)
    top = version.folder.parent
    folders = {parent for file in version.files for parent in file.parents if parent.is_relative_to(top)}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # it holds something else
            folder.rmdir()


def forget_other_inputs(results: Path, output: str) -> None:
    """Removes all that was made from what this output's input used to be, as a withdrawn story was.

    Other settings' results for the same input stay, and so do those of other output folders.
    """
    inputs = {path: _listed([path]) for path in (results / INPUTS).glob("*.json")}
    for other in (_run_file(results, output, target) for target in PUBLISHED):
        if not any(_listed([other, _run_file(results, output, "publish")]) <= one for one in inputs.values()):
            other.unlink(missing_ok=True)
    runs = [_listed([path]) for path in (results / RUNS).glob("*.json")]
    stale = [path for path, folders in inputs.items() if not any(run <= folders for run in runs)]
    kept = set().union(*runs, *(folders for path, folders in inputs.items() if path not in stale))
    old = [version for version in _versions_but(results, kept) if version.folder.parent.parent == results]
    if not old and not stale:
        return
    for version in old:
        remove(version)
    used = {entry for path in results.glob(f"*/*/*{USED}") for entry in path.read_text().split()}
    for version in list(_versions_but(results / "cache", ())):
        remove(Version(version.folder, [file for file in version.files if file.stem not in used]))
    for path in stale:
        path.unlink()
    (results / "cache" / "digests.json").unlink(missing_ok=True)  # it holds the inputs' names


def forget_text(results: Path) -> None:
    """Removes the working files of all runs, which hold the stories' text and the inputs' names."""
    for version in list(_versions_but(results, ())):
        remove(version)
    for file in (
        results / "cache" / "digests.json",
        results / "snakemake.log",
        *results.glob("settings*.json"),
    ):
        file.unlink(missing_ok=True)
    shutil.rmtree(results / "failures", ignore_errors=True)
    for name in ("log", "scripts", "metadata", "incomplete", "backups"):
        shutil.rmtree(results.parent / ".snakemake" / name, ignore_errors=True)


def _listed(paths: Iterable[Path]) -> set[str]:
    return {folder for path in paths if path.exists() for folder in json.loads(path.read_bytes())}


def _versions_but(results: Path, kept: Collection[str]) -> Iterator[Version]:
    for folder in sorted([*results.glob("*/*"), *results.glob("cache/*/*")]):
        is_version = VERSION.fullmatch(folder.name) and folder.is_dir() and not folder.is_symlink()
        is_unused = is_version and folder.relative_to(results).as_posix() not in kept
        if is_unused and (files := list(_own_files(folder))):
            yield Version(folder, files)


def _own_files(folder: Path) -> Iterator[Path]:
    """A file that a job listed is ours unless it changed afterwards. Version 0.2.0 listed no sizes."""
    listed = [
        (name, size, path.stat().st_mtime + TOUCHED_WITHIN_SECONDS)
        for path in (folder / WRITTEN).glob("*.json")
        for name, size in json.loads(path.read_bytes()).items()
    ]
    unchanged = {
        name
        for name, size, until in listed
        if (file := folder / name).is_file()
        and file.stat().st_mtime < until
        and (not isinstance(size, int) or size == file.stat().st_size)
    }
    for file in folder.rglob("*"):
        name = file.relative_to(folder).as_posix()
        if name in unchanged or (OURS_BY_NAME.fullmatch(name) and file.is_file()):
            yield file
