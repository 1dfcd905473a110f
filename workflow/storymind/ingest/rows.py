"""Tables with a story in each row: a column of texts, or ROCStories' columns of sentences."""

import dataclasses
import itertools
import re
from collections.abc import Iterator
from statistics import mean

from storymind.errors import StorymindError
from storymind.ingest.given import story_of_sentences
from storymind.ingest.table import Row, Table
from storymind.records import Column, Story

TEXT_KEYS = {"text", "story", "narrative", "storytext", "response", "content", "body", "transcript"}
ID_KEYS = ("storyid", "id", "responseid", "participantid", "respondentid", "docid", "documentid")
PROSE_WORDS = 6
ROWS_SAMPLED = 200


def read_rocstories(table: Table, id_column: str | None) -> Iterator[Story]:
    columns = sorted((int(key[8:]), key) for key in table.names if re.fullmatch(r"sentence\d+", key))
    for story_id, row, carried in _identified(table, id_column, [key for _, key in columns]):
        sentences = [row[key] for _, key in columns if row[key]]
        story = story_of_sentences(story_id, dict(enumerate(sentences, 1)))
        story.columns = carried
        yield story


def read_texts(table: Table, text_column: str | None, id_column: str | None) -> Iterator[Story]:
    sample = list(itertools.islice(table.rows, ROWS_SAMPLED))
    table = dataclasses.replace(table, rows=itertools.chain(sample, table.rows))
    key = table.key(text_column) if text_column else _find_text_column(table, sample)
    for story_id, row, carried in _identified(table, id_column, [key]):
        yield Story(story_id, row.cells.get(key, ""), columns=carried)


def _find_text_column(table: Table, sample: list[Row]) -> str:
    words = {key: mean([len(row[key].split()) for row in sample if row[key]] or [0]) for key in table.names}
    prose = [key for key in table.names if words[key] >= PROSE_WORDS]
    named = [key for key in table.names if key in TEXT_KEYS]
    candidates = [key for key in named if key in prose] or prose or named
    if len(candidates) != 1:
        names = ", ".join(f"'{table.names[key][:40]}'" for key in candidates or table.names)
        raise StorymindError(
            f"{table.path}: cannot tell which column holds the stories ({names}); "
            "name it with --text-column or the setting ingest.text_column"
        )
    if candidates[0] not in named and re.search(r"\w \w.*[.!]$", table.names[candidates[0]]):
        raise StorymindError(
            f"{table.path}: the first row reads like a story; add a header row or use --text-column"
        )
    return candidates[0]


def _identified(
    table: Table, id_column: str | None, used: list[str]
) -> Iterator[tuple[str, Row, list[Column]]]:
    key = table.key(id_column) if id_column else next((k for k in ID_KEYS if k in table.names), None)
    carried = {other: name for other, name in table.names.items() if other != key and other not in used}
    for number, row in enumerate(table.rows, 1):
        if key and not any(row[column] for column in (key, *used)):
            continue  # a note or a total beside the table
        story_id = row.required(table.names[key]) if key else str(number)
        yield (
            story_id,
            row,
            [Column(name, row.cells.get(other, "").strip()) for other, name in carried.items()],
        )
