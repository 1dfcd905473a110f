"""From places in a story's readable text, which the stages use, to those in its text as read."""

import bisect

from storymind.core.records import Shift


class Offsets:
    def __init__(self, shifts: list[Shift]) -> None:
        self._shifts = [Shift(0, 0, 1), *shifts]
        self._places = [shift.at for shift in self._shifts]

    def start(self, at: int) -> int:
        shift = self._shifts[bisect.bisect_right(self._places, at) - 1]
        return shift.start + at - shift.at

    def end(self, at: int) -> int:
        return self.start(at - 1) + self._shifts[bisect.bisect_right(self._places, at - 1) - 1].width

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.start(start), self.end(end)
