"""Writes an output table as Parquet and as CSV, a few thousand rows at a time."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from storymind.storage import ROWS_PER_GROUP, stamped

# A negative number is no formula, and must stay a number for R and pandas.
FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)'*[=+\-@\t\r]")


def spreadsheet_safe(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula. Our reader takes it off again."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


@contextmanager
def table_writer(
    stem: Path, schema: pa.Schema, provenance: Mapping[str, str]
) -> Iterator[Callable[[list[dict[str, Any]]], None]]:
    """Yields a function that adds rows."""
    # Without the byte order mark, Excel misreads accents.
    with (
        stem.with_suffix(".csv").open("w", encoding="utf-8-sig", newline="") as file,
        pq.ParquetWriter(stem.with_suffix(".parquet"), stamped(schema, provenance)) as parquet,
    ):
        text = csv.writer(file)
        text.writerow(map(spreadsheet_safe, schema.names))
        pending: list[dict[str, Any]] = []
        names = schema.names

        def flush() -> None:
            parquet.write_table(pa.Table.from_pylist(pending, schema))
            text.writerows([spreadsheet_safe(row.get(name)) for name in names] for row in pending)
            pending.clear()

        def add(rows: list[dict[str, Any]]) -> None:
            pending.extend(rows)
            if len(pending) >= ROWS_PER_GROUP:
                flush()

        yield add
        flush()


def write_both(stem: Path, table: pa.Table, provenance: Mapping[str, str]) -> None:
    with table_writer(stem, table.schema, provenance) as add:
        add(table.to_pylist())
