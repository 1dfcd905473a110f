"""Every kind of input as stories, in reading order."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from storymind.config import Ingest
from storymind.errors import StorymindError
from storymind.files import locate
from storymind.ingest import desiredb, states
from storymind.ingest.archive import read_archive
from storymind.ingest.documents import DOCUMENT_SUFFIXES, read_document
from storymind.ingest.given import ExpectedLabels
from storymind.ingest.metadata import with_metadata
from storymind.ingest.rows import TEXT_KEYS, read_rocstories, read_texts
from storymind.ingest.sources import TABLE_SUFFIXES, Source
from storymind.ingest.table import Table, column_key, is_tabbed_table, read_table
from storymind.ingest.text import read_text
from storymind.records import Story

TEXT_SUFFIXES = {".txt", ".text", ".md", ""}
ARCHIVE_SUFFIXES = {".zip", ".json"}
MAX_STORY_CHARACTERS = 15_000_000
OVER_THE_LIMIT = f"over the limit of {MAX_STORY_CHARACTERS:,} characters for a story; split it"
STATES_KEYS = {column_key(column) for column in states.COLUMNS}
TELLING_KEYS = {"sentence1", column_key(desiredb.SENTENCE)}


def read_stories(sources: Iterable[Source], settings: Ingest, expected: ExpectedLabels) -> Iterator[Story]:
    metadata = locate(settings.metadata) if settings.metadata else None
    read = (_read_source(source, settings, expected) for source in sources if source.path != metadata)
    return checked(itertools.chain.from_iterable(read), settings)


def checked(stories: Iterable[Story], settings: Ingest) -> Iterator[Story]:
    """The stories up to the limit, with their metadata. Their ids must differ."""
    if settings.metadata:
        stories = with_metadata(stories, locate(settings.metadata), settings.id_column)
    ids: Counter[str] = Counter()
    for story in itertools.islice(stories, settings.limit):
        if len(story.text) > MAX_STORY_CHARACTERS:
            raise StorymindError(f"story '{story.story_id}' is {OVER_THE_LIMIT}")
        ids[story.story_id] += 1
        yield story
    if not ids:
        raise StorymindError("the input holds no stories")
    if repeated := [f"'{story_id}'" for story_id, count in ids.items() if count > 1]:
        more = f" and {len(repeated) - 10} more" if len(repeated) > 10 else ""
        raise StorymindError(
            f"each story needs its own id, but these repeat: {', '.join(repeated[:10])}{more}"
        )


def stories_of_table(table: Table, settings: Ingest, expected: ExpectedLabels) -> Iterator[Story]:
    if settings.text_column:
        return read_texts(table, settings.text_column, settings.id_column)
    if table.has(desiredb.SENTENCE):
        return desiredb.read_desiredb(table)
    if table.has("sentence1"):
        return read_rocstories(table, settings.id_column)
    if table.has("sentence", "character") or len(STATES_KEYS & set(table.names)) >= 3:
        if missing := [column for column in states.COLUMNS if not table.has(column)]:
            raise StorymindError(f"{table.path} looks like a states table, but has no column '{missing[0]}'")
        return states.read_states(table, expected)
    return read_texts(table, None, settings.id_column)


def is_desiredb(path: Path) -> bool:
    key = column_key(desiredb.SENTENCE)
    return path.suffix.lower() in TABLE_SUFFIXES and read_table(path, lambda keys: key in keys).has(key)


def _read_source(source: Source, settings: Ingest, expected: ExpectedLabels) -> Iterator[Story]:
    def is_header(keys: set[str]) -> bool:
        if settings.text_column:
            return column_key(settings.text_column) in keys
        return len(keys & STATES_KEYS) >= 2 or bool(keys & (TEXT_KEYS | TELLING_KEYS))

    path = source.path
    suffix = "" if " " in path.suffix else path.suffix.lower()  # as in "Mr. Finch"
    name = unicodedata.normalize("NFC", source.name[: len(source.name) - len(suffix)])
    try:
        if suffix in TEXT_SUFFIXES and path.stat().st_size > 4 * MAX_STORY_CHARACTERS:
            raise StorymindError(f"{path} is {OVER_THE_LIMIT}, or name it .tsv if it is a table")
        if suffix in TEXT_SUFFIXES and not source.in_folder and is_tabbed_table(path, is_header):
            yield from stories_of_table(read_table(path, is_header), settings, expected)
        elif suffix in TEXT_SUFFIXES | DOCUMENT_SUFFIXES:
            yield Story(name, read_text(path) if suffix in TEXT_SUFFIXES else read_document(path))
        elif source.in_folder:
            yield Story(
                source.name,
                "",
                skipped="not a text file; a folder's .txt, .md, .docx and .epub files are read",
            )
        elif suffix in ARCHIVE_SUFFIXES:
            yield from read_archive(path, expected, settings.unselected_emotion_rating)
        elif suffix in TABLE_SUFFIXES:
            yield from stories_of_table(read_table(path, is_header), settings, expected)
        else:
            known = ", ".join(sorted(TEXT_SUFFIXES - {""} | DOCUMENT_SUFFIXES | TABLE_SUFFIXES))
            raise StorymindError(f"{path}: cannot read {suffix} files; save it as one of {known}")
    except (OSError, StorymindError) as error:
        cause = f"cannot read {path}: {error.strerror or error}" if isinstance(error, OSError) else str(error)
        if not source.in_folder:
            raise StorymindError(cause) from error
        # One bad file must not cost the user the rest of the folder.
        yield Story(source.name, "", skipped=cause.replace(str(path), "the file"))
