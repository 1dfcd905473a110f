"""Where a paragraph's speech lies. A span has its opening mark, and not its closing one."""

import re
from collections.abc import Iterator

CLOSING = {
    '"': '"”',
    "“": '”"',
    "„": '“”"',
    "«": "»",
    "»": "«",
    "``": "'",
    "'": "'’",
    "‘": "’'",
    "`": "'’",
    "‹": "›",
}
OPENER = re.compile(
    r"``|[“„«‹]|(?<![^\W_])\"|\"(?=[^\W_])|(?<![^\s(\[—–:-])(?:['‘`](?=['’‘.…_\"“—-]|\w)|»(?=\w))"
)
SINGLE_END = re.compile(r"(?<=\S)['’](?!\w)")
ELISION = re.compile(
    r"(?i)(?:tis|twas|twere|twill|twould|em|im|er|n|un|cause|cos|til|till|bout|ere|ee|\d\ds?)\b"
)
DASH = re.compile(r"(?:[—―–]|--) ?(?=[^\W\d_a-z])")
SAYS = (
    r"(?:sa(?:id|ys)|ask(?:ed|s)|answered|replied|cried|shouted|whispered|murmured|muttered|added|called|exclaimed"
    r"|continued|repeated|began|went on|laughed|sighed)"
)
WHO = r"(?:I|s?he|they|(?:(?:the|his|her|my) (?:\w+ )?\w+)|(?:Mrs?\.? )?[A-Z]\w+(?: [A-Z]\w+)?)"
# Where dashes open speech, only the words show where it ends.
TAG = re.compile(
    rf"(?<=[,?!…])\s+[—–]?(?:{SAYS}\s+{WHO}|{WHO}\s+{SAYS})\b(?:\b(?:Mrs?|Dr)\.|[^.,;:!?—–])*(?:[—–]?[.,;:!?]|[—–]|\Z)"
)


def speech_spans(paragraphs: list[tuple[int, str]]) -> Iterator[tuple[int, int]]:
    """Each paragraph comes with its offset."""
    has_dashes = sum(bool(DASH.match(text)) for _, text in paragraphs) > max(1, len(paragraphs) / 20)
    for start, text in paragraphs:
        for first, last in (dash_spans if has_dashes and DASH.match(text) else quoted_spans)(text):
            yield start + first, start + last


def dash_spans(paragraph: str) -> Iterator[tuple[int, int]]:
    if not (tag := TAG.search(paragraph)):
        yield 0, len(paragraph)
        return
    yield 0, tag.start()
    if paragraph[tag.end() :].strip():
        yield tag.end(), len(paragraph)


def quoted_spans(paragraph: str) -> Iterator[tuple[int, int]]:
    """Speech that is not closed runs to the end, as that of several paragraphs does."""
    done, last = 0, max((found.start() for found in SINGLE_END.finditer(paragraph)), default=0)
    while opener := OPENER.search(paragraph, done):
        start, done = opener.span()
        if opener[0] in "'‘`":
            end = _single_end(paragraph, done, CLOSING[opener[0]]) if start < last else None
            is_elision = ELISION.match(paragraph, done) and opener[0] == "'" and (start or end is None)
            if is_elision or (end is None and start and paragraph[start - 2] not in ",:"):
                continue
        else:
            end = _double_end(paragraph, done, CLOSING[opener[0]])
        yield start, (end := len(paragraph) if end is None else end)
        # A mark that leans on the next word opens anew: the one before was never closed.
        done = end + (not _opens(paragraph, end))


def _opens(paragraph: str, at: int) -> bool:
    return (
        paragraph[at : at + 1] in '"“'
        and paragraph[at - 1].isspace()
        and paragraph[at + 1 : at + 2].isalpha()
    )


def _double_end(paragraph: str, start: int, marks: str) -> int | None:
    found = re.compile("''" if marks == "'" else f"[{marks}]").search(paragraph, start)
    return found.start() if found else None


def _single_end(paragraph: str, start: int, marks: str) -> int | None:
    """After a letter it may be an apostrophe, as in "the boys' oars", so one after a stop comes first."""
    unsure = None
    for found in re.compile(rf"(?P<opens>(?<=\s)['‘](?=\w))|(?<=\S)[{marks}](?!\w)").finditer(
        paragraph, start
    ):
        if not found["opens"] and not paragraph[found.start() - 1].isalnum():
            return found.start()
        if found["opens"] and unsure and not ELISION.match(paragraph, found.end()):
            break
        unsure = unsure or (None if found["opens"] else found.start())
    return unsure
