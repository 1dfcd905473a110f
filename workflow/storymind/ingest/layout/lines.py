"""Which line ends only wrap a paragraph, and which hyphens only end a line."""

import re
import statistics

from storymind.ingest.layout.draft import BREAK, ENDS_SENTENCE, Draft, Edit

LINE_END = re.compile(r"(?m)^([^\S\n]*)(\S.*)(\n)(?=([^\S\n]*)(\S{1,40}))")
SPACED_LINE_END = re.compile(r"(?m)^([^\S\n]*)(\S.*)(\n[^\S\n]*\n)(?=([^\S\n]*)(\S{1,40}))")
GOES_ON = re.compile(r"(?:[,;-]|\b(?:the|an?|of|and|to|in|with|that|for|his|Mrs?\.|Dr\.|St\.))\s*\Z")
BROKEN_WORD = re.compile(r"\b([^\W\d_]{1,40})([-\xad‐])([^\S\n]*\n[^\S\n]*)([^\W\d_]+)")
KEEPS_HYPHEN = re.compile(
    r"well|ill|self|half|all|ex|non|good|long|old|great|so|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
# Where text is wrapped, this share of the lines or more start in lower case, and none is this wide.
WRAPPED_SHARE, WIDEST = 0.25, 130
# A typesetter breaks a word on more lines than this. A typist breaks only at a word's own hyphen.
TYPESET_SHARE = 0.015
LONGEST_PARAGRAPH = 25  # lines, on average


def _wrapping_width(ends: list[re.Match[str]]) -> float:
    """Or 0, if the text is not wrapped."""
    widths = [len(end[2].rstrip()) for end in ends if end[5][0].islower()]
    is_wrapped = widths and len(widths) >= WRAPPED_SHARE * len(ends) and statistics.median(widths) < WIDEST
    return statistics.median(widths) if is_wrapped else 0


def _ends_paragraph(end: re.Match[str], width: float) -> bool:
    indent, line, _, next_indent, word = end.groups()
    is_short = len(line.rstrip()) + len(word) < 0.85 * width
    if word[0].islower() or GOES_ON.search(line[-12:]):
        return False
    return is_short or bool(
        ENDS_SENTENCE.search(line[-6:]) and (len(next_indent) > len(indent) or word[0] in '"“‘')
    )


def join_spaced_lines(draft: Draft) -> None:
    """For a text with a blank line, or a paragraph of its own, for each printed line."""
    ends = list(SPACED_LINE_END.finditer(draft.text))
    if len(ends) > max(2, 4 * len(LINE_END.findall(draft.text))) and (width := _wrapping_width(ends)) > 30:
        draft.edit(Edit(*end.span(3), new="\n") for end in ends if not _ends_paragraph(end, width))


def part_paragraphs(draft: Draft) -> None:
    ends = list(LINE_END.finditer(draft.text))
    if width := _wrapping_width(ends):
        has_blank_lines = len(ends) < LONGEST_PARAGRAPH * draft.text.strip().count(BREAK)
        hard = [end for end in ends if not has_blank_lines and _ends_paragraph(end, width)]
    else:
        widest = max((len(end[2]) for end in ends), default=0)
        hard = [
            end
            for end in ends
            if _ends_paragraph(end, widest * (1 if widest < WIDEST else 2))
            or (
                ENDS_SENTENCE.search(end[2][-6:])
                and not end[5][0].islower()
                and not GOES_ON.search(end[2][-6:])
            )
        ]
    draft.edit(Edit(*end.span(3), new=BREAK) for end in hard)


def join_words(draft: Draft) -> None:
    """The rest of the text shows whether a word is written with its hyphen."""
    if not re.search("[-\xad‐][^\\S\n]*\n", draft.text):
        return
    broken = list(BROKEN_WORD.finditer(draft.text))
    written = set(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)?", draft.text.casefold()))
    is_typeset = len(broken) > TYPESET_SHARE * draft.text.count("\n")
    edits = []
    for found in broken:
        first, second = found[1].casefold(), found[4].casefold()
        is_compound = f"{first}-{second}" in written or found[4].istitle() or KEEPS_HYPHEN.fullmatch(first)
        is_one = found[2] == "\xad" or first + second in written or (is_typeset and not is_compound)
        edits.append(Edit(found.start(2 if is_one else 3), found.end(3)))
    draft.edit(edits)
