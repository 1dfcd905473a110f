"""Transcripts whose format says who speaks: subtitles, and tables of speaker and words."""

import io
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from storymind.core.errors import StorymindError
from storymind.core.records import Column, Story
from storymind.core.text import read_text
from storymind.ingest.cells import ID_KEYS
from storymind.ingest.composer import Composer
from storymind.ingest.table import Row, Table
from storymind.ingest.unpacking import check_size

MAX_SUBTITLE_BYTES = 100_000_000
# As Zoom and WhisperX put it before a cue's words.
SPEAKER = re.compile(r"\s*(?:>> ?)?\[?([^\W\d][^:.!?,\[\]\n]{0,40}(?:[.,] [^:.!?,\n]{1,30})?)\]?:\s")
SPEAKER_COLUMNS = ("speaker", "speaker name", "speaker id", "speaker label", "character name")
WORDS_COLUMNS = ("text", "words", "utterance", "transcript", "speech", "dialogue", "content", "line", "value")
GROUP_COLUMNS = (
    "interview",
    "interview id",
    "transcript id",
    "conversation id",
    "session",
    "session id",
    "file",
    *ID_KEYS,
)
TIMING = re.compile(r"(?m)^\d+:\d+[\d:.,]* ?-+>")
PAUSE_SECONDS = 2


def read_subtitles(path: Path, story_id: str) -> Story:
    import webvtt

    check_size(path, MAX_SUBTITLE_BYTES)
    try:
        file = webvtt.from_buffer(io.StringIO(read_text(path).lstrip()), path.suffix.lower()[1:])
    except ValueError as error:
        raise StorymindError(f"{path} is not a readable {path.suffix} file ({error})") from error
    # The library would pass over its words, or take its times for words.
    cues = file.captions
    for damage in (*file.parse_issues, *(f"after {cue.start}" for cue in cues if TIMING.search(cue.text))):
        raise StorymindError(f"{path} has a damaged cue: {damage}")
    named = [SPEAKER.match(cue.text) for cue in cues]
    has_names = 2 * sum(map(bool, named)) > len(named)
    composer, speaker, ended, said = Composer(), "", 0, ""
    for cue, name in zip(cues, named, strict=True):
        words = cue.text[name.end() :] if name and has_names and not cue.voice else cue.text
        who = " ".join((cue.voice or (name[1] if name and has_names else speaker)).split())
        if who != speaker:
            composer.turn(speaker := who)
        elif cue.start_in_seconds - ended >= PAUSE_SECONDS and said.rstrip().endswith((".", "?", "!")):
            composer.part()
        composer.add(f"{words} ")
        ended, said = cue.end_in_seconds, words
    return composer.story(story_id)


def read_turns(table: Table, story_id: str) -> Iterator[Story] | None:
    """A story for each interview; nothing unless the table's rows are turns, in which speakers come again."""
    speaker, words = (
        next(filter(None, map(table.find, names)), "") for names in (SPEAKER_COLUMNS, WORDS_COLUMNS)
    )
    if not speaker or not words:
        return None
    table.rows = iter(rows := list(table.rows))
    rows = [row for row in rows if row[words]]
    if not 1 < len({row[speaker] for row in rows}) < len(rows):
        return None
    groups = (
        name
        for name in filter(None, map(table.find, GROUP_COLUMNS))
        if len({row[name] for row in rows}) < len(rows)
    )
    group = next(groups, "")
    if not group and any(map(table.has, set(ID_KEYS) - {"id"})):  # respondents, of whom `speaker` is a trait
        return None
    table.reading.text_columns, table.reading.id_columns = [words], [group] * bool(group)
    interviews: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        interviews[row.required(group) if group else story_id].append(row)
    others = (name for name in table.names if name not in (speaker, words, group))
    carried = [
        name for name in others if all(len({row[name] for row in own}) == 1 for own in interviews.values())
    ]
    return (_interview(name, own, speaker, words, carried) for name, own in interviews.items())


def _interview(story_id: str, rows: list[Row], speaker: str, words: str, carried: list[str]) -> Story:
    composer = Composer()
    for who, turn in itertools.groupby(rows, lambda row: row[speaker]):
        if who:  # a blank goes on with the speaker above
            composer.turn(who)
        composer.add("".join(f"{row[words]} " for row in turn))
    story = composer.story(story_id)
    story.columns = [Column(name, rows[0][name]) for name in carried]
    return story
