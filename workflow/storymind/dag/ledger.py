"""Which files under `results/` storymind wrote, which of them a run still uses, and removing the rest."""

import json
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from storymind.files import digest, file_digest, write_json

RUNS, WRITTEN = "runs", ".written"
VERSION = re.compile(r"[0-9a-f]{12}")
# What a killed job leaves half written, as `files.atomic` names it.
UNFINISHED = re.compile(r"\..+\.[0-9a-f]{8}\.part")
CACHE_ENTRY = re.compile(r"[0-9a-f]{2}/[0-9a-f]{30}\.(arrow|parquet)")
BOOKKEEPING = re.compile(
    r"(.+/)?\.snakemake_timestamp|checkpoint(-\w+)?\.safetensors|published|\w+\.checkpoints/.+\.safetensors"
)


@dataclass(frozen=True)
class Version:
    folder: Path
    files: list[Path]

    @property
    def size(self) -> int:
        return sum(file.lstat().st_size for file in self.files)


def record_run(results: Path, name: object, folders: Iterable[str]) -> None:
    """The latest run under each name keeps its folders from `clean`."""
    write_json(
        results / RUNS / f"{digest(name)[:12]}.json",
        sorted({Path(folder).relative_to(results).as_posix() for folder in folders}),
    )


def record_files(folder: Path, paths: Iterable[Path], hashed: bool = True) -> None:
    """A job's own list, so that jobs need no lock. A file is ours for as long as it has its hash."""
    inside = [path for path in paths if path.is_relative_to(folder)]
    files = [file for path in inside for file in (path, *path.rglob("*")) if file.is_file()]
    hashes = {file.relative_to(folder).as_posix(): file_digest(file) if hashed else None for file in files}
    write_json(folder / WRITTEN / f"{uuid.uuid4().hex}.json", hashes)


def unused_versions(results: Path, keep_current: bool = True) -> Iterator[Version]:
    runs = (results / RUNS).glob("*.json") if keep_current else ()
    current = {results / folder for run in runs for folder in json.loads(run.read_bytes())}
    for folder in sorted([*results.glob("*/*"), *results.glob("cache/*/*")]):
        is_version = VERSION.fullmatch(folder.name) and folder.is_dir() and not folder.is_symlink()
        if is_version and (files := list(_unfinished(folder) if folder in current else _own_files(folder))):
            yield Version(folder, files)


def remove(version: Version) -> None:
    for file in version.files:
        file.unlink(missing_ok=True)
    folders = {
        parent
        for file in version.files
        for parent in file.parents
        if parent.is_relative_to(version.folder.parent)
    }
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # it holds something else
            folder.rmdir()


def forget_text(results: Path) -> None:
    """Removes the working files of all runs, which hold the stories' text and the inputs' names."""
    for version in list(unused_versions(results, keep_current=False)):
        remove(version)
    for file in (
        *results.glob("settings-*.json"),
        results / "cache" / "digests.json",
        results / "snakemake.log",
        results / "failures.txt",
    ):
        file.unlink(missing_ok=True)
    shutil.rmtree(results.parent / ".snakemake" / "log", ignore_errors=True)


def _unfinished(folder: Path) -> Iterator[Path]:
    for part in folder.rglob("*.part"):
        if UNFINISHED.fullmatch(part.name):
            yield from (file for file in (part, *part.rglob("*")) if file.is_file())


def _own_files(folder: Path) -> Iterator[Path]:
    lists = list((folder / WRITTEN).glob("*.json"))
    written = {entry for path in lists for entry in json.loads(path.read_bytes()).items()}
    names = {name for name, _ in written}
    yield from (*lists, *_unfinished(folder))
    for file in folder.rglob("*"):
        name = file.relative_to(folder).as_posix()
        if file.is_file() and (
            CACHE_ENTRY.fullmatch(name)
            or BOOKKEEPING.fullmatch(name)
            or (name, None) in written
            or (name in names and (name, file_digest(file)) in written)
        ):
            yield file
