"""Plays, screenplays and transcripts, in which a label says who speaks."""

import re
from collections import Counter

from storymind.core.labels import HEADING, LABEL
from storymind.ingest.layout.draft import BREAK, ENDS_SENTENCE, Draft, Edit, Mark
from storymind.ingest.layout.headings import NUMBER
from storymind.ingest.layout.markup import TIME

WORD = r"[^\W\d_a-z][\w'’.-]*"
NAME = (
    rf"(?P<name>{WORD}(?:,? (?:{WORD}|#?\d+|of|de|van|and|the)){{0,4}}|[a-z]{{1,11}}[ _]?\d{{1,3}}"
    rf"|interviewe[er])"
)
CAPITALS = r"(?P<name>(?:(?:MRS?|MS|DR|ST)\. )?[^\W\d_a-z][^\W\d_a-z'’-]*[^\Wa-z](?:[ '’-]#?[^\W_a-z]+){0,4})"
STAMP, ASIDE, START = rf"[\[(]?{TIME}(?: ?[AP]M)?[\])]?", r"(?: ?[\[(][^\])\n]{1,60}[\])])*", r"(?m)^[^\S\n]*"
STYLES = {
    "timed": rf"(?:{TIME} ?--> ?{TIME}\s+)?\[?{NAME}\]?{ASIDE}[^\S\n]+{STAMP}:?[^\S\n]*\n",
    "subtitled": rf"{TIME} ?--> ?{TIME}\s+{NAME}[^\S\n]*\n",
    "colon": rf"(?:{STAMP}[ \t-]*)?\[?{NAME}\]?{ASIDE}(?: {STAMP})? ?:(?=\s)",
    "bracket": rf"\[{NAME}\](?= +[^\sa-z]|(?<=\d\]) )",
    "tab": rf"(?:{STAMP}\t)?{NAME}\t",
    "questions": r"(?P<name>[QA])\d*[.:)](?=\s)",
    "play": rf"{CAPITALS}{ASIDE}\.(?=\s)",
    "screenplay": rf"{CAPITALS}{ASIDE}[^\S\n]*\n",
    "old play": r"(?P<name>(?:(?:Mrs?|Dr)\. |\d\. )?[A-Z][a-z]+(?: [A-Z][a-z]+)?)(?<!Mr)(?<!Mrs)\.(?=\s)",
}
LABELS = {style: re.compile(START + pattern) for style, pattern in STYLES.items()}
FIELD = re.compile(
    r"(?i)(?:date|time|place|location|title|duration|length|subject|topic|project|study|file(?: name)?"
    r"|transcriber|transcript|(?:summary )?keywords|speakers|participants|attendees|present|setting|language)"
)
NO_SPEAKER = re.compile(
    rf"(?i){FIELD.pattern[4:]}|(?:\w+day|day|week|step|note|n\.?b|p\.?s|edit|update|tl;?dr|pros?|cons?|example|from|to|re"
    r"|situation|thoughts?|feelings?|reason|result|goal|outcome|moral|warning|morning|afternoon|evening|night|part"
    r"|chapter|scene|act|(?:fade|cut|dissolve)\b.*|the end|end|curtain|continued|(?:int|ext)\b.*)\.?"
    r"(?: [\dIVX]+)?"
)
ROLES = {"q": "Interviewer", "question": "Interviewer", "a": "Respondent", "answer": "Respondent"}
ASKS = re.compile(r"(?i)q|question|i|int|interviewer|moderator|researcher|facilitator|speaker ?\d|id\d")
SLUGLINE = re.compile(rf"{START}(?:\d+\s+)?(?:INT|EXT|I/E)[./ ][^a-z\n]+$")
SCENE = re.compile(
    rf"{START}(?:(?:SCENE|Scene) (?i:{NUMBER})\b(?:[.:].{{0,120}})?|(?:FADE|CUT|DISSOLVE|SMASH"
    rf" CUT)\b[^a-z\n]{{0,20}}"
    r"|\((?:MORE|CONTINUED)\)|CONTINUED:)[^\S\n]*$"
)
DIRECTION = re.compile(
    r"\[[^\[\]]{1,1500}\]|\([^()]{1,400}\)|(?m:\[[^\[\]\n]+$|^[^\S\n]*(?:Enter|Exit|Exeunt|Re-enter)\b.*)"
)
MOVEMENT = re.compile(r"\W*(?:Enter|Exit|Exeunt|Re-enter)\b")
UNWRAPPED = re.compile(r"(?m)^.{120}")
# A script has a label for at least this share of its paragraphs.
LABELLED_SHARE, SHORT_DIRECTION = 0.2, 6


def find_labels(draft: Draft) -> tuple[str, list[re.Match[str]]]:
    """The style of label that fits best, and the labels; none unless the text is a script."""
    best: tuple[str, list[re.Match[str]]] = "", []
    text, is_play = draft.text, has_acts(draft)
    paragraphs = max(sum(1 for _ in draft.blocks()), len(UNWRAPPED.findall(text)))
    for style, pattern in LABELS.items():
        found = [one for one in pattern.finditer(text) if not NO_SPEAKER.fullmatch(one["name"])]
        counts = Counter(one["name"].casefold() for one in found)
        # What comes once, in the middle of a paragraph, only happens to start a line.
        found = [one for one in found if counts[one["name"].casefold()] > 1 or _opens(text, one.start())]
        is_timed = style in ("timed", "subtitled") and len(found) > 1
        is_talk = len(counts) > 1 and (
            len(found) > 1.3 * len(counts)
            or is_play
            or any(map(ASKS.fullmatch, counts))
            or SLUGLINE.search(text)
        )
        if style == "old play":
            is_talk, found = (
                is_play or 2 * len(found) > max(paragraphs, 40),
                [one for one in found if counts[one["name"].casefold()] > 1 and _opens(text, one.start())],
            )
        if (is_timed or is_talk) and len(found) > max(len(best[1]), LABELLED_SHARE * paragraphs):
            best = style, found
    return best


def has_acts(draft: Draft) -> bool:
    return any(mark.name[:4].upper() == "ACT " for _, mark in draft.marks("chapter"))


def _opens(text: str, at: int) -> bool:
    before = text[max(at - 8, 0) : at]
    return not before.strip() or before.endswith(BREAK) or bool(ENDS_SENTENCE.search(before))


def mark_turns(draft: Draft, style: str, labels: list[re.Match[str]]) -> bool:
    """Gives whether the script is for a stage or a screen."""
    text, edits = draft.text, []
    has_questions = any(label["name"].lower() in ("q", "question") for label in labels)
    is_filmed = bool(SLUGLINE.search(text))
    is_acted = is_filmed or "play" in style or has_acts(draft) or len(SCENE.findall(text)) > 1
    for label, following in zip(labels, [*labels[1:], None], strict=True):
        name = ROLES.get(label["name"].lower(), label["name"]) if has_questions else label["name"]
        draft.mark(label.end(), Mark("turn", name))
        edits.append(Edit(*label.span(), LABEL, BREAK))
        if is_filmed:  # action follows the speech with no label of its own
            blocks = draft.blocks(label.end(), following.start() if following else None)
            speech = next((block for block in blocks if not DIRECTION.fullmatch(block[0].strip())), None)
            draft.mark(speech.end() if speech else label.end(), Mark("narration"))
    for line in re.finditer(r"(?m)^[^\S\n]*([\w ]{1,20}):.*", text[: labels[0].start()]):
        edits += [Edit(*line.span(), "front matter")] * bool(FIELD.fullmatch(line[1]))
    draft.edit(edits)
    if is_acted:
        mark_directions(draft)
    return is_acted


def mark_directions(draft: Draft) -> None:
    """A direction that tells of something is narration. An entrance or a tone of voice is left out."""
    for pattern in (SLUGLINE, SCENE):
        for scene in pattern.finditer(draft.text):
            draft.mark(scene.end(), Mark("narration"))
        draft.sub(pattern, HEADING, BREAK)
    edits = []
    for found in DIRECTION.finditer(draft.text):
        is_aside = (
            found[0][0] == "("
            and found[0][1].islower()
            and re.search(r"[\w,] $", draft.text[max(found.start() - 2, 0) : found.start()])
        )
        if is_aside and len(found[0].split()) > 2:  # the speaker's own parenthesis
            continue
        if MOVEMENT.match(found[0]) or len(found[0].split()) <= SHORT_DIRECTION or found[0][-1] not in "])":
            edits.append(draft.cut(*found.span(), "stage direction"))
        else:
            draft.mark(found.start(), Mark("direction"))
            draft.mark(found.end(), Mark("resumption"))
            edits += [Edit(at, at + 1, new=BREAK) for at in (found.start(), found.end() - 1)]
    draft.edit(edits)
