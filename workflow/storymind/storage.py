"""Records as Parquet: a folder with `stories.parquet` and one flat table for each list in the record."""

import dataclasses
import functools
import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from storymind.errors import StorymindError
from storymind.files import atomic
from storymind.records import Matrix

R = TypeVar("R")

FORMAT_VERSION = 1
ROWS_PER_GROUP = 5_000
ARROW_TYPES = {str: pa.string(), int: pa.int32(), float: pa.float64(), bool: pa.bool_()}


def arrow_type(hint: Any) -> pa.DataType:
    if hint == Matrix:
        return pa.list_(pa.struct([("values", pa.list_(pa.float32()))]))
    if get_origin(hint) is list:
        return pa.list_(arrow_type(get_args(hint)[0]))
    if dataclasses.is_dataclass(hint):
        return pa.struct([(name, arrow_type(part)) for name, part in _hints(hint).items()])
    return ARROW_TYPES[hint]


def stamped(schema: pa.Schema, provenance: Mapping[str, str]) -> pa.Schema:
    return schema.with_metadata({"storymind": json.dumps({"format_version": FORMAT_VERSION, **provenance})})


def open_parquet(path: Path) -> pq.ParquetFile:
    file = pq.ParquetFile(path, page_checksum_verification=True)
    stamp = json.loads((file.schema_arrow.metadata or {}).get(b"storymind", "{}"))
    if stamp.get("format_version", 0) > FORMAT_VERSION:
        raise StorymindError(f"{path} has a newer format than this storymind reads; upgrade storymind")
    return file


def write_table(path: Path, table: pa.Table, provenance: Mapping[str, str]) -> None:
    with atomic(path) as scratch:
        pq.write_table(table.cast(stamped(table.schema, provenance)), scratch, write_page_checksum=True)


def to_table(kind: type[R], records: list[R]) -> pa.Table:
    """One nested row for each record."""
    rows = [_adapter(kind).dump_python(record) for record in records]
    for row, name in itertools.product(rows, _matrices(kind)):
        row[name] = [{"values": values} for values in np.asarray(row[name], dtype=np.float32)]
    return pa.Table.from_pylist(rows, schema=_nested_schema(kind))


def from_table(kind: type[R], table: pa.Table) -> list[R]:
    rows = table.drop_columns(_matrices(kind)).to_pylist()
    for name in _matrices(kind):
        for row, cell in zip(rows, table[name], strict=True):
            row[name] = _matrix(cell.values.field("values"))
    return [_adapter(kind).validate_python(row) for row in rows]


def write_records(folder: Path, kind: type[R], records: Iterable[R], provenance: Mapping[str, str]) -> None:
    with atomic(folder) as scratch, ExitStack() as stack:
        scratch.mkdir()
        writers = {
            name: stack.enter_context(
                pq.ParquetWriter(
                    scratch / f"{name}.parquet", stamped(table.schema, provenance), write_page_checksum=True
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
        stories = open_parquet(folder / "stories.parquet")
        parts = {name: open_parquet(folder / f"{name}.parquet") for name in _lists(kind)}
        for group in range(stories.num_row_groups):
            table = stories.read_row_group(group)
            for name, file in parts.items():
                rows = file.read_row_group(group).drop_columns("story_id").to_struct_array().combine_chunks()
                offsets = np.concatenate([[0], np.cumsum(table[f"n_{name}"])]).astype(np.int32)
                nested = pa.ListArray.from_arrays(offsets, rows)
                table = table.drop_columns(f"n_{name}").append_column(name, nested)
            yield from from_table(kind, table)


def count_records(folders: Iterable[Path | str]) -> int:
    return sum(pq.read_metadata(Path(folder) / "stories.parquet").num_rows for folder in folders)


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
_adapter: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter)
_nested_schema: Callable[[Any], pa.Schema] = functools.cache(lambda kind: pa.schema(arrow_type(kind)))


def _matrices(kind: Any) -> list[str]:
    return [name for name, hint in _hints(kind).items() if hint == Matrix]


def _lists(kind: Any) -> list[str]:
    return [name for name, hint in _hints(kind).items() if hint == Matrix or get_origin(hint) is list]
