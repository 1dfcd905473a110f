"""Tables with a story in each row: columns of texts, or ROCStories' columns of sentences."""

import re
from collections.abc import Iterator

from storymind.core.labels import WHOLE_STORY, ExpectedLabels
from storymind.core.records import Chapter, Column, GivenState, Story
from storymind.ingest.cells import column_key, is_no_answer
from storymind.ingest.columns import find_id_columns, find_text_column
from storymind.ingest.given import row_labels, story_of_sentences
from storymind.ingest.table import Row, Table


def read_rocstories(table: Table, id_column: str | None) -> Iterator[Story]:
    numbered = {
        int(key[8:]): name for name in table.names if re.fullmatch(r"sentence\d+", key := column_key(name))
    }
    columns = [numbered[number] for number in sorted(numbered)]
    for story_id, row, carried in _identified(table, find_id_columns(table, id_column), columns):
        story = story_of_sentences(story_id, dict(enumerate(filter(None, map(row.__getitem__, columns)), 1)))
        story.columns = carried
        yield story


def read_texts(
    table: Table, text_columns: list[str], id_column: str | None, codes: ExpectedLabels
) -> Iterator[Story]:
    """`codes` are the tasks whose columns, if the table has them, hold labels for a whole answer."""
    ids = find_id_columns(table, id_column)
    tasks = {task: known for task, known in codes.items() if table.has(task)}
    columns = list(dict.fromkeys(map(table.name, text_columns))) or [
        find_text_column(table, [*ids, *map(table.find, tasks)])
    ]
    if tasks:
        table.rows = iter(rows := list(table.rows))
        tasks = {task: known for task, known in tasks.items() if any(row[task] for row in rows)}
    for story_id, row, carried in _identified(table, ids, columns):
        story = (
            _joined(story_id, row, columns) if columns[1:] else Story(story_id, row.cells.get(columns[0], ""))
        )
        story.columns = carried
        if any(row[task] for task in tasks) and story.text.strip():
            story.codes = [GivenState(WHOLE_STORY, "", list(tasks), row_labels(row, tasks))]
        yield story


def _joined(story_id: str, row: Row, columns: list[str]) -> Story:
    """Each question's answer is a chapter, so that a respondent stays one story."""
    story = Story(story_id, "")
    for number, name in enumerate(columns, 1):
        if row[name] and not is_no_answer(row[name]):
            story.text += "\n\n" * bool(story.text)
            story.chapters.append(Chapter(number, name, len(story.text), len(story.text) + len(row[name])))
            story.text += row[name]
    return story


def _identified(table: Table, ids: list[str], used: list[str]) -> Iterator[tuple[str, Row, list[Column]]]:
    table.reading.text_columns, table.reading.id_columns = used, ids
    carried = [name for name in table.names if name not in used and [name] != ids]
    for row in table.rows:
        if ids and not any(row[column] for column in (ids[0], *used)):
            table.reading.rows_left_out += [row.number] * (not row.is_blank)  # a note or a total
            table.reading.rows -= 1
            continue
        story_id = (
            "/".join(filter(None, [row.required(ids[0]), *map(row.__getitem__, ids[1:])])) if ids else ""
        )
        yield story_id or str(row.position), row, [Column(name, row[name]) for name in carried]
