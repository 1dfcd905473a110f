"""A table as rows of named cells."""

import contextlib
import itertools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from storymind.core.errors import StorymindError, suggest
from storymind.core.labels import normal
from storymind.core.records import TableReading
from storymind.core.text import read_text, tidy
from storymind.ingest.cells import column_key
from storymind.ingest.grids import Grid, filled, read_grids
from storymind.ingest.header import HEADER_WITHIN, find_header, has_known_header
from storymind.ingest.sheets import data_sheet

# The apostrophe that keeps a spreadsheet from running a cell of our own CSV output as a formula.
FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")
TRUE = {"true", "t", "yes", "y", "1", "1.0", "x", "wahr", "vrai"}
FALSE = {"false", "f", "no", "n", "0", "0.0", "falsch", "faux"}


@dataclass(frozen=True)
class Row:
    """`number` counts from the top of the file, and `position` from below the header."""

    table: "Table"
    number: int
    position: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(self.table.find(column), "").strip()

    @property
    def where(self) -> str:
        return f"{self.table.path}, row {self.number}"

    @property
    def is_blank(self) -> bool:
        return not self.cells

    def fault(self, message: str) -> StorymindError:
        return StorymindError(f"{self.where}: {message}")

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

    def whole_number(self, column: str, least: int = 1) -> int:
        """Also as a spreadsheet may write it: 3.0, 3,00 or 3E+00. But 1,000 may be one or a thousand."""
        with contextlib.suppress(ValueError):
            if (
                value := float(re.sub(r",(?=0{1,2}$)", ".", self.required(column)))
            ).is_integer() and least <= value < 1e9:
                return int(value)
        raise self.fault(f"'{column}' is '{self[column]}', but must be a whole number from {least}")


class Table:
    """`rows` can be gone through once, and include the blank ones. `reading` grows as they are."""

    def __init__(self, grid: Grid, given: Collection[str] = (), needs_header: bool = False) -> None:
        self.path = grid.path
        self.header = find_header(grid, given, needs_header)
        self.names = [name for name in self.header.names if name]
        self.reading = TableReading(grid.sheet, [place + 1 for place in self.header.rows])
        self.rows = self._rows(grid)
        self._found = {name: name for name in self.names}

    def find(self, column: str) -> str:
        """The name of the column that `column` means, or nothing. The closest spelling wins."""
        if column not in self._found:
            self._found[column] = self._search(column)
        return self._found[column]

    def name(self, column: str) -> str:
        if not self.find(column):
            raise StorymindError(f"{self.path} has no column '{column}'; {suggest(column, self.names)}")
        return self.find(column)

    def has(self, *columns: str) -> bool:
        return all(map(self.find, columns))

    def _search(self, column: str) -> str:
        spellings: list[tuple[Callable[[str], str], str]] = [
            (lambda name: name.casefold(), " ".join(column.split()).casefold()),
            (column_key, column_key(column)),
            (lambda name: column_key(re.sub(r" \(\d+\)$", "", name)), column_key(column)),
            (lambda name: column_key(self.header.questions.get(name, "")), column_key(column)),
        ]
        for spelling, wanted in spellings:
            if len(names := [name for name in self.names if wanted and spelling(name) == wanted]) > 1:
                listed = " and ".join(f"'{name}'" for name in names)
                raise StorymindError(f"{self.path} has more than one column called '{column}': {listed}")
            if names:
                return names[0]
        return ""

    def _rows(self, grid: Grid) -> Iterator[Row]:
        places, names = self.header.rows, self.header.names
        # Files that were joined repeat their header. In a single column, it may be somebody's answer.
        headers = [filled(grid.top[place]) for place in places if len(self.names) > 1]
        blanks: list[Row] = []
        above = max(places, default=-1) + 1
        for position, cells in enumerate(itertools.chain(grid.top[above:], grid.rest), 1):
            row = Row(self, above + position, position, {})
            if texts := filled(cells):
                if texts in headers:
                    self.reading.rows_left_out.append(row.number)
                    continue
                if filled(cells[len(names) :]):
                    raise row.fault(
                        "it has more cells than the header; put quotes around text with separators"
                    )
                row.cells.update(
                    (name, FORMULA_GUARD.sub("", tidy(cell)))
                    for name, cell in zip(names, cells, strict=False)
                    if name
                )
            blanks.append(row)
            # Spreadsheets and editors leave blank rows at the end. A line of "" was written on purpose.
            if texts or grid.is_typed or (cells == [""] and not grid.sheet):
                self.reading.rows += len(blanks)
                yield from blanks
                blanks.clear()


def read_table(
    path: Path, given: Collection[str] = (), sheet: str | None = None, needs_header: bool = False
) -> Table:
    """`given` are columns that it is known to have."""
    grids = read_grids(path, lambda top: has_known_header(top, given))
    return Table(data_sheet(grids, given, sheet), given, needs_header)


def is_tabbed_table(path: Path, given: Collection[str]) -> bool:
    """Whether a .txt file is a spreadsheet that was saved as text."""
    top = [line.split("\t") for line in read_text(path).split("\n", HEADER_WITHIN)[:HEADER_WITHIN]]
    return has_known_header([cells for cells in top if len(filled(cells)) > 1], given)
