"""Lays each story out: by its format's own structure where it has one, and else by guessing."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from storymind.core.labels import HEADING, LABEL
from storymind.core.records import Chapter, Story, Turn
from storymind.ingest.layout import headings, letters, lines, markup, matter, pages, scripts
from storymind.ingest.layout.collection import seems_collection, tales_of
from storymind.ingest.layout.draft import BREAK, Draft, Edit, Mark

# In characters. A table's cell up to this long is somebody's answer, and has no title page.
LONGEST_ANSWER = 3000


def lay_out_all(stories: Iterable[Story], collection: bool) -> Iterator[Story]:
    for story in map(lay_out, stories):
        story.seems_collection = not collection and seems_collection(story)
        yield from tales_of(story) if collection else [story]


def lay_out(story: Story) -> Story:
    if story.skipped or story.sentences or story.desires:
        return story
    draft = _as_given(story)
    if story.markup == "markdown":
        markup.read_markdown(draft)
    if story.markup != "document":
        markup.read_html(draft)
    if has_lines := "\n" in draft.text:
        matter.remove_notices(draft)
        pages.join_pages(draft)
    markup.remove_marks(draft)
    if has_lines:
        _find_structure(draft, (story.is_row and len(story.text) <= LONGEST_ANSWER) or bool(story.chapters))
    chapters = list(_chapters(draft))
    if story.chapters:  # a question keeps its number where the one before it has no answer
        numbers = {chapter.title: chapter.number for chapter in story.chapters}
        chapters = [replace(one, number=numbers.get(one.title, one.number)) for one in chapters]
    story = replace(story, text=draft.text, shifts=draft.shifts(), omissions=draft.omissions())
    return replace(story, chapters=chapters, turns=list(_turns(draft)))


def _as_given(story: Story) -> Draft:
    draft, edits = Draft(story.text.replace("\xa0", " ")), []
    for chapter in story.chapters:
        draft.mark(chapter.start, Mark("chapter", chapter.title))
    for one in story.omissions:
        if one.kind == HEADING:
            draft.mark(one.end, Mark("chapter", " ".join(one.text.split())))
        elif one.kind == LABEL:
            draft.mark(one.end, Mark("turn", one.text.strip(" :.\n")))
        is_part = one.kind in (HEADING, LABEL)
        edits.append(
            Edit(one.start, one.end, one.kind, BREAK) if is_part else draft.cut(one.start, one.end, one.kind)
        )
    draft.edit(edits)
    return draft


def _find_structure(draft: Draft, is_answer: bool) -> None:
    has_headings, has_turns = len(draft.marks("chapter")) > 1, bool(draft.marks("turn"))
    if not has_turns:
        lines.join_spaced_lines(draft)
    listed = set() if is_answer else matter.remove_contents(draft)
    if not (has_headings or has_turns):
        headings.mark_numbered(draft, is_answer)
    if not is_answer:
        matter.remove_apparatus(draft)
    style, labels = ("", []) if has_turns else scripts.find_labels(draft)
    is_acted = bool(labels) and scripts.mark_turns(draft, style, labels)
    if has_turns and scripts.has_acts(draft):
        scripts.mark_directions(draft)
    if not (labels or has_turns):
        letters.mark_letters(draft)
        if not (has_headings or is_answer):
            headings.mark_titles(draft, listed)
    if not is_answer:
        matter.remove_title_pages(draft)
    lines.join_words(draft)
    if not is_acted:  # a line of verse ends no paragraph
        lines.part_paragraphs(draft)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())


def _chapters(draft: Draft) -> Iterator[Chapter]:
    """Headings with no text between them make one title, and a part's heading leads those of its chapters."""
    marks = [(0, Mark("chapter")), *draft.marks("chapter"), (len(draft.text), Mark("chapter"))]
    numbers, part, above = itertools.count(1), "", ""
    for (start, mark), (end, _) in itertools.pairwise(marks):
        is_part = bool(headings.PART.match(mark.name))
        if not draft.text[start:end].strip():
            part, above = (mark.name, "") if is_part else (part, mark.name)
            continue
        is_bare = re.fullmatch(r"(?i)(?:chapter )?(?:1|i)\.?", mark.name)
        if is_bare and " " in mark.name and start <= len(draft.text) / 20:
            above = ""  # the book's title
        is_subtitle = headings.NAMED.fullmatch(above) and not headings.NAMED.match(mark.name)
        part = "" if is_part else part
        title = ": ".join(filter(None, [part, above if is_bare or is_subtitle else "", mark.name]))
        yield Chapter(next(numbers), title, *_trimmed(draft.text, start, end))
        above = ""


def _turns(draft: Draft) -> Iterator[Turn]:
    marks = sorted(draft.marks(), key=lambda one: (one[0], one[1].kind in ("turn", "letter")))
    voice = Mark("narration")
    for (start, mark), (end, _) in itertools.pairwise([*marks, (len(draft.text), voice)]):
        voice = voice if mark.kind in ("direction", "resumption") else mark
        if mark.kind != "direction" and voice.kind in ("turn", "letter") and draft.text[start:end].strip():
            name = voice.name.title() if voice.name.isupper() and len(voice.name) > 2 else voice.name
            yield Turn(*_trimmed(draft.text, start, end), name, voice.addressee, voice.kind == "turn")
