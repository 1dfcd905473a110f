"""PDF files with a text layer, as lines with a form feed after each page."""

import itertools
import re
import statistics
from pathlib import Path
from typing import Any, NamedTuple

from storymind.core.errors import StorymindError
from storymind.core.labels import HEADING
from storymind.core.records import Omission, Story
from storymind.core.text import tidy

MAX_PAGES = 20_000
# A scan has fewer letters than this on most pages, such as a library's stamp.
FEWEST_LETTERS = 20
# Against the usual line: the space above a new paragraph, and the type of a footnote.
PARAGRAPH_SPACE, SMALL_TYPE = 1.4, 0.9
# PDFium writes one of these for a hyphen that ends a line, and goes on with the next line.
LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")


class Line(NamedTuple):
    text: str
    left: float
    bottom: float
    height: float


def read_pdf(path: Path, story_id: str) -> Story:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            if len(document) > MAX_PAGES:
                raise StorymindError(f"{path} is over the limit of {MAX_PAGES:,} pages; split it")
            pages = [_lines(page) for page in document]
            bookmarks = {
                (one.get_dest().get_index(), one.get_title().casefold().strip())
                for one in document.get_toc()
                if one.get_dest()
            }
    except pypdfium2.PdfiumError as error:
        cause = "has a password" if "password" in str(error) else "is not a readable .pdf file"
        raise StorymindError(f"{path} {cause}") from error
    letters = [sum(character.isalpha() for line in page for character in line.text) for page in pages]
    if sum(letters) < FEWEST_LETTERS * (len(pages) - 1) + 1:
        raise StorymindError(f"{path} is a scan with no text; run it through OCR first, as with ocrmypdf")
    return _composed(pages, bookmarks, story_id)


def _lines(page: Any) -> list[Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    layer, lines = page.get_textpage(), []
    for found in LINE.finditer(layer.get_text_range()):
        places = (found.start(), (found.start() + found.end()) // 2)
        first, middle = (
            layer.get_charbox(min(max(character_at(layer, at), 0), layer.count_chars() - 1), loose=True)
            for at in places
        )
        text = tidy(re.sub("[\x02\ufffe]", "-", found[0]).replace("\0", "")).rstrip()
        lines.append(Line(text, first[0], first[1], max(middle[3] - middle[1], first[3] - first[1])))
    layer.close()
    page.close()
    return lines


def _composed(pages: list[list[Line]], bookmarks: set[tuple[int, str]], story_id: str) -> Story:
    height = statistics.median(line.height for page in pages for line in page)
    steps = [
        a.bottom - b.bottom for page in pages for a, b in itertools.pairwise(page) if a.bottom > b.bottom
    ]
    step = statistics.median_low(steps or [height])
    pieces, omissions, length = [], [], 0
    for number, page in enumerate(pages):
        margin, in_notes = statistics.median_low([line.left for line in page] or [0]), False
        for place, line in enumerate(page):
            above = page[place - 1]
            is_small = line.height < SMALL_TYPE * height
            in_notes = is_small and (
                in_notes
                or (2 * place > len(page) and bool(re.match(r"(?:\d{1,3}|[*†])\W? ?[^\W\d]", line.text)))
            )
            is_indented = line.left > max(margin, above.left) + height / 2
            is_apart = above.bottom - line.bottom > PARAGRAPH_SPACE * step
            gap = (
                "\f" * bool(number)
                if not place
                else "\n\n"
                if is_apart or (is_indented and line.text[0] != line.text[0].lower())
                else "\n"
            )
            start, length = length + len(gap), length + len(gap) + len(line.text)
            is_marked = (number, line.text.casefold()) in bookmarks
            if kind := HEADING if is_marked else "note" * in_notes:
                omissions.append(Omission(start, length, kind, line.text))
                bookmarks.discard((number, line.text.casefold()))
            pieces += [gap, line.text]
    return Story(story_id, "".join(pieces), markup="document", omissions=omissions)
