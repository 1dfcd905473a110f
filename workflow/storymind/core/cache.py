"""A costly stage's results by story content, so that a changed input redoes only the changed stories."""

import dataclasses
import mmap
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

from storymind.core.files import atomic, digest
from storymind.core.storage import from_table, to_table

R = TypeVar("R")

CHECKSUM_BYTES = 4
USED = ".used"


@dataclasses.dataclass(frozen=True)
class StoryCache:
    """One immutable file a story, so that jobs on different nodes can share it without locks.

    With no folder, nothing is kept. `receipt` lists the entries that were used, so that others can go.
    """

    folder: Path | None = None
    receipt: Path | None = None

    def get(self, kind: type[R], story_id: str, content: Any, compute: Callable[[], R]) -> R:
        if self.folder is None:
            return compute()
        key = digest(content)
        path = self.folder / key[:2] / f"{key[2:32]}.arrow"
        if self.receipt:
            with self.receipt.open("a") as receipt:
                receipt.write(f"{path.stem}\n")
        if path.exists():
            stored = memoryview(path.read_bytes())
            if (payload := stored[:-CHECKSUM_BYTES]) and _checksum(payload) == stored[-CHECKSUM_BYTES:]:
                record: Any = from_table(kind, pa.ipc.open_stream(payload).read_all())[0]
                record.story_id = story_id
                return record
            print(f"The cache file {path.absolute()} is damaged, so it is computed again.", flush=True)
        fresh = compute()
        table = to_table(kind, [fresh])
        with atomic(path) as scratch, scratch.open("w+b") as file:
            with pa.ipc.new_stream(file, table.schema) as stream:
                stream.write_table(table)
            file.flush()
            with mmap.mmap(file.fileno(), 0) as written:  # a novel's vectors are too large to copy
                checksum = _checksum(written)
            file.write(checksum)
        return fresh


def _checksum(payload: memoryview | mmap.mmap) -> bytes:
    return zlib.crc32(payload).to_bytes(CHECKSUM_BYTES)
