"""Which sheet of a workbook holds the data."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress

from storymind.core.errors import StorymindError, suggest
from storymind.ingest.cells import PROSE_WORDS, column_key
from storymind.ingest.grids import Grid, filled
from storymind.ingest.header import find_header, has_known_header

ABOUT_THE_DATA = re.compile(
    r".*(?:codebook|dictionary|readme|variable|instruction|legend|metadata).*|notes?|about|info|key|cover"
)


def data_sheet(grids: list[Grid], given: Collection[str], wanted: str | None) -> Grid:
    path = grids[0].path
    if wanted and grids[0].sheet:
        named = {grid.sheet.casefold(): grid for grid in grids}
        if wanted.casefold() not in named:
            raise StorymindError(
                f"{path} has no sheet '{wanted}'; {suggest(wanted, (g.sheet for g in grids))}"
            )
        return named[wanted.casefold()]
    keys = set(map(column_key, given))
    preferences: list[Callable[[Grid], bool]] = [
        lambda grid: any(map(filled, grid.top)),
        lambda grid: not grid.is_hidden,
        lambda grid: not any(_describes(grid, other) for other in grids if other is not grid),
        lambda grid: not ABOUT_THE_DATA.fullmatch(column_key(grid.sheet)),
        lambda grid: not keys.isdisjoint(_keys(grid)),
        lambda grid: has_known_header(grid.top, given) or _has_prose(grid),
    ]
    left = grids
    for prefers in preferences if len(grids) > 1 else ():
        left = list(filter(prefers, left)) or left
    if len(left) > 1 and preferences[0](left[0]):
        raise StorymindError(
            f"{path} has several sheets that may hold stories ({', '.join(grid.sheet for grid in left)}); "
            "name one with --sheet or the setting ingest.sheet"
        )
    return left[0]


def _keys(grid: Grid) -> set[str]:
    with suppress(StorymindError):
        return set(map(column_key, filled(find_header(grid, (), is_required=True).names)))
    return set()


def _describes(codebook: Grid, data: Grid) -> bool:
    """A codebook lists the data's columns, one below the other."""
    names = _keys(data)
    columns = ({column_key(row[place]) for row in codebook.top if place < len(row)} for place in (0, 1))
    return any(len(column & names) >= max(2, min(len(names), len(column)) / 2) for column in columns)


def _has_prose(grid: Grid) -> bool:
    return sum(any(len(cell.split()) >= PROSE_WORDS for cell in row) for row in grid.top) > 1
