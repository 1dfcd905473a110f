"""A table that gives files the columns that a table of stories would carry."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from storymind.core.errors import StorymindError
from storymind.core.records import Column, Story
from storymind.ingest.cells import ID_KEYS
from storymind.ingest.sources import DOCUMENT_SUFFIXES, TEXT_SUFFIXES
from storymind.ingest.table import Row, read_table

FILE_KEYS = ("file", "filename", "path", *ID_KEYS)
SUFFIXES = tuple(TEXT_SUFFIXES - {""} | DOCUMENT_SUFFIXES)


def with_metadata(stories: Iterable[Story], path: Path, id_column: str | None) -> Iterator[Story]:
    """A row names its story by id or by file name. A story with no row gets blanks."""
    table = read_table(path, FILE_KEYS, needs_header=True)
    named = [name for name in (id_column, *FILE_KEYS) if name and table.has(name)]
    key = table.name(named[0]) if named else table.names[0]
    rows: dict[str, Row] = {}
    for row in table.rows:
        if rows.setdefault(_plain(row[key]), row) is not row and row[key]:
            raise row.fault(f"'{row[key]}' already has a row")
    matched = False
    for story in stories:
        found = rows.get(_plain(story.story_id)) or rows.get(_plain(PurePosixPath(story.story_id).name))
        matched |= found is not None
        own = {column.name for column in story.columns}
        story.columns += [
            Column(f"metadata_{name}" if name in own else name, found[name] if found else "")
            for name in table.names
            if name != key
        ]
        yield story
    if not matched:
        raise StorymindError(
            f"{path}: no value of '{key}' is a story's id or file name; call that column 'file'"
        )


def _plain(name: str) -> str:
    name = unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")
    return name.rpartition(".")[0] if name.endswith(SUFFIXES) else name
