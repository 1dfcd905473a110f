"""Where a text's chapters lie. Headings, a list of contents and Project Gutenberg's notices are in none."""

import itertools
import re
from collections.abc import Iterator

Span = tuple[int, int]

NUMBER = (
    r"(?:\d+|[ivxlc]+|(?:the )?(?:(?:twenty|thirty|forty|fifty|sixty)[- ]?)?"
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|first|second|third|\w+th|last)"
    r"|twenty|thirty|forty|fifty|sixty)"
)
HEADING = re.compile(
    rf"^[^\S\n]*(?:#{{1,6}} [^\n]{{1,200}}"
    rf"|(?i:chapter|book|part|volume) (?i:{NUMBER})\b"
    r"(?:[.:]?|(?:[.:]| ?[-–—]) ?[^\n]{0,80}| [^a-z\n]{1,80})"
    r"|(?i:prologue|epilogue|preface)\.?)[^\S\n]*$",
    re.MULTILINE,
)
# A numeral with a blank line on either side, which is a heading if there are several.
NUMERAL = re.compile(r"(?:(?<=\n\n)|\A)[^\S\n]*(?:[IVXLC]{1,7}|\d{1,3})\.?[^\S\n]*(?=\n[^\S\n]*\n)")
TITLE_BELOW = re.compile(r"\n[^\S\n]*[A-Z][^\n]{0,60}\w(?=[^\S\n]*\n[^\S\n]*\n)")
CONTENTS = re.compile(r"^[^\S\n]*(?:#+ )?(?:table of )?contents[.:]?[^\S\n]*$", re.IGNORECASE | re.MULTILINE)
GUTENBERG_START = re.compile(
    r"^\W*(?:START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*+|END\W*THE SMALL PRINT.*)"
    r"(?:\s*(?:Produced by|E-?text prepared by|This e-?(?:text|book) was)(?:.+\n)+)?",
    re.IGNORECASE | re.MULTILINE,
)
GUTENBERG_END = re.compile(r"^[* ]*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE | re.MULTILINE)
MARKDOWN_FRONT_MATTER = re.compile(r"---\n\w+:.*\n(?:.+\n){0,40}?---\n")
# A line of prose fills most of a wrapped page, and is not in capitals.
PROSE = re.compile(r"[a-z]{2,}(?:[,;]?\s[a-z]+){7}|[a-z]{2}[.!?][\"”’']?\s+[A-Z][a-z]* [a-z]+ [a-z]+")


def body(text: str) -> Span:
    start = MARKDOWN_FRONT_MATTER.match(text) or GUTENBERG_START.search(text, 0, 50_000)
    first = start.end() if start else 0
    end = GUTENBERG_END.search(text, max(first, len(text) - 50_000))
    return first, end.start() if end else len(text)


def chapters(text: str) -> Iterator[Span]:
    first, last = body(text)
    headings = _headings(text, first, last)
    edges = [first, *itertools.chain.from_iterable(headings), last]
    spans = [
        (start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()
    ]
    # Before the first chapter of a published book stand its title and contents, which are no prose.
    published = GUTENBERG_START.search(text, 0, first) or CONTENTS.search(text, first, first + 5000)
    if published and len(headings) > 1 and any(PROSE.search(text, *span) for span in spans):
        yield from itertools.dropwhile(lambda span: _is_front_matter(text[slice(*span)]), spans)
    else:
        yield from spans


def heading_before(text: str, start: int, end: int) -> str:
    """The heading that ends the gap between two chapters."""
    lines = re.split(r"\n\s*\n", text[start:end].strip())[-1]
    return (
        " ".join(lines.strip("# ").split())[:100]
        if HEADING.match(lines) or NUMERAL.match(f"{lines}\n\n")
        else ""
    )


def _is_front_matter(part: str) -> bool:
    contents = CONTENTS.search(part)
    lines = [line for line in part[: contents.start() if contents else None].split("\n") if line.strip()]
    has_sentence = any(PROSE.search(line) or re.search(r" [a-z]+ [a-z]+[.!?]", line) for line in lines)
    # A chapter's title in the contents may read like a sentence, but not like a paragraph.
    has_paragraph = any(len(PROSE.findall(paragraph)) > 2 for paragraph in re.split(r"\n\s*\n", part))
    return len(part) < 10_000 and not has_sentence and not has_paragraph


def _headings(text: str, first: int, last: int) -> list[Span]:
    found: list[Span] = []
    for match in HEADING.finditer(text, first, last):
        # A line in the middle of a wrapped paragraph is no heading, however it begins.
        before = text[max(match.start() - 80, found[-1][1] if found else first) : match.start()]
        if (
            re.search(r"(?:\A\s*|\n[^\S\n]*\n|[.!?\"”’']\s*\n)\Z", before)
            and not match[0].strip()[0].islower()
        ):
            # A title on the line below belongs to a heading that has none, as Project Gutenberg sets them.
            title = TITLE_BELOW.match(text, match.end(), last)
            bare = len(match[0].split()) == 2 and "#" not in match[0]
            found.append((match.start(), title.end() if title and bare else match.end()))
    numerals = [match.span() for match in NUMERAL.finditer(text, first, last)]
    return found if len(found) > 2 or len(numerals) < 3 else sorted({*found, *numerals})
