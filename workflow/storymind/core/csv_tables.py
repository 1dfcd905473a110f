"""Writes an output table as Parquet and as CSV, a few thousand rows at a time."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from storymind.core.storage import ROWS_PER_GROUP, stamped

# A negative number is no formula, and must stay a number for R and pandas.
FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)'*[=+\-@\t\r]")


def spreadsheet_safe(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula. Our reader takes it off again."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


@contextmanager
def csv_writer(path: Path, header: list[str]) -> Iterator[Callable[[Iterable[Iterable[Any]]], None]]:
    """Yields a function that adds rows to a new file. Without the byte order mark, Excel misreads accents."""
    with path.open("x", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(spreadsheet_safe, header))
        yield lambda rows: writer.writerows(map(spreadsheet_safe, row) for row in rows)


@contextmanager
def table_writer(stem: Path, schema: pa.Schema) -> Iterator[Callable[[list[dict[str, Any]]], None]]:
    with (
        csv_writer(stem.with_suffix(".csv"), names := schema.names) as add_text,
        pq.ParquetWriter(stem.with_suffix(".parquet"), stamped(schema)) as parquet,
    ):
        pending: list[dict[str, Any]] = []

        def flush() -> None:
            parquet.write_table(pa.Table.from_pylist(pending, schema))
            add_text(map(row.get, names) for row in pending)
            pending.clear()

        def add(rows: list[dict[str, Any]]) -> None:
            pending.extend(rows)
            if len(pending) >= ROWS_PER_GROUP:
                flush()

        yield add
        flush()


def write_both(stem: Path, table: pa.Table) -> None:
    with table_writer(stem, table.schema) as add:
        add(table.to_pylist())
