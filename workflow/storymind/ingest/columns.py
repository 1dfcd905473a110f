"""Which columns of a table hold the stories, and which name them."""

import itertools
import re
from dataclasses import dataclass
from statistics import mean

from storymind.core.errors import StorymindError
from storymind.ingest.cells import (
    ID_KEYS,
    PROSE_WORDS,
    TEXT_KEYS,
    column_key,
    is_no_answer,
    is_number,
    is_question,
)
from storymind.ingest.header import OPEN_ENDED
from storymind.ingest.table import Row, Table

# Enough to find the answers to a question that nearly everybody passed over.
ROWS_SAMPLED, CHARACTERS_SAMPLED = 5000, 2_000_000
NEVER_TEXT = re.compile(
    r"(?:prompt|question|instruction|stimulus|vignette)s?(?:text)?|(?:\w*(?:your|first|last|full|user))?name"
    r"|\w*email\w*|\w*title|author|timestamp|useragent"
)
# REDCap gives a record a row for each event, and for each repeat of a form.
REDCAP_PARTS = ("eventname", "repeatinstrument", "repeatinstance")
REDCAP_COLUMN = re.compile(r"redcap_\w+|\w+_complete|Complete\?(?: \(\d+\))?")


@dataclass(frozen=True)
class Profile:
    name: str
    answers: list[str]

    @property
    def words(self) -> float:
        return mean([len(answer.split()) for answer in self.answers] or [0])

    @property
    def repeats(self) -> bool:
        """As a prompt does, or a choice among options."""
        return len(self.answers) > 1 and len(set(self.answers)) <= max(len(self.answers) / 2, 1)

    @property
    def asks(self) -> bool:
        return sum(map(is_question, self.answers[:50])) > 0.8 * len(self.answers[:50])


def find_text_column(table: Table, ids: list[str]) -> str:
    sample = _sample(table)
    profiles = [
        Profile(name, [text for row in sample if (text := row[name]) and _is_words(text)])
        for name in table.names
        if name not in ids and not NEVER_TEXT.fullmatch(column_key(name))
    ]
    named = [
        profile
        for profile in profiles
        if column_key(re.sub(r" \(\d+\)$", "", profile.name)) in TEXT_KEYS
        or table.header.questions.get(profile.name) == OPEN_ENDED
    ]
    worded = [profile for profile in profiles if profile.answers]
    varied = [profile for profile in worded if not profile.repeats and not profile.asks]
    prose = [profile for profile in varied if profile.words >= PROSE_WORDS]
    # A column called `story` may hold only titles, and one called `response` only yes or no.
    answers = [
        p for p in named if p in varied and column_key(p.name) in ("response", "answer") and p.words >= 2
    ]
    tiers = (
        [profile for profile in named if profile in prose],
        [profile for profile in named if profile in worded and column_key(profile.name) == "text"],
        prose and prose + answers,
        [profile for profile in named if profile in worded],
        [profile for profile in varied if profile.words >= 2],
        [profile for profile in worded if profile.words >= PROSE_WORDS and not profile.asks],
        named,
        varied,
        worded,
        profiles if len(profiles) == 1 else [],
    )
    candidates = [profile.name for profile in next(filter(None, tiers), [])]
    if len(candidates) != 1:
        names = ", ".join(f"'{name[:60]}'" for name in (candidates or table.names)[:12])
        raise StorymindError(
            f"{table.path}: cannot tell which column holds the stories ({names}); "
            "name it with --text-column, once for each if there are several (the setting ingest.text_column)"
        )
    return candidates[0]


def find_id_columns(table: Table, given: str | None) -> list[str]:
    """None, where the rows are known by their numbers."""
    if given:
        return [table.name(given)]
    keys = {column_key(name): name for name in reversed(table.names)}
    if any(REDCAP_COLUMN.fullmatch(name) for name in table.names):
        parts = [name for name in table.names if column_key(name).removeprefix("redcap") in REDCAP_PARTS]
        if parts or re.search(r"(?i)id$|record", table.names[0]):  # it puts a record's id first
            return [table.names[0], *parts]
    order = ("responseid", "respondentid", *ID_KEYS) if len(table.header.rows) > 1 else ID_KEYS
    return [keys[key] for key in order if key in keys][:1]


def _is_words(text: str) -> bool:
    return not is_number(text) and not is_no_answer(text) and any(map(str.isalpha, text))


def _sample(table: Table) -> list[Row]:
    sample, size = [], 0
    for row in table.rows:
        sample.append(row)
        size += sum(len(cell) for cell in row.cells.values() if " " in cell)
        if len(sample) == ROWS_SAMPLED or size > CHARACTERS_SAMPLED:
            break
    table.rows = itertools.chain(sample, table.rows)
    return sample
