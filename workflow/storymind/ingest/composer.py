"""Puts together the text of a format that has a structure, with what that says of each piece."""

from storymind.core.labels import LABEL
from storymind.core.records import Omission, Story
from storymind.core.text import tidy


class Composer:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._spans: list[Omission] = []
        self._length, self._gap = 0, ""

    def part(self, gap: str = "\n\n") -> None:
        """The next words come after this gap, or after a wider one."""
        self._gap = max(self._gap, gap, key=lambda one: (one.count("\n"), len(one)))

    def line_break(self) -> None:
        self.part("\n\n" if "\n" in self._gap else "\n")

    def add(self, text: str, kind: str = "", is_new: bool = False) -> None:
        """`kind` says what it is, if it is no story. Pieces of one kind in a row are one, unless `is_new`."""
        if text[:1].isspace():
            self.part(" ")
        if words := tidy(" ".join(text.replace("\0", "").split())):
            start = self._length + len(gap := self._gap * bool(self._length))
            if (
                kind
                and self._spans
                and not is_new
                and (self._spans[-1].kind, self._spans[-1].end) == (kind, self._length)
            ):
                self._spans[-1].end = start + len(words)
            elif kind:
                self._spans.append(Omission(start, start + len(words), kind, ""))
            self._pieces += [gap, words]
            self._length, self._gap = start + len(words), " " * text[-1].isspace()

    def turn(self, speaker: str) -> None:
        self.part()
        self.add(f"{speaker}: ", LABEL, is_new=True)

    def story(self, story_id: str) -> Story:
        text = "".join(self._pieces)
        for span in self._spans:
            span.text = text[span.start : span.end]
        return Story(story_id, text, markup="document", omissions=self._spans)
