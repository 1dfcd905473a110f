"""The desires that were found, as a table in DesireDB's form, ready to be labelled."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa

from storymind.core.csv_tables import table_writer
from storymind.core.records import Cast, Desires, Story
from storymind.desires.passage import one_line, passages_of
from storymind.ingest.desiredb import LABEL, POST, PRIOR, SENTENCE

COLUMNS = (SENTENCE, PRIOR, POST, LABEL, "Desire-Verbal-Pattern", "Source-Story", "Source-Sentence")
EXPORT = pa.schema(dict.fromkeys(COLUMNS, pa.string()))


def write_table(
    stories: Iterable[Story],
    casts: Iterable[Cast],
    desires: Iterable[Desires],
    first_person_past: bool,
    folder: Path,
) -> None:
    with table_writer(folder / "desires_for_labelling", EXPORT) as add:
        for row in export_rows(stories, casts, desires, first_person_past):
            add([row])


def export_rows(
    stories: Iterable[Story], casts: Iterable[Cast], desires: Iterable[Desires], first_person_past: bool
) -> Iterator[dict[str, str]]:
    for story, cast, found in zip(stories, casts, desires, strict=True):
        for passage in passages_of(story, cast, found):
            desire, sentence = passage.desire, passage.sentence
            if first_person_past and not (desire.first_person and desire.past):
                continue
            pattern = story.text[desire.start : desire.end]
            lead, rest = story.text[sentence.start : desire.start], story.text[desire.end : sentence.end]
            marked = f"{lead}[{pattern}]{rest}" if pattern else sentence.text
            values = (
                " ".join(marked.split()),
                one_line(passage.before),
                one_line(passage.after),
                "",
                " ".join(pattern.split()),
                story.story_id,
                str(sentence.number),
            )
            yield dict(zip(COLUMNS, values, strict=True))
