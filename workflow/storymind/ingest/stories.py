"""Every kind of input as stories, in reading order."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from storymind.config import Ingest
from storymind.core.errors import StorymindError
from storymind.core.files import locate
from storymind.core.labels import ExpectedLabels
from storymind.core.records import Story, TableReading
from storymind.core.text import read_text
from storymind.ingest import desiredb, states
from storymind.ingest.archive import is_archive, read_archive
from storymind.ingest.cells import is_no_answer
from storymind.ingest.documents import read_document
from storymind.ingest.metadata import with_metadata
from storymind.ingest.pdf import read_pdf
from storymind.ingest.rows import read_rocstories, read_texts
from storymind.ingest.sources import (
    DOCUMENT_SUFFIXES,
    SUBTITLE_SUFFIXES,
    TABLE_SUFFIXES,
    TEXT_SUFFIXES,
    Source,
)
from storymind.ingest.table import Table, is_tabbed_table, read_table
from storymind.ingest.transcripts import read_subtitles, read_turns

MAX_STORY_CHARACTERS = 15_000_000
OVER_THE_LIMIT = f"over the limit of {MAX_STORY_CHARACTERS:,} characters for a story; split it"


class Reader:
    """With `reads_codes`, a table of texts has labels in its tasks' columns; otherwise they are only carried.

    `tables` says how each table was read, by its place among the sources.
    """

    def __init__(self, settings: Ingest, expected: ExpectedLabels, reads_codes: bool = False) -> None:
        self.settings, self.expected, self.reads_codes = settings, expected, reads_codes
        self.given = [*settings.text_column, *filter(None, [settings.id_column])]
        self.tables: dict[int, TableReading] = {}

    def read(self, sources: Iterable[Source]) -> Iterator[Story]:
        metadata = locate(self.settings.metadata) if self.settings.metadata else None
        read = (
            self._of_source(source, place) for place, source in enumerate(sources) if source.path != metadata
        )
        return self.checked(itertools.chain.from_iterable(read))

    def checked(self, stories: Iterable[Story]) -> Iterator[Story]:
        """The stories up to the limit, with their metadata. Their ids must differ."""
        settings = self.settings
        if settings.metadata:
            stories = with_metadata(stories, locate(settings.metadata), settings.id_column)
        ids: Counter[str] = Counter()
        for story in itertools.islice(stories, settings.limit):
            if len(story.text) > MAX_STORY_CHARACTERS:
                raise StorymindError(f"story '{story.story_id}' is {OVER_THE_LIMIT}")
            if is_no_answer(story.text) and not story.cast_is_given:
                story.skipped = "no answer"
            ids[story.story_id] += 1
            yield story
        if not ids:
            raise StorymindError("the input holds no stories")
        if repeated := [f"'{story_id}'" for story_id, count in ids.items() if count > 1]:
            more = f" and {len(repeated) - 10} more" if len(repeated) > 10 else ""
            raise StorymindError(
                f"each story needs its own id, but these repeat: {', '.join(repeated[:10])}{more}"
            )

    def of_table(self, table: Table, place: int = 0) -> Iterator[Story]:
        self.tables[place] = table.reading
        turns = None if self.settings.text_column or self.reads_codes else read_turns(table, str(place + 1))
        for story in turns or self._by_kind(table):
            story.is_row = True
            yield story

    def _by_kind(self, table: Table) -> Iterator[Story]:
        settings, codes = self.settings, self.expected if self.reads_codes else {}
        if settings.text_column:
            return read_texts(table, settings.text_column, settings.id_column, codes)
        if table.has(desiredb.SENTENCE):
            return desiredb.read_desiredb(table)
        if table.has("sentence1"):
            return read_rocstories(table, settings.id_column)
        if table.has("sentence", "character") or sum(map(table.has, states.COLUMNS)) >= 3:
            if missing := [column for column in states.COLUMNS if not table.has(column)]:
                raise StorymindError(
                    f"{table.path} looks like a states table, but has no column '{missing[0]}'"
                )
            return states.read_states(table, self.expected)
        return read_texts(table, [], settings.id_column, codes)

    def _of_source(self, source: Source, place: int) -> Iterator[Story]:
        path, suffix = source.path, source.suffix
        name = unicodedata.normalize("NFC", source.name[: len(source.name) - len(suffix)])
        try:
            if refusal := source.refusal:
                yield Story(source.name, "", skipped=refusal)
            elif suffix in TEXT_SUFFIXES and path.stat().st_size > 4 * MAX_STORY_CHARACTERS:
                raise StorymindError(f"{path} is {OVER_THE_LIMIT}, or name it .tsv if it is a table")
            elif is_archive(path):
                yield from read_archive(path, self.expected, self.settings.unselected_emotion_rating)
            elif suffix in TABLE_SUFFIXES or (
                suffix in TEXT_SUFFIXES and not source.in_folder and is_tabbed_table(path, self.given)
            ):
                yield from self.of_table(read_table(path, self.given, self.settings.sheet), place)
            elif suffix in TEXT_SUFFIXES | DOCUMENT_SUFFIXES:
                read = {".pdf": read_pdf} | dict.fromkeys(SUBTITLE_SUFFIXES, read_subtitles)
                story = read.get(suffix, _read_plain if suffix in TEXT_SUFFIXES else read_document)(
                    path, name
                )
                if len(story.text) > MAX_STORY_CHARACTERS:
                    raise StorymindError(f"{path} is {OVER_THE_LIMIT}")
                yield story
            else:
                known = ", ".join(sorted(TEXT_SUFFIXES - {""} | DOCUMENT_SUFFIXES | TABLE_SUFFIXES))
                raise StorymindError(f"{path}: cannot read {suffix} files; save it as one of {known}")
        except (OSError, StorymindError) as error:
            cause = (
                f"cannot read {path}: {error.strerror or error}" if isinstance(error, OSError) else str(error)
            )
            if not source.in_folder:
                raise StorymindError(cause) from error
            # One bad file must not cost the user the rest of the folder.
            yield Story(source.name, "", skipped=cause.replace(str(path), "the file"))


def _read_plain(path: Path, story_id: str) -> Story:
    return Story(story_id, read_text(path), markup="markdown" * (path.suffix.lower() in (".md", ".markdown")))


def is_desiredb(path: Path, sheet: str | None) -> bool:
    is_table = path.suffix.lower() in TABLE_SUFFIXES and not is_archive(path)
    return is_table and read_table(path, sheet=sheet, needs_header=True).has(desiredb.SENTENCE)
