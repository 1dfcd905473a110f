"""Hashes of what a stage is made from: its code, and files such as inputs and models."""

import ast
import contextlib
import functools
import json
import re
from collections.abc import Iterable
from pathlib import Path

from storymind.files import PACKAGE, ROOT, digest, file_digest, write_json

# These only hand a stage its settings and files, which are hashed instead.
NOT_STAGE_CODE = {PACKAGE / "config.py", PACKAGE / "setup.py", PACKAGE / "dag" / "job.py"}


@functools.cache
def code_digest(script: str) -> str:
    """Of a rule's script and all of the library that it imports, which Snakemake itself does not watch."""
    # Every script reads and writes records through its `Job`.
    files = [ROOT / "workflow" / "scripts" / f"{script}.py", PACKAGE / "storage.py"]
    if re.search(r"job\.(start|labels)", files[0].read_text(encoding="utf-8")):
        files += [PACKAGE / "model" / "start.py", PACKAGE / "train" / "examples.py"]
    for file in files:
        files += [module for module in _imports(file) if module not in files]
    return digest([file_digest(file) for file in files])


@functools.cache
def _imports(file: Path) -> list[Path]:
    modules: list[Path] = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        else:
            continue
        paths = (
            PACKAGE.parent / f"{name.replace('.', '/')}.py" for name in names if name.startswith("storymind.")
        )
        modules += filter(Path.is_file, paths)
    return [module for module in dict.fromkeys(modules) if module not in NOT_STAGE_CODE]


class FileDigests:
    """Content hashes, remembered by size and time, so that planning reads only changed files."""

    def __init__(self, memo: Path) -> None:
        self._memo = memo
        self._known: dict[str, list[object]] = {}
        with contextlib.suppress(OSError, ValueError):
            self._known = json.loads(memo.read_bytes())

    def of(self, paths: Iterable[Path]) -> list[str]:
        digests, changed = [], False
        for path in paths:
            status = path.stat()
            # The change time catches a file that was replaced by one with an older date.
            stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
            if self._known.get(str(path), [])[:3] != stamp:
                self._known[str(path)], changed = [*stamp, file_digest(path)], True
            digests.append(str(self._known[str(path)][3]))
        if changed:
            write_json(self._memo, self._known)
        return digests
