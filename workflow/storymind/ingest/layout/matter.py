"""What a publisher puts around a story: notices, title pages, contents, imprints and closing lines."""

import bisect
import itertools
import re

from storymind.core.labels import HEADING
from storymind.ingest.layout.draft import BREAK, Draft, Edit, Mark
from storymind.ingest.layout.headings import NAMED, NUMBERED, Line, is_title, key_of, lines_of

FRONT, BACK = "front matter", "back matter"
GUTENBERG_START = re.compile(
    r"^[^\w\n]*(?:START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*+|END\W*THE SMALL PRINT.*)"
    r"(?:\s*(?:Produced by|E-?text prepared by|This e-?(?:text|book) was)(?:.+\n)+)?",
    re.IGNORECASE | re.MULTILINE,
)
GUTENBERG_END = re.compile(r"^[* ]*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE | re.MULTILINE)
LIST = re.compile(r"(?i)(?:#+ )?(?:(?:table of )?contents|(?:list of )?illustrations)[.:]?")
APPARATUS = (
    r"(?:table of )?contents|(?:list of )?illustrations|(?:foot|end)?notes|transcriber['’]?s? notes?|index"
    r"|about the (?:author|publisher)|acknowledge?ments|also by .*|colophon|imprint|(?:un)?copyright"
    r"|dedication"
    r"|dramatis person(?:ae|æ)|(?:cast of |the )?(?:characters|persons)(?: (?:of|in) the play| represented)?"
    r"|bibliography|glossary|.*project gutenberg.*license"
)
APPARATUS_TITLE = re.compile(rf"(?i)(?:{APPARATUS})[.:]?")
APPARATUS_LINE = re.compile(rf"(?m)(?:(?<=\n\n)|\A)[^\S\n]*(?=[A-Z])(?i:{APPARATUS})[.:]?[^\S\n]*$")
IMPRINT = re.compile(
    r"(?i)copyright|©|all rights reserved|\bISBN\b|first (?:published|edition|printed)|published (?:by|in)"
    r"|printed (?:by|in|for)|project gutenberg|^(?:title|author|release date|language):|^the text is "
    r"|(?:illustrated|translated|edited|transcribed|produced) by|^by [\w .]+$|^this is a work of fiction"
)
DEDICATION = re.compile(r"(?:To|TO|For|FOR) (?:my |MY )?[^\n]{2,60}")
THE_END = re.compile(
    r"(?m)(?<=\n)[^\S\n]*\[?(?:THE END|The End|FINIS|Finis|END|CURTAIN|(?i:END OF (?:THE )?(?:\w+ )?"
    r"(?:VOL|BOOK|PART)"
    r"\w*\.?(?: \w+)?))\.?\]?[^\S\n]*(?=\n[^\S\n]*\n|\s*\Z)"
)
SENTENCE = re.compile(r"[a-z]{2}[.!?…]|[a-z]{2,}(?:[,;]?\s[a-z]+){5}")
# In characters: the most that is taken for a dedication, and for any apparatus that only its title shows.
MAX_DEDICATION, MAX_APPARATUS, APPARATUS_SHARE = 5000, 1000, 0.15
MAX_CONTENTS_LINES = 600


def remove_notices(draft: Draft) -> None:
    start = GUTENBERG_START.search(draft.text, 0, 50_000)
    end = GUTENBERG_END.search(draft.text, max(start.end() if start else 0, len(draft.text) - 50_000))
    edits = [Edit(0, start.end(), FRONT)] if start else []
    draft.edit(edits + ([Edit(end.start(), len(draft.text), BACK)] if end else []))


def remove_contents(draft: Draft) -> set[str]:
    """Gives the titles that it listed."""
    lines, listed, edits = lines_of(draft.text[:100_000]), set(), []
    for place in (place for place, line in enumerate(lines) if LIST.fullmatch(line.text)):
        if entries := _entries(lines[place + 1 : place + MAX_CONTENTS_LINES]):
            edits.append(Edit(lines[place].start, entries[-1].end, "contents"))
            keys = [key_of(entry.text) for entry in entries if "contents" in lines[place].text.lower()]
            listed |= {*keys, *(key.partition(" ")[2] for key in keys if re.match(r"[\divxl]+ ", key))}
    draft.edit(edits)
    return listed - {""}


def _entries(lines: list[Line]) -> list[Line]:
    """They end where the first of them comes again, or else at the heading before the first prose."""
    firsts = [f"{key_of(line.text)} " for line in lines[:2]]
    for count, line in enumerate(lines):
        key = key_of(line.text)
        if LIST.fullmatch(line.text) or (key and any(one.startswith(f"{key} ") for one in firsts[:count])):
            return lines[:count]
        is_numbered = NAMED.match(line.text) or NUMBERED.match(line.text) or line.text[-1].isdigit()
        is_entry = is_title(line.text.rstrip(".")) or (is_numbered and not line.text.startswith("I "))
        if (
            not is_entry
            and (line.above > 1 or not count or len(line.text) > 110)
            and SENTENCE.search(line.text)
        ):
            apart = [place for place in range(max(count - 4, 1), count) if lines[place].above > 1]
            # A heading has more space above it than an entry has, or says that it is one.
            headings = [
                place for place in apart if lines[place].above > 2 or NAMED.fullmatch(lines[place].text)
            ]
            return lines[: max(reversed(headings), key=lambda place: lines[place].above, default=count)]
    return []


def remove_apparatus(draft: Draft) -> None:
    """Sections that their titles show to be no story, such as "About the author"."""
    starts = [at for at, _ in draft.marks("chapter")] + [len(draft.text)]
    titled = [at for at, mark in draft.marks("chapter") if APPARATUS_TITLE.fullmatch(mark.name)]
    most = max(MAX_APPARATUS * (len(starts) > 2), APPARATUS_SHARE * len(draft.text))
    edits = []
    for at in (*titled, *(line.start() for line in APPARATUS_LINE.finditer(draft.text))):
        if (end := next((start for start in starts if start > at), at)) - at < most:
            edits.append(Edit(at, end, FRONT if 2 * at < len(draft.text) else BACK, BREAK))
    draft.edit(edits)


def remove_title_pages(draft: Draft) -> None:
    """Up to the last heading before the first prose, and after each "The End" up to the next prose."""
    starts, edits = [at for at, _ in draft.marks("chapter")], []
    blocks = list(itertools.islice(draft.blocks(), 200))
    dedication = next((one for one in blocks[:12] if DEDICATION.fullmatch(one[0]) and is_title(one[0])), None)
    if dedication and len(starts) > 2 and 0 < starts[0] - dedication.start() < MAX_DEDICATION:
        edits.append(Edit(dedication.start(), starts[0], FRONT))
        blocks = [one for one in blocks if not dedication.start() <= one.start() < starts[0]]
    first = next((place for place, block in enumerate(blocks) if _is_prose(block[0])), None)
    if first is not None:
        opening = max((at for at in starts if at <= blocks[first].start()), default=0)
        edits += [Edit(*block.span(), FRONT) for block in blocks[:first] if block.end() <= opening]
        # A story with no heading may still have a title, and an author below it.
        if first and not opening and is_title(blocks[0][0]) and len(draft.text) > 300:
            draft.mark(blocks[0].end(), Mark("chapter", blocks[0][0]))
            edits += [Edit(*blocks[0].span(), HEADING)]
            edits += [Edit(*block.span(), FRONT) for block in blocks[1:first] if IMPRINT.search(block[0])]
    ends = list(THE_END.finditer(draft.text))
    stops = sorted([*starts, *(end.start() for end in ends), len(draft.text)])
    for end in ends:
        until = stops[bisect.bisect_left(stops, end.end())]
        after = itertools.takewhile(lambda block: not _is_prose(block[0]), draft.blocks(end.end(), until))
        edits.append(Edit(end.start(), max((block.end() for block in after), default=end.end()), BACK))
    draft.edit(edits)


def _is_prose(block: str) -> bool:
    is_imprint = len(block) < 600 and IMPRINT.search(block)
    is_display = " " in block and all(word[0].isupper() for word in re.findall(r"[^\W\d]{3,}", block))
    return bool(SENTENCE.search(block)) and not is_imprint and not is_display
