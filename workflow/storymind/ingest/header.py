"""Which rows of a table are its title, its header and its data, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from storymind.core.errors import StorymindError
from storymind.ingest.cells import (
    ID_KEYS,
    TEXT_KEYS,
    column_key,
    is_no_answer,
    is_number,
    is_question,
    is_statement,
)
from storymind.ingest.grids import Grid, Rows, filled

HEADER_WITHIN = 30
# Names that no respondent gives as an answer.
SURE_KEYS = {
    *ID_KEYS,
    *("timestamp", "startdate", "sentence1", "sentencenumber", "desireexpressionsentence", "filename"),
}
COMMON_NAME = re.compile(r"[a-z]+\d*(?:_\w+)+|q\d+|column\d+|diary|entry|essay|comments?|notes?|sentence")
OPEN_ENDED, CLOSED = "Open-Ended Response", "Response"  # as SurveyMonkey marks its questions
# How strongly a cell shows that its row is a header, or is not.
HINT, SIGN, PROOF, CERTAIN = 1, 2, 3, 4


@dataclass(frozen=True)
class Header:
    """`rows` are its places from 0, and are none in a table without one. An unused column has no name.

    `questions` are what a survey asked, by the name of the column.
    """

    rows: list[int]
    names: list[str]
    questions: dict[str, str] = field(default_factory=dict)


def find_header(grid: Grid, given: Collection[str], is_required: bool = False) -> Header:
    """`given` are names that the user said it has. Unless `is_required`, a table may have no header."""
    top = grid.top
    if not any(map(filled, top)):
        raise StorymindError(f"{grid.path} is empty")
    keys = set(map(column_key, given))
    first = 0 if grid.is_typed else _first_row(top, keys)
    has_given = not keys.isdisjoint(map(column_key, top[first]))
    weight = CERTAIN if grid.is_typed or is_required or has_given else _weight(top, first)
    if weight > 0:
        places = [first, *(place for place in range(first + 1, len(top)) if filled(top[place]))]
        return _named(top, places[: 1 + _further_rows([top[place] for place in places])])
    if weight == 0 or any(map(filled, top[:first])):
        raise StorymindError(
            f"{grid.path}: cannot tell whether row {first + 1} ('{filled(top[first])[0][:40]}') is the "
            "header; if it is, name the column of stories with --text-column, and if not, add a header"
        )
    return _named(top, [])


def has_known_header(top: Rows, given: Collection[str]) -> bool:
    keys = set(map(column_key, given))
    return any(_is_known(top, place, keys) for place in range(min(len(top), HEADER_WITHIN)))


def _is_known(top: Rows, place: int, given: set[str]) -> bool:
    keys = {column_key(cell) for cell in top[place] if len(cell) < 1000}
    return bool(keys & given) or (bool(keys & (SURE_KEYS | TEXT_KEYS)) and _weight(top, place) > 0)


def _first_row(top: Rows, given: set[str]) -> int:
    """The first that is no title. A row with a known name counts only if no table has begun above it."""
    counts = [len(filled(cells)) for cells in top]
    width = max(counts)
    start = next(place for place, count in enumerate(counts) if count >= min(width, 2))
    known = [place for place in range(min(len(top), HEADER_WITHIN)) if _is_known(top, place, given)]
    if start in known:
        return start
    if lone := [place for place in known if place < start and _weight(top, start) <= 0]:
        return lone[-1]  # as in ",text" over an index and a text
    for place in (place for place in known if place > start):
        keys = set(map(column_key, top[place]))
        above = [cell for cells in top[:place] for cell in filled(cells)]
        if width > 1:
            is_header = bool(keys & SURE_KEYS) or counts[place] > max(counts[:place])
            is_header &= not any(is_number(cell) or is_statement(cell) for cell in filled(top[place]))
        else:
            is_title = all(" " in cell and not is_statement(cell) for cell in above) or not counts[place - 1]
            is_answer = "content" in keys or any(map(is_question, above)) or len(above) > 4
            is_header = is_title and not is_answer
        if is_header or keys & given:
            return place
        break
    return start


def _weight(top: Rows, place: int) -> int:
    """Above 0 for a header, below for data: the strongest sign of the one, less that of the other."""
    signs = [0]
    for column, cell in enumerate(top[place]):
        if cell := cell.strip():
            signs.append(_sign(cell, filled(row[column] for row in top[place + 1 :] if column < len(row))))
    return max(signs) + min(signs)


def _sign(cell: str, below: list[str]) -> int:
    def mostly(holds: list[bool]) -> bool:
        return sum(holds) > len(holds) / 2

    key, over_numbers = column_key(cell), mostly(list(map(is_number, below)))
    over_prose = mostly([len(other.split()) > 2 for other in below])
    if key in SURE_KEYS:
        return CERTAIN
    if is_number(cell):
        return -SIGN if over_numbers or not over_prose else 0
    if over_numbers and not is_no_answer(cell):
        return PROOF
    if is_statement(cell):
        return -PROOF if over_prose else -SIGN
    if re.search(r"\d", cell) and mostly([re.sub(r"\d", "", o) == re.sub(r"\d", "", cell) for o in below]):
        return -SIGN  # P01 over P02
    if is_question(cell) or key in TEXT_KEYS - {"content"} or COMMON_NAME.fullmatch(cell.casefold()):
        return SIGN
    if key == "content":
        return HINT
    if cell in below or is_no_answer(cell):
        return -HINT
    return HINT if len(cell.split()) <= 3 and all(len(other.split()) > 3 for other in below) else 0


def _further_rows(rows: Rows) -> int:
    """Qualtrics adds the questions and then, in a CSV, its own ids; SurveyMonkey adds each kind of answer."""
    header, second, third = [*rows, [], []][:3]
    for count, cells in ((2, third), (1, second)):
        if any(cell.lstrip().startswith('{"ImportId"') for cell in cells):
            return count
    pairs = [(name, cell.strip()) for name, cell in zip(header, second, strict=False) if cell.strip()]
    repeats = any(
        column_key(name) == column_key(cell) and column_key(name) in SURE_KEYS for name, cell in pairs
    )
    asks = len(pairs) > 1 and all(re.match(r"Q\d", name) and is_question(cell) for name, cell in pairs)
    return int(repeats or asks or _is_survey_monkey(header, second))


def _is_survey_monkey(header: list[str], second: list[str]) -> bool:
    has_collector = "collectorid" in map(column_key, header)
    return OPEN_ENDED in second or (has_collector and bool(filled(second)) and not filled(second[:1]))


def _named(top: Rows, rows: list[int]) -> Header:
    start, stop = (rows[0], rows[-1] + 1) if rows else (0, 0)
    width = max(map(len, top[start:]))
    header, second = (
        [" ".join(cell.split()) for cell in [*cells, *[""] * (width - len(cells))]]
        for cells in [*map(top.__getitem__, rows), [], []][:2]
    )
    width = len(top[start]) if rows else width
    names, asked = header[:width], second[:width]
    if len(rows) > 1 and _is_survey_monkey(header, second):
        question = ""
        for place, kind in enumerate(asked):
            question = names[place] if names[place] and not names[place].startswith("Unnamed: ") else question
            names[place] = header[place] if kind in ("", OPEN_ENDED, CLOSED) else f"{question} - {kind}"
    for place, name in enumerate(names):
        if not name and filled(cells[place] for cells in top[stop:] if place < len(cells)):
            names[place] = f"column {place + 1}"
    names = _distinct(names)
    return Header(rows, names, {name: text for name, text in zip(names, asked, strict=True) if name and text})


def _distinct(names: list[str]) -> list[str]:
    """Google Forms repeats a question's text wherever the form does."""
    totals, distinct = Counter(names), []
    for name in names:
        number = 1
        while (
            name and totals[name] > 1 and (f"{name} ({number})" in totals or f"{name} ({number})" in distinct)
        ):
            number += 1
        distinct.append(f"{name} ({number})" if name and totals[name] > 1 else name)
    return distinct
