"""A text that is being made readable, and remembers where each of its characters came from."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from storymind.core.records import Omission, Shift

BREAK = "\n\n"
BLOCK = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*+")
ENDS_SENTENCE = re.compile(r"[.!?…:—][\"”’'»)\]_]*\s*\Z|[\"”»]\s*\Z")


class Edit(NamedTuple):
    """With a `kind`, any words that it removes are listed as left out."""

    start: int
    end: int
    kind: str = ""
    new: str = ""


class Mark(NamedTuple):
    """Where a chapter starts, or a voice. After a `direction`, a `resumption` returns to the one before."""

    kind: Literal["chapter", "turn", "letter", "narration", "direction", "resumption"]
    name: str = ""
    addressee: str = ""


class Draft:
    def __init__(self, text: str) -> None:
        self.original = self.text = text
        self._starts = np.arange(len(text) + 1, dtype=np.int32)
        self._ends = self._starts + 1
        self._omissions: list[Omission] = []
        self._marks: list[tuple[int, Mark]] = []

    def mark(self, at: int, mark: Mark) -> None:
        self._marks.append((int(self._starts[at]), mark))

    def marks(self, *kinds: str) -> list[tuple[int, Mark]]:
        """In order, at their places in the text as it now is."""
        chosen = sorted(
            (one for one in self._marks if one[1].kind in kinds or not kinds), key=lambda one: one[0]
        )
        places = np.searchsorted(self._starts, np.array([at for at, _ in chosen], np.int32)).tolist()
        return [(place, mark) for place, (_, mark) in zip(places, chosen, strict=True)]

    def edit(self, edits: Iterable[Edit]) -> None:
        """All are placed in the text as it is now. Where two overlap, the later keeps only its rest."""
        texts, starts, ends, done = [], [], [], 0
        for start, end, kind, new in sorted(edits):
            if (start := max(start, done)) >= end:
                continue
            if kind and any(map(str.isalnum, removed := self.text[start:end])):
                first, last = end - len(removed.lstrip()), start + len(removed.rstrip())
                span = int(self._starts[first]), int(self._ends[last - 1])
                self._omissions.append(Omission(*span, kind, self.original[slice(*span)]))
            texts += [self.text[done:start], new]
            starts += [self._starts[done:start], np.full(len(new), self._starts[start])]
            ends += [self._ends[done:start], np.full(len(new), self._ends[end - 1])]
            done = end
        if texts:
            self.text = "".join([*texts, self.text[done:]])
            self._starts = np.concatenate([*starts, self._starts[done:]])
            self._ends = np.concatenate([*ends, self._ends[done:]])

    def sub(self, pattern: re.Pattern[str], kind: str = "", new: str | Callable[[str], str] = "") -> None:
        found = pattern.finditer(self.text)
        self.edit(Edit(*one.span(), kind, new if isinstance(new, str) else new(one[0])) for one in found)

    def cut(self, start: int, end: int, kind: str) -> Edit:
        """Takes something out with the space around it. A sentence that it interrupts is joined again."""
        text = self.text
        while start and text[start - 1].isspace():
            start -= 1
        while end < len(text) and text[end].isspace():
            end += 1
        before, after, gap = text[max(start - 6, 0) : start], text[end : end + 1], text[start:end]
        edges = gap[: len(gap) - len(gap.lstrip())], gap[len(gap.rstrip()) :]
        if before and after.islower() and not ENDS_SENTENCE.search(before):
            return Edit(start, end, kind, "\n" if "\n" in "".join(edges) else " " * any(edges))
        widest = max(edges, key=lambda edge: (edge.count("\n"), len(edge)))
        return Edit(start, end, kind, BREAK[: widest.count("\n")] or " " * bool(edges[1]))

    def leave_out(self, pattern: re.Pattern[str], kind: str) -> None:
        self.edit(self.cut(*found.span(), kind) for found in pattern.finditer(self.text))

    def blocks(self, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
        return BLOCK.finditer(self.text, start, len(self.text) if end is None else end)

    def omissions(self) -> list[Omission]:
        """Without those that a larger one holds."""
        kept: list[Omission] = []
        for one in sorted(self._omissions, key=lambda one: (one.start, -one.end)):
            if not kept or one.end > kept[-1].end:
                kept.append(one)
        return kept

    def shifts(self) -> list[Shift]:
        starts, widths = self._starts[:-1], (self._ends - self._starts)[:-1]
        changes = (np.diff(starts, prepend=-1) != 1) | (np.diff(widths, prepend=1) != 0)
        return [Shift(int(at), int(starts[at]), int(widths[at])) for at in np.flatnonzero(changes)]
