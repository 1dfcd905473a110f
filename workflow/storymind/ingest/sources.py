"""Which files an input stands for. Nothing here reads them."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from storymind.config import Corpus
from storymind.core.errors import StorymindError, suggest
from storymind.core.files import digest, download_folder, locate

CORPUS_PREFIX = "corpus:"
SEPARATED = {".csv", ".tsv"}
SPREADSHEETS = {".xlsx", ".xlsm", ".xls", ".ods"}
JSON_LINES = {".jsonl", ".ndjson"}
TABLE_SUFFIXES = SEPARATED | SPREADSHEETS | JSON_LINES | {".json", ".parquet"}
TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown", ""}
SUBTITLE_SUFFIXES = {".vtt", ".srt"}
DOCUMENT_SUFFIXES = {".docx", ".epub", ".pdf", ".html", ".htm", ".xhtml"} | SUBTITLE_SUFFIXES
MAX_FILE_BYTES = 2_000_000_000


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # within its folder, with the suffix
    in_folder: bool = False
    corpus: str | None = None  # set where the file comes from a download

    @property
    def suffix(self) -> str:
        return "" if " " in self.path.suffix else self.path.suffix.lower()  # as in "Mr. Finch"

    @property
    def id_name(self) -> str:
        """As much of the name as the stories depend on: a text file's is its id, but a table's is not."""
        return self.suffix if self.suffix in TABLE_SUFFIXES and not self.in_folder else self.name

    @property
    def refusal(self) -> str:
        """Why a file is never opened, if it is not."""
        if self.in_folder and self.suffix not in TEXT_SUFFIXES | DOCUMENT_SUFFIXES:
            return "not a text file, a document or subtitles; name a table on its own"
        if not self.corpus and self.path.stat().st_size > MAX_FILE_BYTES:
            return f"over the limit of {MAX_FILE_BYTES:,} bytes; split it"
        return ""


def find_sources(
    inputs: Iterable[str], corpora: Mapping[str, Corpus], outputs: Iterable[Path] = ()
) -> list[Source]:
    """`outputs` are folders of results, which are no stories even if they lie within an input folder."""
    sources = []
    for given in inputs:
        whole = (
            corpus_source(given[len(CORPUS_PREFIX) :], corpora) if given.startswith(CORPUS_PREFIX) else None
        )
        if whole and whole.corpus:
            sources.append(whole)
        else:
            sources += _local_sources(
                whole.path if whole else locate(given), [one.resolve() for one in outputs]
            )
    return sources


def corpus_source(name: str, corpora: Mapping[str, Corpus]) -> Source:
    """The user's own copy, which may be a folder, or else where its download goes."""
    if name not in corpora:
        raise StorymindError(f"unknown corpus '{name}'; {suggest(name, corpora)}")
    path = locate(own) if (own := corpora[name].path) else download_path(name, corpora[name])
    return Source(path, path.name, corpus=None if own else name)


def downloads(corpora: Mapping[str, Corpus]) -> dict[str, Path]:
    return {name: download_path(name, one) for name, one in corpora.items() if one.url and not one.path}


def download_path(name: str, corpus: Corpus) -> Path:
    if corpus.url is None:
        raise StorymindError(f"the corpus '{name}' has no public address; set corpora.{name}.path or .url")
    file_name = PurePosixPath(urlsplit(corpus.url).path).name or name
    return download_folder() / "corpora" / f"{name}-{digest([corpus.url, corpus.sha256])[:12]}" / file_name


def _natural_order(path: Path) -> list[str]:
    """Chapter 2 comes before chapter 10."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), part) for part in path.parts] + [path.name]


def _readable(name: str) -> str:
    """A file's name need not be valid UTF-8, but a story's id must."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _local_sources(path: Path, outputs: list[Path]) -> list[Source]:
    if path.is_dir():
        inner = [folder for folder in outputs if folder.is_relative_to(path.resolve())]
        if path.resolve() in inner:
            raise StorymindError(f"{path} is both the input and the output; choose another output folder")
        sources = [
            Source(file, _readable(file.relative_to(path).as_posix()), in_folder=True)
            for file in sorted(path.rglob("*"), key=_natural_order)
            if file.is_file()
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            and not any(file.resolve().is_relative_to(folder) for folder in inner)
        ]
        if not sources:
            raise StorymindError(f"the folder {path} has no files")
    elif path.is_file():
        sources = [Source(path, _readable(path.name))]
        if refusal := sources[0].refusal:
            raise StorymindError(f"{path} is {refusal}")
    else:
        raise StorymindError(f"no such file or folder: {path}")
    return sources
