"""The input's other columns, as an output table carries them."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import pyarrow as pa

from storymind.core.records import Column

# A code such as 007, or one too long for a float, would not survive as a number.
NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(\.\d+)?")
MISSING = {"", "NA", "N/A", "NaN"}
WIDENING = [pa.null(), pa.int64(), pa.float64(), pa.string()]


def column_types(cells: Iterable[Column]) -> dict[str, pa.DataType]:
    """Whole numbers or numbers, for a column that holds nothing else."""
    ranks: dict[str, int] = {}
    for cell in cells:
        number = NUMBER.fullmatch(cell.value)
        rank = 0 if cell.value in MISSING else 3 if not number else 2 if number[1] else 1
        ranks[cell.name] = max(rank, ranks.get(cell.name, 0))
    return {name: WIDENING[rank or -1] for name, rank in ranks.items()}


class Carried:
    """A column that is called like one of the table's `own` gets `input_` in front."""

    def __init__(self, types: Mapping[str, pa.DataType], own: Collection[str]) -> None:
        self._names = {}
        for name in types:
            new = name
            while new in ("story_id", *own) or (new != name and new in types):
                new = f"input_{new}"
            self._names[name] = new
        self.fields = {self._names[name]: kind for name, kind in types.items()}
        self._numbers = {
            name: int if kind == pa.int64() else float for name, kind in types.items() if kind != pa.string()
        }

    def cells(self, columns: Iterable[Column]) -> dict[str, Any]:
        return {self._names[column.name]: self._value(column) for column in columns}

    def _value(self, column: Column) -> Any:
        if column.name not in self._numbers:
            return column.value
        return None if column.value in MISSING else self._numbers[column.name](column.value)
