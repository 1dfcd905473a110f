"""Word documents, EPUB books and web pages."""

import io
import posixpath
import re
import zipfile
import zlib
from pathlib import Path
from urllib.parse import unquote
from xml.parsers.expat import ExpatError

from storymind.core.errors import StorymindError
from storymind.core.records import Story
from storymind.core.text import read_text
from storymind.ingest.composer import Composer
from storymind.ingest.unpacking import check_markup, check_size
from storymind.ingest.web import compose, parsed

MAX_MARKUP_BYTES = 200_000_000
DAMAGED = (zipfile.BadZipFile, zlib.error, ExpatError, OSError, KeyError, TypeError, ValueError, RuntimeError)
WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name^='toc'] => nav > p:fresh
p[style-name='caption'] => figcaption:fresh
br[type='page'] => br
br[type='column'] => br
"""
# Mammoth would drop these with the text that they hold.
WORD_WRAPPERS = re.compile(rb"</?w:(?:fldSimple|customXml|moveTo|bdo|dir)(?=[\s>/])[^>]*>")
GUIDE = {"toc": "contents", "loi": "contents", "colophon": "back matter"}
GUIDE |= dict.fromkeys(("cover", "title-page", "copyright-page", "dedication"), "front matter")
LONGEST_GUIDED_PAGE = 5000  # characters; a guide may point at a page that holds the story too


def read_document(path: Path, story_id: str) -> Story:
    composer = Composer()
    try:
        if path.suffix.lower() in (".docx", ".epub"):
            check_markup(path, MAX_MARKUP_BYTES)
            (_read_word if path.suffix.lower() == ".docx" else _read_epub)(path, composer)
        else:
            check_size(path, MAX_MARKUP_BYTES)
            _read_page(path, composer)
    except DAMAGED as error:
        raise StorymindError(
            f"{path} is not a readable {path.suffix} file, or has a password ({error})"
        ) from error
    return composer.story(story_id)


def _read_page(path: Path, composer: Composer) -> None:
    page = parsed(read_text(path), "lxml")
    if len(main := page("main") or page("article")) == 1:  # all around it belongs to the site
        for outer in (main[0], *main[0].parents):
            for other in (*outer.find_previous_siblings(), *outer.find_next_siblings()):
                other["role"] = "toc" if other.name not in ("h1", "head") else ""
    compose(page, composer)


def _read_word(path: Path, composer: Composer) -> None:
    import mammoth

    with zipfile.ZipFile(path) as document, zipfile.ZipFile(plain := io.BytesIO(), "w") as copy:
        for name in (name for name in document.namelist() if name.endswith((".xml", ".rels"))):
            copy.writestr(name, WORD_WRAPPERS.sub(b"", document.read(name)))
    compose(
        parsed(mammoth.convert_to_html(plain, style_map=WORD_STYLES, convert_image=lambda _: []).value),
        composer,
    )


def _read_epub(path: Path, composer: Composer) -> None:
    with zipfile.ZipFile(path) as book:
        package_name = parsed(book.read("META-INF/container.xml"), "xml").rootfile["full-path"]
        package, encryption = parsed(book.read(package_name), "xml"), "META-INF/encryption.xml"
        locked = book.read(encryption).decode() if encryption in book.namelist() else ""
        links = {item["id"]: item["href"] for item in package("item")}
        guide = {one.get("href"): GUIDE.get(one.get("type"), "") for one in package("reference")}
        for item in package("itemref"):
            if (link := links[item["idref"]]) in locked:
                raise StorymindError(f"{path} is copy-protected (DRM), so its text cannot be read")
            page = parsed(
                book.read(posixpath.normpath(posixpath.join(posixpath.dirname(package_name), unquote(link))))
            )
            kind = guide.get(link, "") if link in guide and len(page.get_text()) < LONGEST_GUIDED_PAGE else ""
            compose(page, composer, "note" if item.get("linear") == "no" else kind)
