"""Letters and diaries, whose "I" is the writer that a heading or a signature names."""

import itertools
import re

from storymind.core.labels import HEADING, LABEL
from storymind.ingest.layout.draft import Draft, Edit, Mark
from storymind.ingest.layout.headings import NUMBER

NAME = r"[^\W\d_a-z][\w'’.-]*(?: +(?:de |van |von )?[^\W\d_a-z][\w'’.-]*){0,4}?"
LETTER = r"(?i:letter)\b(?: [\dIVXLC]+)?\W*"
FROM_TO = re.compile(
    rf"(?P<said>{LETTER})?(?P<from>(?i:from) (?i:the )?)?(?P<writer>{NAME}),? (?i:to) (?i:the |his |her )?"
    rf"(?P<reader>{NAME}|[a-z]+)\.?(?:,.{{0,60}})?"
)
DIARY = re.compile(
    rf"(?i:from )?(?P<writer>{NAME})['’][sS] (?i:diary|journal|narrative|notebook)\b.{{0,20}}"
    rf"|(?i:(?:from )?(?:the )?(?:diary|journal) of) (?P<of>{NAME})\.?"
)
TO = re.compile(rf"(?i:to) (?P<reader>{NAME})(?:,.{{0,40}})?")
GREETING = re.compile(
    r"(?:(?i:my )?(?i:dear|dearest|darling)|Hi|Hello) +(?P<reader>[^\n,:—!]{1,40}?)(?:(?:[,:!]|,?—"
    r"|,?--)\s*\Z|,?—|,--|[,:]\n)"
)
FAREWELL = (
    r"(?i:your|yours|ever|with|love|much love|all my|best|sincerely|affectionately|faithfully"
    r"|believe|i remain|regards)"
)
SIGNATURE = re.compile(
    rf"(?:(?P<farewell>{FAREWELL}\b[^\n]{{0,60}}(?:\n[^\n]{{0,60}})?,)\s+)?(?P<writer>{NAME})\.?\s*"
)
DATE = re.compile(
    r"(?:[^\n]{0,40}, +)?(?:\w+day,? +)?(?:\d\d?(?:st|nd|rd|th|d)? +)?"
    r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?(?: +\d\d?(?:st|nd|rd|th"
    r"|d)?)?(?:,? +\d\d[\d—–-]{0,2})?\.?"
)
SHORT = 160


def mark_letters(draft: Draft) -> None:
    chapters = [(0, Mark("chapter")), *draft.marks("chapter"), (len(draft.text), Mark("chapter"))]
    edits: list[Edit] = []
    writers: dict[str, str] = {}  # by whom they write to
    for (start, chapter), (end, _) in itertools.pairwise(chapters):
        blocks = list(draft.blocks(start, end))
        is_letter = bool(re.match(LETTER, chapter.name))
        # The letter in hand: where it starts, and its writer and reader as far as they are known.
        named = _named(chapter.name, is_letter or any(GREETING.match(block[0]) for block in blocks[:3]))
        opened, (writer, reader) = (start if named or is_letter else None), named or ("", "")
        for place, block in enumerate(blocks):
            text = block[0].strip()
            greeting, is_short = GREETING.match(text), len(text) < SHORT
            is_top = opened is not None and block.start() - opened < 2 * SHORT
            expects = (is_letter and is_top) or any(
                GREETING.match(one[0]) for one in blocks[place + 1 : place + 4] if is_short
            )
            if is_short and (named := _named(text, expects)):
                _close(draft, opened, block.start(), writer, reader)
                opened, (writer, reader) = block.end(), named
                edits.append(Edit(*block.span(), HEADING))
            elif (
                is_short
                and (is_top or expects)
                and (DATE.fullmatch(text) or (is_letter and TO.fullmatch(text)))
            ):
                reader = to["reader"] if (to := TO.fullmatch(text)) else reader
                edits.append(Edit(*block.span(), HEADING))
            elif greeting:
                opened = block.start() if opened is None or not (writer or is_letter) else opened
                reader = reader or (greeting["reader"] if greeting["reader"][0].isupper() else "")
            elif is_short and opened is not None and (signed := SIGNATURE.fullmatch(text)):
                follows_farewell = re.match(rf"{FAREWELL}\b.{{0,80}},\s*\Z", blocks[place - 1][0], re.DOTALL)
                is_last = place == len(blocks) - 1 and (text[-1] != "." or text.isupper() or writer)
                if signed["farewell"] or follows_farewell or is_last:
                    writers[reader] = writer = writer or signed["writer"]
                    _close(draft, opened, block.end(), writer, reader)
                    edits.append(Edit(*block.span(), LABEL))
                    opened, writer, reader = None, "", ""
        _close(
            draft, opened, end, writer or (writers.get(reader, "") if is_letter and reader else ""), reader
        )
    draft.edit(edits)


def _named(title: str, is_expected: bool) -> tuple[str, str] | None:
    """ "Welcome to London" has the form of a letter's heading too, so something more must show one."""
    title = re.sub(rf"(?i)^chapter {NUMBER}\b\W*", "", title)
    if diary := DIARY.fullmatch(title):
        return diary["writer"] or diary["of"], ""
    found = FROM_TO.fullmatch(title)
    if found and (
        is_expected or found["said"] or re.match(r"(?i)(mrs?|miss|lady|sir|lord)\b", found["writer"])
    ):
        return found["writer"], found["reader"] if found["reader"][0].isupper() else ""
    return None


def _close(draft: Draft, start: int | None, end: int, writer: str, reader: str) -> None:
    if start is not None and writer and start < end:
        draft.mark(start, Mark("letter", " ".join(writer.split()), reader))
        draft.mark(start + len(draft.text[start:end].rstrip()), Mark("narration"))
