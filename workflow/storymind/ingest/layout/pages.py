"""Page numbers and running heads, in text that was copied or extracted from printed pages."""

import itertools
import re
from collections import Counter

from storymind.ingest.layout.draft import ENDS_SENTENCE, Draft, Edit
from storymind.ingest.layout.headings import NAMED

LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
PAGE_NUMBER = re.compile(
    r"(?i)[-–—\[(]? ?(?:page )?(\d{1,4}|(?-i:[ivxl]{1,6}))(?: ?(?:of|/) ?\d+)? ?[-–—\])]?"
)
# Where no form feed parts the pages: a number alone, or beside a title in capitals.
FOLIO = re.compile(
    r"(?m)^[^\S\n]*(?:[-–\[] ?|Page )?(?:(\d{1,4})(?: of \d+| +[A-Z][^a-z\n]{3,60})?"
    r"|[A-Z][^a-z\d\n]{3,60} (\d{1,4}))"
    r"(?: ?[-–\]])?[^\S\n]*$"
)
EDGE_LINES, INTERRUPTING_SHARE = 2, 0.3


def join_pages(draft: Draft) -> None:
    furniture = _by_form_feeds(draft.text) if "\f" in draft.text else _by_numbers(draft.text)
    draft.edit(Edit(*line, "running head") for line in furniture)
    text = draft.text
    seams = [found.start() for found in re.finditer(r"\f\s*", text)]
    if not seams:  # each piece of furniture stood at one
        removed = itertools.accumulate((end - start for start, end in furniture), initial=0)
        seams = [start - before for (start, _), before in zip(furniture, removed, strict=False)]
    edits = []
    for start, end, _, _ in (draft.cut(seam, seam, "") for seam in seams):
        last, following = (
            text[text.rfind("\n", 0, start) + 1 : start],
            text[end : end + 80].partition("\n")[0],
        )
        is_heading = NAMED.fullmatch(following) or following.isupper() or last.isupper()
        runs_on = not is_heading and not (ENDS_SENTENCE.search(last) and not following[:1].islower())
        edits.append(Edit(start, end, new="\n" if runs_on else "\n\n"))
    draft.edit(edits)


def _key(line: str) -> str:
    return " ".join(re.findall(r"[^\W\d]+", line.casefold())) if not NAMED.fullmatch(line) else line


def _by_form_feeds(text: str) -> list[tuple[int, int]]:
    """A line at a page's edge that is only a number, or that other pages have at theirs."""
    pages = [list(LINE.finditer(text, *page.span())) for page in re.finditer("[^\f]+", text)]
    edges = [(page[:EDGE_LINES], page[: -EDGE_LINES - 1 : -1]) for page in pages]
    counts = Counter(key for ends in edges for key in {_key(line[0]) for line in itertools.chain(*ends)})
    # Numbers on only a few of the pages are those of chapters.
    is_numbered = sum(
        any(PAGE_NUMBER.fullmatch(end[0][0]) for end in ends if end) for ends in edges
    ) * 2 >= len(pages)

    def is_furniture(line: re.Match[str]) -> bool:
        if PAGE_NUMBER.fullmatch(line[0]):
            return is_numbered
        is_speech = ENDS_SENTENCE.search(line[0]) and not line[0].isupper()
        fewest = (
            2 if re.search(r"\A\d+\s|\s\d+\Z", line[0]) else max(min(len(pages) - 1, 3), 2, len(pages) // 40)
        )
        return not is_speech and len(line[0]) < 120 and counts[_key(line[0])] >= fewest

    found = {line.span() for ends in edges for end in ends for line in itertools.takewhile(is_furniture, end)}
    return sorted(found)


def _by_numbers(text: str) -> list[tuple[int, int]]:
    """Numbers that count up are pages, not chapters, if they often fall within a sentence."""
    lines = [line for line in FOLIO.finditer(text) if not NAMED.fullmatch(line[0].strip())]
    numbers = [int(line[1] or line[2]) for line in lines]
    rising = [
        line
        for place, line in enumerate(lines)
        if any(abs(numbers[place] - other) in (1, 2) for other in numbers[max(place - 2, 0) : place + 3])
    ]
    within = sum(text[line.end() : line.end() + 20].lstrip()[:1].islower() for line in rising)
    return [line.span() for line in rising] if within >= max(INTERRUPTING_SHARE * len(rising), 1) else []
