"""Word documents and EPUB books, as text with a blank line after each paragraph and `#` before a heading."""

import posixpath
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.parsers.expat import ExpatError

from storymind.core.errors import StorymindError
from storymind.ingest.unpacking import check_markup

MAX_MARKUP_BYTES = 200_000_000
DAMAGED = (zipfile.BadZipFile, zlib.error, ExpatError)
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
BLOCKS = ["p", "div", "section", "blockquote", "li", "td", "th", "dt", "dd", "pre", "hr", "figcaption"]
NOT_THE_STORY = 'head, script, style, nav, a[id*="note-ref"], a[href*="note-ref"], [role="doc-noteref"]'
MARKED_NOT_THE_STORY = re.compile(r"\b(noteref|pagebreak|toc)\b")
# Stand-ins for the breaks that the markup means, while all other white space is collapsed.
PARAGRAPH_BREAK, LINE_BREAK = "\x01", "\x02"


def read_document(path: Path) -> str:
    try:
        check_markup(path, MAX_MARKUP_BYTES)
        pages = _word_pages(path) if path.suffix.lower() == ".docx" else _epub_pages(path)
        return "\n\n".join(filter(None, map(_text, pages)))
    except (*DAMAGED, OSError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise StorymindError(
            f"{path} is not a readable {path.suffix} file, or has a password ({error})"
        ) from error


def _parsed(markup: str | bytes, parser: str) -> Any:
    import bs4  # most runs have no document

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that XHTML is read as HTML, which forgives more
        return bs4.BeautifulSoup(markup, parser)


def _word_pages(path: Path) -> Iterator[str]:
    import mammoth

    yield mammoth.convert_to_html(
        path, style_map="p[style-name='Title'] => h1:fresh", convert_image=lambda _: []
    ).value


def _epub_pages(path: Path) -> Iterator[bytes]:
    with zipfile.ZipFile(path) as book:
        package_name = _parsed(book.read("META-INF/container.xml"), "xml").rootfile["full-path"]
        package = _parsed(book.read(package_name), "xml")
        locked = (
            book.read("META-INF/encryption.xml").decode()
            if "META-INF/encryption.xml" in book.namelist()
            else ""
        )
        links = {item["id"]: item["href"] for item in package("item")}
        for page in package("itemref"):
            if links[page["idref"]] in locked:
                raise StorymindError(f"{path} is copy-protected (DRM), so its text cannot be read")
            if page.get("linear") != "no":
                name = posixpath.join(posixpath.dirname(package_name), unquote(links[page["idref"]]))
                yield book.read(posixpath.normpath(name))


def _text(markup: str | bytes) -> str:
    page = _parsed(markup, "html.parser")
    for element in [*page.select(NOT_THE_STORY), *page(attrs={"epub:type": MARKED_NOT_THE_STORY})]:
        element.extract()
    for heading in page(HEADINGS):
        title = " ".join(heading.get_text(" ").split())
        heading.string = title and f"# {title}"
    for element in page([*BLOCKS, *HEADINGS]):
        element.insert(0, PARAGRAPH_BREAK)
        element.append(PARAGRAPH_BREAK)
    for element in page("br"):
        element.append(LINE_BREAK)
    paragraphs = " ".join(page.get_text().split()).split(PARAGRAPH_BREAK)
    lines = (
        "\n".join(line.strip() for line in paragraph.split(LINE_BREAK)).strip() for paragraph in paragraphs
    )
    return "\n\n".join(filter(None, lines))
