"""HTML, which is also what an EPUB holds and what a Word document is turned into."""

import re
import warnings
from typing import Any

from storymind.core.labels import HEADING, LABEL
from storymind.ingest.composer import Composer

UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "rt", "select", "del"}
INLINE = {"a", "abbr", "b", "bdi", "big", "cite", "code", "dfn", "em", "font", "i", "img", "ins", "mark", "q"}
INLINE |= {
    "ruby",
    "s",
    "samp",
    "small",
    "span",
    "strike",
    "strong",
    "sub",
    "sup",
    "time",
    "tt",
    "u",
    "var",
    "wbr",
}
BY_TAG = dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "hgroup"), HEADING)
BY_TAG |= {"nav": "contents", "figcaption": "caption", "button": "markup", "form": "markup"}
# By a word of its `epub:type`, `role`, `class` or `id`.
BY_NAME = {
    "note mark": r"noteref|fnanchor|(?:foot|end)note-?ref(?:erence)?(?:-\d+)?|backlink",
    "note": r"(?:foot|end|rear|side)notes?(?:-\d+)?|t(?:rans)?note",
    "page number": r"pagebreak|page-?n(?:um|o|umber)|x-ebookmaker-pageno",
    "contents": r"toc|loi|landmarks|page-list",
    "caption": r"caption",
    "front matter": r"(?:half)?titlepage|imprint|copyright-page|dedication|pg-boilerplate"
    "|z3998:dramatis-personae",
    "back matter": r"colophon|bibliography|acknowledgments",
}
NAMES = {kind: re.compile(rf"(?:doc-)?(?:{pattern})") for kind, pattern in BY_NAME.items()}
NOTE_NUMBER = re.compile(r"\[?(?:\d{1,3}|[*†‡])\]?")
INITIAL = re.compile(r"[\"“‘']?[A-Z]")


def parsed(markup: str | bytes, parser: str = "html.parser") -> Any:
    import bs4  # most runs have no document

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that XHTML is read as HTML, which forgives more
        return bs4.BeautifulSoup(markup, parser)


def compose(page: Any, composer: Composer, kind: str = "") -> None:
    """`kind` says that all of the page is no story."""
    from bs4.element import PreformattedString

    # Each node with what it is, and whether its lines count. A `None` closes a block.
    stack: list[tuple[Any, str, bool]] = [(page, kind, False)]
    starts, has_initial = False, False
    while stack:
        node, kind, keeps_lines = stack.pop()
        if node is None:
            composer.part("" if has_initial else " " if kind == HEADING else "\n\n")
        elif isinstance(node, str):
            for place, line in enumerate(node.split("\n") if keeps_lines else [node]):
                if place:
                    composer.line_break()
                if not isinstance(node, PreformattedString) and (
                    line.strip() or not has_initial
                ):  # a comment
                    composer.add(line.lstrip() if has_initial else line, kind, starts)
                    starts, has_initial = starts and not line.strip(), False
        elif node.name == "br":
            composer.line_break()
        elif node.name == "img" and INITIAL.fullmatch(node.get("alt", "")):  # a drop cap
            composer.add(node["alt"], kind)
            has_initial = True
        elif node.name not in UNSEEN and not node.has_attr("hidden"):
            own = kind if kind and kind != HEADING else _kind(node) or kind
            starts |= own != kind and own in (HEADING, LABEL)
            if node.name in ("div", "p") and _is_initial(node):
                composer.part()
                composer.add(node.get_text().strip(), kind)
                has_initial = True
                continue
            if node.name not in INLINE:
                composer.part("" if has_initial else " " if kind == HEADING else "\n\n")
                stack.append((None, kind, False))
            stack += [(child, own, keeps_lines or node.name == "pre") for child in reversed(node.contents)]


def _kind(node: Any) -> str:
    words = [
        *node.get("class", []),
        *" ".join(node.get(name, "") for name in ("epub:type", "role", "id")).split(),
    ]
    if node.name == "td" and "z3998:persona" in words:
        return LABEL
    if node.name == "a" and "#" in node.get("href", "") and NOTE_NUMBER.fullmatch(node.get_text().strip()):
        return "note mark"
    named = (kind for word in words for kind, pattern in NAMES.items() if pattern.fullmatch(word.lower()))
    return next(named, BY_TAG.get(node.name, ""))


def _is_initial(node: Any) -> bool:
    """A drop cap in a block of its own."""
    return "cap" in "".join(node.get("class", [])).lower() and bool(
        INITIAL.fullmatch(node.get_text().strip())
    )
