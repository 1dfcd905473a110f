"""Marks that are no words: HTML in a cell, Markdown, emphasis, notes, links and time stamps."""

import html
import re
import unicodedata

from storymind.core.labels import HEADING
from storymind.ingest.layout.draft import BREAK, Draft, Edit, Mark

BLOCK_TAGS, INLINE_TAGS = (
    "p|div|h[1-6]|li|ul|ol|blockquote|hr|center|tr|td|table|tbody",
    "em|i|b|strong|u|span|a",
)
ATTRIBUTES = r"(?:\s+[\w:-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+))*\s*/?>"
IS_HTML = re.compile(rf"</(?:{BLOCK_TAGS}|{INLINE_TAGS})>|<(?:br|p){ATTRIBUTES}", re.IGNORECASE)
TAG = re.compile(rf"</?(?:{BLOCK_TAGS}|{INLINE_TAGS}|br|img|font|s|sup|small){ATTRIBUTES}", re.IGNORECASE)
BLOCK_TAG = re.compile(rf"</?(?:{BLOCK_TAGS})\b", re.IGNORECASE)
ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]{2,8});")
LIGATURE = re.compile("[\ufb00-\ufb06]")
INVISIBLE = re.compile("\xad(?!\n)|[\u2060\ufeff\u200b]")
EMPHASIS = re.compile(r"(?<![\w*])(_|\*{1,2})(?=[^\s_*])(?:[^_*\n]|\n(?!\s*\n)){1,2000}(?<=\S)(\1)(?![_*\d])")
DROP_CAP = re.compile(r"(?m)^\|(?=[\"“]?[A-Z]{1,20}\b[^|\n]*$)")
ORNAMENT = re.compile(r"(?m)^[^\S\n]*(?:(?:[*~=_•·#⁂-][^\S\n]*){3,}|[*#⁂§])[^\S\n]*$")
BRACKETED = r"(?:[^\[\]]|\[[^\[\]]{0,500}\]){0,8000}\]"
TIME = r"\d{1,2}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,3})?"
NOISES = (
    r"(?:\w+ ){0,2}(?:laugh|sigh|pause|crosstalk|cough|silence|music|crying"
    rf"|chuckl|applause|overlapping|clears throat)\w{{0,4}}(?: \w+)?(?:,? {TIME})?"
)
NOT_STORY = {
    "caption": rf"\[(?:Illustration|Picture|Image|Frontispiece|Decoration)\b{BRACKETED}",
    "note": rf"\[(?:Footnote|Sidenote|Transcriber|(?:Editor|Translator)['’]s [Nn]ote)\b{BRACKETED}"
    r"|(?i:^[^\S\n]*transcriber['’]s notes?:[^\S\n]*\S.*(?:\n.+)*|^Transcribed by \S+$)",
    "page number": r"[\[{](?i:pg|page|p)\.?(?: ?\d{1,4}| [ivxlc]{1,6})[\]}]|\{\d{1,4}\}",
    "time stamp": rf"\[{TIME}(?: ?--?> ?{TIME})?\]|[(#]\d\d?:\d\d:\d\d(?:[.-]\d+)?[)#]"
    rf"|(?<=[a-z]),? {TIME}(?=\])",  # as in [inaudible 0:52], which stands for words
    "noise": rf"(?i:\[{NOISES}\]|\((?:laughs|laughter|sighs|pause)\))",
    "link": r"<?\b(?:https?://|www\.)[^\s<>]*[\w/]>?",
}
PATTERNS = {kind: re.compile(pattern, re.MULTILINE) for kind, pattern in NOT_STORY.items()}
NOTE_MARK = re.compile(r"(?<=\S)\[(\d{1,3}|[A-Z*])\]|(?:(?<=[^\W\d]{3})|(?<=[.,;!?”\"]))[⁰¹²³⁴-⁹]+")
NOTE = re.compile(r"(?m)^[^\S\n]*(?:\[(\d{1,3}|[A-Z*])\]|[⁰¹²³⁴-⁹]+) .+(?:\n[^\S\n]*[^\s\[].*)*")
MARKDOWN_FRONT_MATTER = re.compile(r"\A---\n\w+:.*\n(?:.+\n){0,40}?---\n")


def read_html(draft: Draft) -> None:
    """Only tags of formatting count, so that `3 < 5`, `<Person 1>` and a typed `<script>` stay text."""
    if "<" in draft.text and IS_HTML.search(draft.text):
        draft.sub(TAG, "markup", lambda tag: BREAK * bool(BLOCK_TAG.match(tag) or tag[1:3].lower() == "br"))
    found = (one for one in ENTITY.finditer(draft.text) if html.unescape(one[0]) != one[0])
    meant = ((one, html.unescape(one[0])) for one in found)
    draft.edit(Edit(*one.span(), "" if new.isalnum() else "markup", new) for one, new in meant)


def read_markdown(draft: Draft) -> None:
    """Keeps what the parser takes for text, each piece where the source has it, and leaves out the rest."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    draft.sub(MARKDOWN_FRONT_MATTER, "front matter")
    text, parser = draft.text, MarkdownIt().enable(["table", "strikethrough"]).disable(["text_join", "code"])
    tokens = parser.use(footnote_plugin, inline=False, move_to_end=False).parse(text)
    lines = [0, *(line.end() for line in re.finditer("\n", text)), len(text)]
    edits, done, gap, in_note, is_heading = [], 0, "", False, False
    for token in tokens:
        is_heading = token.type == "heading_open" or (is_heading and token.type == "inline")
        in_note = token.type == "footnote_reference_open" or (
            in_note and token.type != "footnote_reference_close"
        )
        if token.type not in ("inline", "fence") or in_note or not token.map:
            continue
        start, end = lines[token.map[0] + (token.type == "fence")], lines[min(token.map[1], len(lines) - 1)]
        gap, pieces = BREAK * bool(done), token.children or [token]
        if is_heading:
            edits += [Edit(done, start, "markup", gap), Edit(start, end, HEADING, BREAK)]
            draft.mark(done := end, Mark("chapter", "".join(one.content for one in pieces)))
            continue
        for piece in pieces:
            words = piece.markup if piece.type == "text_special" else piece.content
            if piece.type in ("softbreak", "hardbreak") or piece.content.lower().startswith("<br"):
                gap = gap or "\n"
            elif piece.type in ("text", "text_special", "code_inline", "fence") and words:
                words = piece.content if piece.info == "escape" else words
                if (at := text.find(words, max(done, start), end)) < 0:  # when in doubt, keep the text
                    at, words = max(done, start), text[max(done, start) : end]
                edits.append(Edit(done, at, "markup", gap))
                done, gap = at + len(words), ""
    draft.edit([*edits, Edit(done, len(text), "markup")])


def remove_marks(draft: Draft) -> None:
    draft.sub(INVISIBLE)
    draft.sub(LIGATURE, new=lambda ligature: unicodedata.normalize("NFKC", ligature))
    draft.leave_out(ORNAMENT, "")
    draft.edit(Edit(*one.span(group)) for one in EMPHASIS.finditer(draft.text) for group in (1, 2))
    draft.sub(DROP_CAP)
    for kind, pattern in PATTERNS.items():
        draft.leave_out(pattern, kind)
    # "[2] We left" may as well be a numbered paragraph, so a note needs its mark in the text.
    marks = list(NOTE_MARK.finditer(draft.text))
    numbers = {mark[1] for mark in marks}
    notes = [draft.cut(*note.span(), "note") for note in NOTE.finditer(draft.text) if note[1] in numbers]
    draft.edit([*notes, *(Edit(*mark.span(), "note mark") for mark in marks)])
