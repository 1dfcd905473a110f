"""Hashes of what a stage is made from: its code, its libraries, and settings with the files they name."""

import ast
import contextlib
import dataclasses
import functools
import importlib.metadata
import json
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from storymind.config import IMPLEMENTATIONS, Located, Pretrained
from storymind.core.errors import StorymindError
from storymind.core.files import PACKAGE, digest, file_digest, locate, write_json
from storymind.ingest.sources import Source

# They carry settings and records about, and decide nothing of them.
PLUMBING = re.compile(r"(config|core/(cache|errors|files|parallel|progress|records|stage|storage))\.py")

library_version = functools.cache(importlib.metadata.version)


class Hashes:
    """Remembered by a file's size and times, so that planning reads only changed files."""

    def __init__(self, memo: Path) -> None:
        self._memo, self._changed = memo, False
        self._known: dict[str, list[Any]] = {}
        with contextlib.suppress(OSError, ValueError):
            self._known = json.loads(memo.read_bytes())
        self.of_code = functools.cache(self._of_code)
        self.of_path = functools.cache(self._of_path)

    def save(self) -> None:
        if self._changed:
            write_json(self._memo, self._known)
        self._changed = False

    def of_setting(self, value: Any, without: Collection[str], other: Callable[[Any], Any]) -> Any:
        """As plain data, less the fields with a mark of `without`. `other` sees each value first."""

        def plain(part: Any) -> Any:
            match part := other(part):
                case Source():
                    unread = part.path.parent.name if part.corpus else part.refusal
                    return [part.id_name, part.in_folder, unread or self.of_path(part.path)]
                case Path() | Located():
                    return self.of_path(locate(str(part)))
                case BaseModel():
                    fields = type(part).model_fields.items()
                    names = [name for name, field in fields if not any(m in without for m in field.metadata)]
                    return [plain({name: getattr(part, name) for name in names}), self._implied(part)]
                case Mapping():  # the order of label sets matters
                    return plain(list(part.items()))
                case list() | tuple():
                    return list(map(plain, part))
            if dataclasses.is_dataclass(part):
                return plain(
                    [getattr(part, field.name) for field in dataclasses.fields(part) if field.compare]
                )
            return part

        return plain(value)

    def _implied(self, section: BaseModel) -> list[object]:
        """The code that it names, and the files of an encoder in a folder, which has no revision."""
        name = getattr(section, "reading", None) or getattr(section, "design", None)
        is_folder = isinstance(section, Pretrained) and (folder := locate(section.name)).is_dir()
        return [
            name and self.of_code(IMPLEMENTATIONS[name].removeprefix("storymind.")),
            is_folder and self.of_path(folder),
        ]

    def _of_path(self, path: Path) -> object:
        if path.is_dir():
            return [self.of_path(inner) for inner in sorted(path.glob("[!.]*"))]
        if not path.is_file():
            raise StorymindError(f"no such file: {path}")
        return self._remembered(path, file_digest)

    def _of_code(self, place: str) -> object:
        """Of a `module:function`, a file or a folder, with all of the package that it imports."""
        files = [place.partition(":")[0].replace(".", "/") + ".py" if ":" in place else place]
        if not files[0].endswith(".py"):
            return self.of_path(PACKAGE / place)
        digests = []
        for file in files:
            code, imported = self._remembered(PACKAGE / file, _read_code)
            digests.append(code)
            new = (name for name in imported if name not in files and not PLUMBING.fullmatch(name))
            files += [name for name in new if (PACKAGE / name).exists()]
        return digest(digests)

    def _remembered(self, path: Path, read: Callable[[Path], Any]) -> Any:
        # The change time catches a file that was replaced by one with an older date.
        status, key = path.stat(), f"{read.__name__} {path}"
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        if self._known.get(key, [])[:3] != stamp:
            self._known[key], self._changed = [*stamp, read(path)], True
        return self._known[key][3]


def _read_code(file: Path) -> tuple[str, list[str]]:
    """Its digest, whatever its comments and layout, and the files that it may import."""
    tree, names = ast.parse(file.read_bytes()), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    own = (name.removeprefix("storymind.") for name in dict.fromkeys(names) if name.startswith("storymind."))
    return digest(ast.dump(tree)), [f"{name.replace('.', '/')}.py" for name in own]
