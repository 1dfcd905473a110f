"""A costly stage's results by story content, so that a changed input redoes only the changed stories."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

from storymind.errors import StorymindError
from storymind.files import digest
from storymind.storage import from_table, open_parquet, to_table, write_table

R = TypeVar("R")


@dataclasses.dataclass(frozen=True)
class StoryCache:
    """One immutable file a story, so that jobs on different nodes can share it without locks.

    With no folder, nothing is kept.
    """

    folder: Path | None = None

    def get(self, kind: type[R], story_id: str, content: Any, compute: Callable[[], R]) -> R:
        if self.folder is None:
            return compute()
        key = digest(content)
        path = self.folder / key[:2] / f"{key[2:32]}.parquet"
        if path.exists():
            try:
                record: Any = from_table(kind, open_parquet(path).read())[0]
            except (OSError, pa.ArrowInvalid) as error:
                raise StorymindError(f"the cache file {path.absolute()} is damaged; delete it") from error
            return dataclasses.replace(record, story_id=story_id)
        fresh = compute()
        write_table(path, to_table(kind, [fresh]), {})
        return fresh
