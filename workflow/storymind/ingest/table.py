"""A table as users save it: any common separator, a title above the header, empty rows."""

import contextlib
import csv
import itertools
import json
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from storymind.errors import StorymindError, suggest
from storymind.ingest.packed import check_markup, check_unpacked
from storymind.ingest.sources import JSON_LINES, SPREADSHEETS
from storymind.ingest.text import read_text, tidy
from storymind.labels import normal
from storymind.storage import open_parquet

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30
# The apostrophe that keeps a spreadsheet from running a cell of our own CSV output as a formula.
FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")
TRUE = {"true", "t", "yes", "y", "1", "1.0", "x", "wahr", "vrai"}
FALSE = {"false", "f", "no", "n", "0", "0.0", "falsch", "faux"}

csv.field_size_limit(2**31 - 1)

IsHeader = Callable[[set[str]], bool]


def column_key(name: str) -> str:
    """Columns are matched without regard to case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True)
class Row:
    path: Path
    number: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column_key(column), "").strip()

    def fault(self, message: str) -> StorymindError:
        return StorymindError(f"{self.path}, row {self.number}: {message}")

    def required(self, column: str) -> str:
        if not self[column]:
            raise self.fault(f"'{column}' is empty")
        return self[column]

    def flag(self, column: str) -> bool:
        value = normal(self.required(column))
        if value not in TRUE | FALSE:
            raise self.fault(f"'{column}' is '{self[column]}', but must be true or false")
        return value in TRUE

    def name(self, column: str) -> str:
        """An id or a name, whose accents must compare equal however they were typed."""
        return unicodedata.normalize("NFC", self.required(column))

    def whole_number(self, column: str) -> int:
        """Also as a spreadsheet may write it: 3.0, 3,00 or 3E+00. But 1,000 may be one or a thousand."""
        with contextlib.suppress(ValueError):
            if (
                value := float(re.sub(r",(?=0{1,2}$)", ".", self.required(column)))
            ).is_integer() and 0 < value < 1e9:
                return int(value)
        raise self.fault(f"'{column}' is '{self[column]}', but must be a whole number from 1")


@dataclass(frozen=True)
class Table:
    path: Path
    names: dict[str, str]  # each column's key, and its name as written
    rows: Iterator[Row]

    def key(self, column: str) -> str:
        if not self.has(column):
            raise StorymindError(
                f"{self.path} has no column '{column}'; {suggest(column, self.names.values())}"
            )
        return column_key(column)

    def has(self, *columns: str) -> bool:
        return all(column_key(column) in self.names for column in columns)


def read_table(path: Path, is_header: IsHeader) -> Table:
    """The header is the first row that `is_header` knows by its column keys, or else the first full one."""
    typed = path.suffix.lower() in {*JSON_LINES, ".parquet"}
    return table_of(path, _raw_rows(path, is_header), None if typed else is_header)


def table_of(path: Path, raw_rows: Iterable[Iterable[Any]], is_header: IsHeader | None) -> Table:
    """With no `is_header`, the first row is the header."""
    lines = enumerate((list(map(_cell, row)) for row in raw_rows), 1)
    top = list(itertools.islice(lines, HEADER_WITHIN if is_header else 1))
    position = _find_header([cells for _, cells in top], is_header or bool)
    if position is None:
        raise StorymindError(f"{path} is empty")
    header = [cell.strip() for cell in top[position][1]]
    keys = [column_key(name) or name or f"column{place}" for place, name in enumerate(header, 1)]
    if repeated := [name for name, key in zip(header, keys, strict=True) if keys.count(key) > 1]:
        raise StorymindError(f"{path} has more than one column called '{repeated[0]}'")

    def rows() -> Iterator[Row]:
        for number, cells in itertools.chain(top[position + 1 :], lines):
            if [cell.strip() for cell in cells] == header or not _filled(cells):
                continue
            text = (FORMULA_GUARD.sub("", tidy(cell)) for cell in cells)
            row = Row(path, number, dict(zip(keys, text, strict=False)))
            if _filled(cells[len(header) :]):
                raise row.fault("it has more cells than the header; put quotes around text with separators")
            yield row

    return Table(path, {key: name for key, name in zip(keys, header, strict=True) if name}, rows())


def is_tabbed_table(path: Path, is_header: IsHeader) -> bool:
    """Whether a .txt file is a spreadsheet that was saved as text."""
    top = [line.split("\t") for line in read_text(path).split("\n", HEADER_WITHIN)[:HEADER_WITHIN]]
    return any(_filled(cells) > 1 and is_header(set(map(column_key, cells))) for cells in top)


def _filled(cells: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _find_header(top: list[list[str]], is_header: IsHeader) -> int | None:
    widest = max(map(_filled, top), default=0)
    full = [place for place, cells in enumerate(top) if widest and _filled(cells) >= min(widest, 2)]
    known = [place for place, cells in enumerate(top) if is_header(set(map(column_key, cells)))]
    return next(iter([place for place in known if place in full] + known + full), None)


def _raw_rows(path: Path, is_header: IsHeader) -> Iterator[Iterable[Any]]:
    suffix = path.suffix.lower()
    try:
        if suffix in SPREADSHEETS:
            if zipfile.is_zipfile(path):
                check_markup(path)
            yield from _only_sheet(path, is_header)
        elif suffix in JSON_LINES:
            yield from _json_rows(path)
        elif suffix == ".parquet":
            file = open_parquet(path)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_unpacked(path, max((group.total_byte_size for group in groups), default=0))
            yield file.schema_arrow.names
            for batch in file.iter_batches(1000):
                yield from (row.values() for row in batch.to_pylist())
        else:
            yield from _separated_rows(path, is_header)
    except (CalamineError, pa.ArrowInvalid, zipfile.BadZipFile) as error:
        raise StorymindError(f"{path} is not a readable {suffix} file: {error}") from error


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _json_rows(path: Path) -> Iterator[Iterable[Any]]:
    text = read_text(path)

    def objects() -> Iterator[dict[str, Any]]:
        for number, line in enumerate(_lines(text), 1):
            try:
                # Numbers stay as written, as an id such as 1.10 must.
                yield {**json.loads(line.strip() or "{}", parse_float=str)}
            except (ValueError, TypeError, RecursionError) as error:
                raise StorymindError(f"{path}, line {number}: each line must be one JSON object") from error

    yield (names := list(dict.fromkeys(name for row in objects() for name in row)))
    yield from (map(row.get, names) for row in objects())


def _only_sheet(path: Path, is_header: IsHeader) -> list[list[Any]]:
    book = CalamineWorkbook.from_path(path)
    sheets = {
        name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names
    }
    filled = [name for name, rows in sheets.items() if rows]
    known = [
        name
        for name in filled
        if any(is_header({column_key(str(cell)) for cell in row}) for row in sheets[name][:HEADER_WITHIN])
    ]
    if len(names := known or filled) > 1:
        raise StorymindError(
            f"{path} has several sheets that may hold stories ({', '.join(names)}); keep one"
        )
    return sheets[names[0]] if names else []


def _separated_rows(path: Path, is_header: IsHeader) -> Iterator[list[str]]:
    text = read_text(path)

    def fit(separator: str) -> tuple[bool, bool, int]:
        top = list(itertools.islice(csv.reader(_lines(text[:200_000]), delimiter=separator), HEADER_WITHIN))
        position = _find_header(top, is_header)
        if position is None:
            return False, False, 0
        header = top[position]
        widths = Counter(len(cells) for cells in top[position:] if cells)
        return is_header(set(map(column_key, header))), len(header) > 1, widths[len(header)]

    separator = max(SEPARATORS, key=fit)
    spaced = bool(re.search(rf'{re.escape(separator)} +"', text[:200_000]))
    reader = csv.reader(_lines(text), delimiter=separator, strict=True, skipinitialspace=spaced)
    try:
        yield from reader
    except csv.Error as error:
        raise StorymindError(
            f"{path}, line {reader.line_num}: a quotation mark is out of place ({error})"
        ) from error


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return " ".join(value)
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
