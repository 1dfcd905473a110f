"""The optional columns of a `states` table that point into its sentences, by offsets in the whole text."""

import itertools
import re
from collections.abc import Container

from storymind.core.labels import EMOTIONS, normal
from storymind.core.records import Cue, Story
from storymind.ingest.given import split_cell
from storymind.ingest.table import Row

ORIGIN = "sentence_start"
COLUMNS = (ORIGIN, "sentence_end", "mention_start", "mention_end", "cues")
CUE = re.compile(r"\s*(\w+) *: *(\d+) *- *(\d+)\s*")


def paragraph_openings(rows: list[Row]) -> set[int]:
    """The sentences that stand more than a space after the one before."""
    if not all(row[ORIGIN] and row["sentence_end"] for row in rows):
        return set()
    ordered = sorted({row.whole_number("sentence_number"): row for row in rows}.items())
    return {
        number
        for (_, before), (number, row) in itertools.pairwise(ordered)
        if row.whole_number(ORIGIN, 0) > before.whole_number("sentence_end", 0) + 1
    }


def read_marks(story: Story, rows: list[Row], filled: Container[str]) -> None:
    """A column that is `filled` nowhere in the table counts as absent."""
    sentences = {sentence.number: sentence for sentence in story.sentences}
    states = {(state.sentence_number, state.character): state for state in story.states}

    def placed(row: Row, start: int, end: int) -> tuple[int, int]:
        sentence = sentences[row.whole_number("sentence_number")]
        shift = sentence.start - row.whole_number(ORIGIN, 0)
        if not sentence.start <= start + shift < end + shift <= sentence.end:
            raise row.fault(f"{start}-{end} is not in the sentence, which starts at {row[ORIGIN]}")
        return start + shift, end + shift

    marks_mentions, story.cues_are_given = (
        ORIGIN in filled and name in filled for name in ("mention_start", "cues")
    )
    for row in rows:
        key = row.whole_number("sentence_number"), row["character"] and row.name("character")
        if (state := states.get(key)) and marks_mentions and row["mention_start"]:
            start = row.whole_number("mention_start", 0)
            state.mention = placed(row, start, start + 1)[0]
        elif state:
            state.appears = not marks_mentions and (not row["appears"] or row.flag("appears"))
        if state:
            state.speaks = row.flag("speaks") if row["speaks"] else marks_mentions and not state.appears
        for written in split_cell(row["cues"]) if story.cues_are_given else ():
            if not (cue := CUE.fullmatch(written)) or normal(cue[1]) not in EMOTIONS:
                raise row.fault(
                    f"the cue '{written}' is not an emotion and its offsets, such as fear:120-128"
                )
            story.cues.append(Cue(normal(cue[1]), *placed(row, int(cue[2]), int(cue[3]))))
