"""Records as Parquet: a folder with `stories.parquet` and one flat table for each list in the record."""

import dataclasses
import functools
import itertools
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from operator import attrgetter
from pathlib import Path
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from storymind.core.errors import StorymindError
from storymind.core.files import atomic
from storymind.core.migrations import TABLE_FORMAT, refuse_newer
from storymind.core.records import Matrix

R = TypeVar("R")

ROWS_PER_GROUP = 5_000
ARROW_TYPES = {str: pa.string(), int: pa.int32(), float: pa.float64(), bool: pa.bool_()}


@functools.cache
def arrow_type(hint: Any) -> pa.DataType:
    if hint == Matrix:
        return pa.list_(pa.struct([("values", pa.list_(pa.float32()))]))
    if get_origin(hint) is list:
        return pa.list_(arrow_type(get_args(hint)[0]))
    if dataclasses.is_dataclass(hint):
        return pa.struct([(name, arrow_type(part)) for name, part in _hints(hint).items()])
    return ARROW_TYPES[hint]


def stamped(schema: pa.Schema) -> pa.Schema:
    return schema.with_metadata({"storymind": json.dumps({"format_version": TABLE_FORMAT})})


def open_parquet(path: Path) -> pq.ParquetFile:
    file = pq.ParquetFile(path, page_checksum_verification=True)
    stamp = json.loads((file.schema_arrow.metadata or {}).get(b"storymind", "{}"))
    refuse_newer(path, stamp.get("format_version", 0), TABLE_FORMAT)
    return file


def write_table(path: Path, table: pa.Table) -> None:
    with atomic(path) as scratch:
        pq.write_table(table.cast(stamped(table.schema)), scratch, write_page_checksum=True)


def to_table(kind: type[R], records: list[R]) -> pa.Table:
    """One nested row for each record."""
    return pa.Table.from_struct_array(_array(kind, records))


def from_table(kind: type[R], table: pa.Table) -> list[R]:
    return list(
        map(kind, *(_values(hint, table[name].combine_chunks()) for name, hint in _hints(kind).items()))
    )


def _array(hint: Any, values: list[Any]) -> pa.Array:
    """Column by column, which is several times quicker than row by row."""
    if not values or hint in ARROW_TYPES:
        return pa.array(values, arrow_type(hint))
    if dataclasses.is_dataclass(hint):
        parts = _hints(hint)
        columns = [_array(part, list(map(attrgetter(name), values))) for name, part in parts.items()]
        return pa.StructArray.from_arrays(columns, list(parts))
    if hint == Matrix:
        flat = [np.asarray(matrix, np.float32).ravel() for matrix in values]
        numbers = np.concatenate(flat) if len(flat) > 1 else flat[0]
        rows = _nested([len(row) for matrix in values for row in matrix], pa.array(numbers))
        items = pa.StructArray.from_arrays([rows], ["values"])
    else:
        items = _array(get_args(hint)[0], list(itertools.chain.from_iterable(values)))
    return _nested(list(map(len, values)), items)


def _values(hint: Any, array: pa.Array) -> list[Any]:
    if hint in ARROW_TYPES or not len(array):
        return array.to_pylist()
    if dataclasses.is_dataclass(kind := hint):
        return list(map(hint, *(_values(part, array.field(name)) for name, part in _hints(kind).items())))
    if hint == Matrix:
        return [_matrix(cell.values.field("values")) for cell in array]
    items = iter(_values(get_args(hint)[0], array.flatten()))
    return [list(itertools.islice(items, count)) for count in np.diff(array.offsets)]


def _nested(counts: Any, items: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.cumsum([0, *counts], dtype=np.int32), items)


def write_records(folder: Path, kind: type[R], records: Iterable[R]) -> None:
    with atomic(folder) as scratch, ExitStack() as stack:
        scratch.mkdir()
        writers = {
            name: stack.enter_context(
                pq.ParquetWriter(
                    scratch / f"{name}.parquet",
                    stamped(table.schema),
                    write_page_checksum=True,
                    use_dictionary=_hints(kind).get(name) != Matrix,
                )
            )
            for name, table in _flatten(kind, []).items()
        }
        for group in _groups(kind, records):
            for name, table in _flatten(kind, group).items():
                writers[name].write_table(table)


def read_records(folders: Iterable[Path | str], kind: type[R]) -> Iterator[R]:
    """The records of each folder in turn, with one row group in memory at a time."""
    for folder in map(Path, folders):
        try:
            stories = open_parquet(folder / "stories.parquet")
            parts = {name: open_parquet(folder / f"{name}.parquet") for name in _lists(kind)}
            for group in range(stories.num_row_groups):
                table = stories.read_row_group(group)
                for name, file in parts.items():
                    rows = file.read_row_group(group).drop_columns("story_id").to_struct_array()
                    table = table.append_column(
                        name, _nested(table[f"n_{name}"].to_numpy(), rows.combine_chunks())
                    )
                yield from from_table(kind, table)
        except (OSError, pa.ArrowInvalid) as error:
            raise StorymindError(
                f"{folder.absolute()} is damaged ({error}); delete it and run again"
            ) from error


@dataclasses.dataclass(frozen=True)
class Records(Generic[R]):
    """Those of some folders, read anew each time that they are gone through."""

    folders: list[Path]
    kind: type[R]

    def __iter__(self) -> Iterator[R]:
        return read_records(self.folders, self.kind)

    def __len__(self) -> int:
        with suppress(OSError, pa.ArrowInvalid):  # reading the records will say what is wrong
            return sum(pq.read_metadata(folder / "stories.parquet").num_rows for folder in self.folders)
        return 0


def _flatten(kind: type[R], records: list[R]) -> dict[str, pa.Table]:
    stories = to_table(kind, records)
    tables = {}
    for name in _lists(kind):
        nested = stories[name].combine_chunks()
        owners = stories["story_id"].take(nested.value_parent_indices())
        tables[name] = pa.Table.from_struct_array(nested.flatten()).add_column(0, "story_id", owners)
        stories = stories.drop_columns(name).append_column(f"n_{name}", nested.value_lengths())
    return {"stories": stories, **tables}


def _groups(kind: type[R], records: Iterable[R]) -> Iterator[list[R]]:
    group: list[R] = []
    rows = 0
    for record in records:
        group.append(record)
        rows += 1 + sum(len(getattr(record, name)) for name in _lists(kind))
        rows += len(getattr(record, "text", "")) // 100
        if rows >= ROWS_PER_GROUP:
            yield group
            group, rows = [], 0
    if group:
        yield group


def _matrix(rows: pa.ListArray) -> np.ndarray:
    values = rows.flatten().to_numpy(zero_copy_only=False, writable=True)
    return values.reshape(len(rows), len(values) // max(len(rows), 1))


_hints: Callable[[Any], dict[str, Any]] = functools.cache(
    lambda kind: get_type_hints(kind, include_extras=True)
)


def _lists(kind: Any) -> list[str]:
    return [name for name, hint in _hints(kind).items() if hint == Matrix or get_origin(hint) is list]
