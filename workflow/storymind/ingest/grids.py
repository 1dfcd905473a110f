"""A table's cells, from any format that users save. Nothing here knows which row is the header."""

import csv
import itertools
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from storymind.core.errors import StorymindError
from storymind.core.storage import open_parquet
from storymind.core.text import read_text
from storymind.ingest.sources import JSON_LINES, SPREADSHEETS
from storymind.ingest.unpacking import check_markup, check_unpacked

SEPARATORS = ",;\t|"
TOP_ROWS, TOP_CHARACTERS = 60, 200_000

csv.field_size_limit(2**31 - 1)

Rows = list[list[str]]


@dataclass(frozen=True)
class Grid:
    """`is_typed` where the format itself names the columns: the first row is then the header."""

    path: Path
    top: Rows
    rest: Iterator[list[str]]
    is_typed: bool = False
    sheet: str = ""
    is_hidden: bool = False

    @classmethod
    def of(cls, path: Path, rows: Iterable[Iterable[Any]], **more: Any) -> "Grid":
        cells = (list(map(_cell, row)) for row in rows)
        return cls(path, list(itertools.islice(cells, TOP_ROWS)), cells, **more)


def read_grids(path: Path, has_header: Callable[[Rows], bool]) -> list[Grid]:
    """One for each sheet. `has_header` helps to tell the separator."""
    suffix = path.suffix.lower()
    if suffix in SPREADSHEETS:
        return _sheets(path)
    typed = {".parquet": _parquet_rows, ".json": _array_rows} | dict.fromkeys(JSON_LINES, _line_rows)
    if suffix in typed:
        return [Grid.of(path, typed[suffix](path), is_typed=True)]
    return [Grid.of(path, _separated_rows(path, has_header))]


def filled(cells: Iterable[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def _sheets(path: Path) -> list[Grid]:
    try:
        if zipfile.is_zipfile(path):
            check_markup(path)
        book = CalamineWorkbook.from_path(path)
        return [
            Grid.of(
                path,
                book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False),
                sheet=sheet.name,
                is_hidden=sheet.visible != SheetVisibleEnum.Visible,
            )
            for sheet in book.sheets_metadata
        ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise StorymindError(f"{path} is not a readable {path.suffix} file: {error}") from error


def _parquet_rows(path: Path) -> Iterator[Iterable[Any]]:
    try:
        file = open_parquet(path)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_unpacked(path, max((group.total_byte_size for group in groups), default=0))
        yield file.schema_arrow.names
        for batch in file.iter_batches(1000):
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
    except pa.ArrowInvalid as error:
        raise StorymindError(f"{path} is not a readable .parquet file: {error}") from error


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _parsed(text: str) -> Any:
    return json.loads(text, parse_float=str)  # numbers stay as written, as an id such as 1.10 must


def _line_rows(path: Path) -> Iterator[Iterable[Any]]:
    text = read_text(path).rstrip()

    def objects() -> Iterator[dict[str, Any]]:
        for number, line in enumerate(_lines(text), 1):
            try:
                yield {**_parsed(line.strip() or "{}")}
            except (ValueError, TypeError, RecursionError) as error:
                raise StorymindError(f"{path}, line {number}: each line must be one JSON object") from error

    return _object_rows(objects)


def _array_rows(path: Path) -> Iterator[Iterable[Any]]:
    """An array of objects or texts, perhaps within an object; or an object of texts, by id."""
    try:
        value = _parsed(read_text(path))
    except (ValueError, RecursionError) as error:
        raise StorymindError(f"{path} is not valid JSON ({error})") from error
    if isinstance(value, dict):
        if len(arrays := [part for part in value.values() if isinstance(part, list)]) == 1:
            value = arrays[0]
        elif all(isinstance(part, str | None) for part in value.values()) and "text" not in value:
            value = [{"id": key, "text": text} for key, text in value.items()]
    if not isinstance(value, list) or not all(isinstance(item, dict | str | None) for item in value):
        raise StorymindError(f"{path} must hold an array with an object or a text for each story")
    return _object_rows(lambda: ({"text": item} if isinstance(item, str) else item or {} for item in value))


def _object_rows(objects: Callable[[], Iterable[dict[str, Any]]]) -> Iterator[Iterable[Any]]:
    yield (names := list(dict.fromkeys(name for row in objects() for name in row)))
    yield from (map(row.get, names) for row in objects())


def _separated_rows(path: Path, has_header: Callable[[Rows], bool]) -> Iterator[list[str]]:
    text = read_text(path)
    start = text[:TOP_CHARACTERS]

    def fit(separator: str) -> tuple[bool, bool, int]:
        top = list(itertools.islice(csv.reader(_lines(start), delimiter=separator), TOP_ROWS))
        widths = [len(cells) for cells in top if filled(cells)]
        usual = max(widths, key=lambda width: (widths.count(width), width), default=0)
        # In a column of prose without quotes, a space follows each comma and semicolon.
        is_punctuation = separator in ",;" and not re.search(rf'{separator}(?! [^"])', start)
        is_named = has_header(top)
        parts = usual > 1 and (is_named or not is_punctuation)
        return is_named, parts, widths.count(usual) if parts or usual == 1 else 0

    separator = max(SEPARATORS, key=fit)
    spaced = bool(re.search(rf'{re.escape(separator)} +"', start))
    quoting: Any = csv.QUOTE_NONE if separator == "\t" and _is_unquoted(text) else csv.QUOTE_MINIMAL
    if path.suffix.lower() == ".tsv" and "\t" not in start and not fit(separator)[1] and _is_unquoted(text):
        separator, quoting = "\t", csv.QUOTE_NONE
    reader = csv.reader(
        _lines(text), delimiter=separator, strict=True, skipinitialspace=spaced, quoting=quoting
    )
    try:
        yield from reader
    except csv.Error as error:
        raise StorymindError(
            f"{path}, line {reader.line_num}: a quotation mark is out of place ({error})"
        ) from error


def _is_unquoted(text: str) -> bool:
    """Most programs write tab-separated text without quoting: a row to a line, and each mark as text."""
    tabs = [line.count("\t") for line in _lines(text) if line.strip()]
    if len(set(itertools.dropwhile(lambda count: not count, tabs))) > 1:
        return False
    try:
        rows = sum(bool(filled(row)) for row in csv.reader(_lines(text), delimiter="\t", strict=True))
    except csv.Error:
        return True
    return any(tabs) and rows < len(tabs)


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list) and all(isinstance(part, str | bytes) for part in value):
        return " ".join(map(_cell, value))
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
