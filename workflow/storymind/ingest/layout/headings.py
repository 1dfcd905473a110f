"""The headings of plain text. Each chapter starts after one."""

import itertools
import re
from typing import NamedTuple

from storymind.core.labels import HEADING
from storymind.ingest.layout.draft import BREAK, ENDS_SENTENCE, Draft, Edit, Mark

ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
TENS = "(?:twenty|thirty|forty|fifty|sixty)"
NUMBER = (
    rf"(?:\d+|{ROMAN}|(?:the )?(?:{TENS}[- ]?)?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    rf"|twelve|\w+teen|first|second|third|\w+th|last)|{TENS})"
)
TITLE = r"(?:[.:]?|(?:[.:]| ?[-–—]+)\s*(?P<title>[^a-z\n].{0,150})| +(?P<plain>[^a-z\n].{0,100}))"
NAMED = re.compile(
    rf"(?=[A-Z])(?:(?i:(?P<word>chapter|book|part|volume|act|letter|stave|canto) (?P<number>{NUMBER}))\b"
    rf"|(?i:(?:the )?(?:prologue|epilogue|preface|foreword|introduction|afterword|conclusion))(?! \w)){TITLE}"
)
NUMBERED = re.compile(rf"(?P<number>\d{{1,3}}|(?-i:(?=[A-Z]))(?i:{ROMAN}))\b{TITLE}")
HASHED = re.compile(r"#{1,6} +(.{1,200})")
PART = re.compile(rf"(?i)(?:book|part|volume) {NUMBER}\b")
SMALL_WORDS = {"with", "from", "into", "upon", "that", "over"}
FEWEST_GUESSED, TITLE_LINES = 3, 4


class Line(NamedTuple):
    """`above` and `below` count the line ends beside it, so 2 is a blank line."""

    start: int
    end: int
    text: str
    above: int
    below: int


def lines_of(text: str) -> list[Line]:
    found = list(re.finditer(r"\S(?:.*\S)?", text))
    gaps = [3, *(text.count("\n", a.end(), b.start()) for a, b in itertools.pairwise(found)), 3]
    return [Line(*one.span(), one[0], gaps[place], gaps[place + 1]) for place, one in enumerate(found)]


def key_of(title: str) -> str:
    """Without case, punctuation or a page number."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?:\.{2,}|\s{2,}|\t)\s*\d+$", "", title).casefold()))


def is_title(text: str) -> bool:
    words = [
        word for word in re.findall(r"[^\W\d][\w'’]*", text) if len(word) > 3 and word not in SMALL_WORDS
    ]
    if (
        len(text) > 100
        or not re.search(r"[^\W\d]", text)
        or text[0].islower()
        or text.split()[-1][0].islower()
    ):
        return False
    return text.isupper() or (
        all(word[0].isupper() for word in words) and not re.search(r"[.,;:!?…][\"”’']?$", text)
    )


def _value(number: str | None) -> int | None:
    if number and re.fullmatch(rf"(?i){ROMAN}", number):
        digits = [{"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}[letter] for letter in number.lower()]
        return sum(-a if a < b else a for a, b in itertools.pairwise([*digits, 0]))
    words = ["one first", "two second", "three third", "four fourth", "five fifth", "six sixth"]
    spelt = (
        place for place, forms in enumerate(words, 1) if (number or "?").lower().split()[-1] in forms.split()
    )
    return int(number) if number and number.isdecimal() else next(spelt, None)


def _heading_at(lines: list[Line], place: int) -> re.Match[str] | None:
    line, following = lines[place], lines[place + 1].text if place + 1 < len(lines) else ""
    found = HASHED.fullmatch(line.text) or NAMED.fullmatch(line.text) or NUMBERED.fullmatch(line.text)
    if not found or found.re is HASHED:
        return found
    title = found["title"] or found["plain"] or ""
    is_chapter = line.text[:7].lower() == "chapter"
    if (title and not is_title(title.rstrip(".?!")) and not (is_chapter and found["title"])) or (
        following[:1].islower() and line.below < 2
    ):
        return None
    if found.re is NUMBERED:
        stands_alone = line.above > 1 and (line.below > 1 or (not title and is_title(following)))
        return found if stands_alone and not found["plain"] else None
    # A line in the middle of a wrapped paragraph is no heading, however it begins.
    is_clear = (
        line.above > 1 or ENDS_SENTENCE.search(lines[place - 1].text) or is_title(lines[place - 1].text)
    )
    return found if is_clear or (found["word"] and not line.text.endswith(".")) else None


def _title_end(lines: list[Line], place: int, found: re.Match[str]) -> int:
    """The heading's last line: a title may follow it, or go on below it."""
    if found.re is HASHED or lines[place].text[:6].lower() in ("letter", "act i", "act v"):
        return place
    is_bare = not (found["title"] or found["plain"])
    below = lines[place + 1 : place + 1 + TITLE_LINES]
    block = below[: next((count for count, line in enumerate(below, 1) if line.below > 1), 0)]
    if not below or NAMED.fullmatch(below[0].text) or _heading_at(lines, place + 1):
        return place
    if lines[place].below > 1:
        is_speech = below[0].text[0] in "\"“‘'" and below[0].text[-2:-1] in "!?"
        fits = is_bare and not is_speech and all(is_title(line.text) for line in block)
        return place + len(block) * fits
    if block and all(is_title(line.text) for line in block):
        return place + len(block)
    is_phrase = len(below[0].text) < 60 and below[0].text[-1].isalnum() and is_bare
    return place + (
        is_phrase and (len(block) == 1 or (is_title(below[0].text) and not below[-1].text[0].islower()))
    )


def mark_numbered(draft: Draft, is_answer: bool) -> None:
    """In a short answer, "Part 1" and "2." are more likely the writer's own words."""
    lines = lines_of(draft.text)
    found = {place: one for place in range(len(lines)) if (one := _heading_at(lines, place))}
    values = [_value(one.groupdict().get("number")) for one in found.values()]
    for order, (place, value) in enumerate(zip(list(found), values, strict=True)):
        near = values[max(order - 2, 0) : order + 3]
        if found[place].re is NUMBERED and not {(value or 0) - 1, (value or 0) + 1} & set(near):
            del found[place]  # it counts nothing
    is_chapter = {place for place in found if lines[place].text[:7].lower() == "chapter"}
    if is_answer or len(found) < FEWEST_GUESSED:
        found = {
            p: one for p, one in found.items() if p in is_chapter or not (is_answer or one.re is NUMBERED)
        }
    edits, latest, in_sections = [], None, False
    for place, one in found.items():
        value = _value(one.groupdict().get("number"))
        # Among chapters that are called so, a numeral that starts from one numbers a chapter's sections.
        if (
            one.re is NUMBERED
            and len(is_chapter) > 1
            and (in_sections or value != (latest or 0) + 1 or value == 1)
        ):
            in_sections = True
            edits += [Edit(lines[place].start, lines[place].end, HEADING)] * (
                one[0].rstrip(".") == one["number"]
            )
            continue
        latest, in_sections = value, False
        own = lines[place : _title_end(lines, place, one) + 1]
        edits.append(_marked(draft, own))
    draft.edit(edits)


def mark_titles(draft: Draft, listed: set[str]) -> None:
    """Titles without a number: those of the contents, or else several that stand alone above prose."""
    lines = lines_of(draft.text)
    alone = [
        line
        for line, following in itertools.pairwise(lines)
        if line.above > 1
        and line.below > 1
        and line.text[-1] not in ",;:"
        and not following.text[0].islower()
    ]
    titles = [
        line for line in alone if key_of(line.text) in listed and (is_title(line.text) or line.above > 2)
    ]
    starts = [at for at, _ in draft.marks("chapter")]
    # Where only some of a book's tales have chapters, the first of those comes late.
    if len(titles) < 2 and (len(starts) < 2 or starts[0] > len(draft.text) / 20):
        alone = [
            line for line in alone if is_title(line.text) and line.text[0].isalpha() and len(line.text) > 2
        ]
        alone = [line for line in alone if line.text[-1] not in "!?" or line.above > 2]
        tiers = (
            [line for line in alone if line.above > 2 and line.text.isupper()],
            [line for line in alone if line.above > 2],
            [line for line in alone if line.text.isupper() and line.text[-1].isalnum()],
            [line for line in alone if " " in line.text and len(draft.text) > 500 * len(alone)],
        )
        # A speaker's name or a signature comes again.
        trusted = tiers[:1] if starts[1:] else tiers
        distinct = (tier for tier in trusted if 4 * len({line.text for line in tier}) > 3 * len(tier))
        titles = next((tier for tier in distinct if len(tier) >= FEWEST_GUESSED), [])
    draft.edit([_marked(draft, [line]) for line in titles])


def _marked(draft: Draft, lines: list[Line]) -> Edit:
    draft.mark(lines[-1].end, Mark("chapter", " ".join(line.text.lstrip("# ") for line in lines)))
    return Edit(lines[0].start, lines[-1].end, HEADING, BREAK)
