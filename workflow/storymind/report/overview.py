"""A corpus in totals: overall, by the characters' pronouns, and by each carried column."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from storymind.report.analysis import Analysis

ALL, PRONOUNS = ("", "All stories"), ("pronouns", "Characters' pronouns")
STATUSES = ("fulfilled", "unfulfilled", "unknown")
BLANK = "(blank)"
MAX_VALUES, MAX_GROUPS, RANGES = 2000, 8, 5
# A column of long values is text to read, not something to group by.
MAX_VALUE_LENGTH = 80


class Overview:
    """A tally is the count of stories, of nodes, of each status of a real desire, and of each label."""

    def __init__(self, labels: int) -> None:
        self._tallies: dict[tuple[str, str], dict[str, np.ndarray]] = defaultdict(
            lambda: defaultdict(lambda: np.zeros(2 + len(STATUSES) + labels, int))
        )
        self._ungroupable: set[str] = set()

    def add(self, analysis: Analysis, chosen: np.ndarray) -> None:
        """`chosen` says which labels each node has."""
        graph = analysis.graph
        pronouns = {character.character_id: character.pronouns or "unknown" for character in graph.characters}
        of_nodes = np.array([pronouns[node.character_id] for node in graph.nodes], dtype=str)
        wishes = [
            ([pronouns.get(holder) for holder in desire.holders], verdict.status)
            for desire, verdict in zip(analysis.desires.found, analysis.verdicts.verdicts, strict=True)
            if not desire.hypothetical
        ]

        def tally(only: str | None) -> np.ndarray:
            rows = chosen[of_nodes == only] if only else chosen
            statuses = Counter(status for holders, status in wishes if only in (None, *holders))
            return np.array([1, len(rows), *(statuses[status] for status in STATUSES), *rows.sum(0)])

        self._tallies[ALL][ALL[1]] += (whole := tally(None))
        for value in set(pronouns.values()):
            self._tallies[PRONOUNS][value] += tally(value)
        for column in analysis.story.columns:
            if column.name not in self._ungroupable:
                values = self._tallies["column", column.name]
                values[column.value or BLANK] += whole
                if len(values) > MAX_VALUES or len(column.value) > MAX_VALUE_LENGTH:
                    self._ungroupable.add(column.name)
                    del self._tallies["column", column.name]

    def groupings(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "groups": [[value, tally.tolist()] for value, tally in _grouped(values)]}
            for (kind, name), values in self._tallies.items()
            if len(values) > 1 or not kind
        ]


def _grouped(values: dict[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """Many numbers fall into ranges of about equal size; of many words, the rare ones go together."""
    numbers = {}
    with suppress(ValueError):
        numbers = {value: float(value) for value in values if value != BLANK}
    if len(values) <= MAX_GROUPS:
        order = sorted(values, key=lambda value: (value == BLANK, numbers.get(value, 0), value))
        yield from ((value, values[value]) for value in order)
    elif numbers and all(map(math.isfinite, numbers.values())):
        order = sorted(numbers, key=numbers.__getitem__)
        before = np.cumsum([0, *(values[value][0] for value in order)])
        places = dict(zip(order, before * RANGES // before[-1], strict=False))
        for members in (list(run) for _, run in itertools.groupby(order, places.get)):
            span = " to ".join(dict.fromkeys([members[0], members[-1]]))
            yield span, np.sum([values[member] for member in members], 0)
        yield from ((value, tally) for value, tally in values.items() if value == BLANK)
    else:
        order = sorted(values, key=lambda value: (-values[value][0], value))
        yield from ((value, values[value]) for value in order[: MAX_GROUPS - 1])
        yield "(all others)", np.sum([values[value] for value in order[MAX_GROUPS - 1 :]], 0)
