"""Where storymind's own files are, and how it writes and identifies files."""

import dataclasses
import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
import yaml
from pydantic import BaseModel, TypeAdapter, ValidationError

from storymind.core.errors import StorymindError
from storymind.core.text import read_text

T = TypeVar("T")

PACKAGE = Path(__file__).resolve().parents[1]
IS_CHECKOUT = PACKAGE.parent.name == "workflow"
ROOT = PACKAGE.parents[1] if IS_CHECKOUT else PACKAGE / "_bundle"
RESULTS = Path("results")


def locate(path: str) -> Path:
    """A path from the config: `resources/...` is bundled, the rest is relative to the working folder."""
    return ROOT / path if path.startswith("resources/") else Path(path).expanduser().absolute()


def download_folder() -> Path:
    """The user's cache. It holds downloads only, never anything derived from a story."""
    return Path(os.environ.get("STORYMIND_CACHE") or platformdirs.user_cache_dir("storymind"))


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A path of which nothing is left after the block."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield scratch
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        scratch.unlink(missing_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yields a scratch path, which becomes the file or folder `path` only if the block succeeds."""
    with scratch_beside(path) as scratch:
        yield scratch
        if scratch.is_dir() and path.is_dir():
            shutil.rmtree(path)
        scratch.replace(path)


def write_json(path: Path, value: Any) -> None:
    with atomic(path) as scratch:
        # A file name that is not UTF-8 comes back from its escapes as it was.
        text = json.dumps(value, indent=1, ensure_ascii=False) + "\n"
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")


def read_yaml(path: Path, shape: type[T], as_text: bool = False) -> T:
    """A YAML file that users may edit, checked against `shape`. With `as_text`, 007 stays as written."""
    try:
        loaded = yaml.load(read_text(path), yaml.CBaseLoader if as_text else yaml.CSafeLoader)
        return TypeAdapter(shape).validate_python(loaded or {})
    except OSError as error:
        raise StorymindError(f"cannot read {path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise StorymindError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top level"
        raise StorymindError(f"{path}: {where}: {first['msg']}") from error


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=_whole).encode()).hexdigest()


def _whole(value: Any) -> Any:
    """Never a value's `str`, which may abbreviate it. What is not known here is an error."""
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
    if isinstance(value, BaseModel):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
