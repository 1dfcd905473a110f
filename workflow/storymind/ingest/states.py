"""The `states` table: one row for each character in each sentence, with or without labels."""

from collections import defaultdict
from collections.abc import Iterator

from storymind.ingest.given import ExpectedLabels, checked_labels, split_cell, story_of_sentences
from storymind.ingest.table import Row, Table, column_key
from storymind.labels import normal
from storymind.records import Column, GivenState, Story

COLUMNS = ("story_id", "sentence_number", "sentence", "character")
OWN_COLUMNS = (*COLUMNS, "character_id", "appears", "labelled", "changed_by_inference")
# The column that tells a coding sheet, whose labels can only be a coder's.
SHEET_MARK = "sampled_from"
SPLITS = {"": "", "train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ["validation", "valid", "val", "dev"], "validation"
)


def read_states(table: Table, expected: ExpectedLabels) -> Iterator[Story]:
    stories: dict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        stories[row.name("story_id")].append(row)
    # A blank cell means "no label", unless nobody has filled the column.
    tasks = {
        task: known
        for task, known in expected.items()
        if any(row[task] for rows in stories.values() for row in rows)
    }
    own = {column_key(name) for name in (*OWN_COLUMNS, *expected)}
    carried = [
        name
        for key, name in table.names.items()
        if key not in own
        and not name.startswith("p_")
        and all(len({row[name] for row in rows}) == 1 for rows in stories.values())
    ]
    for story_id, rows in stories.items():
        story = story_of_sentences(story_id, _sentences(rows))
        story.cast_is_given = True
        story.split = _split(rows)
        story.states = _states(table, rows, tasks)
        story.columns = [Column(name, rows[0][name]) for name in carried]
        yield story


def _sentences(rows: list[Row]) -> dict[int, str]:
    sentences: dict[int, str] = {}
    for row in rows:
        number, text = row.whole_number("sentence_number"), row.required("sentence")
        if sentences.setdefault(number, text).split() != text.split():
            raise row.fault(f"sentence {number} of story '{row['story_id']}' differs from an earlier row's")
    return sentences


def _split(rows: list[Row]) -> str:
    for row in rows:
        if normal(row["split"]) not in SPLITS:
            raise row.fault(f"the split is '{row['split']}', but must be train, validation or test")
        if SPLITS[normal(row["split"])] != SPLITS[normal(rows[0]["split"])]:
            raise row.fault(f"story '{row['story_id']}' is in more than one split")
    return SPLITS[normal(rows[0]["split"])]


def _states(table: Table, rows: list[Row], tasks: ExpectedLabels) -> list[GivenState]:
    states: dict[tuple[int, str], GivenState] = {}
    # In a sheet, a story with no label at all is one that the coder has not reached.
    by_default = (
        any(row[task] for row in rows for task in tasks)
        if table.has(SHEET_MARK)
        else not table.has("labelled")
    )
    for row in rows:
        where = f"{row.path}, row {row.number}"
        labels = [
            label
            for task, known in tasks.items()
            for label in checked_labels(task, split_cell(row[task]), known, where)
        ]
        if not row["character"] and not labels:
            continue  # the row only gives a sentence
        if table.has("appears") and not row.flag("appears"):
            continue
        key = row.whole_number("sentence_number"), row.name("character")
        if key in states:
            raise row.fault(
                f"'{key[1]}' already has a row for sentence {key[0]} of story '{row['story_id']}'"
            )
        coded = row.flag("labelled") if row["labelled"] else by_default
        states[key] = GivenState(*key, list(tasks), labels) if coded else GivenState(*key)
    return sorted(states.values(), key=lambda state: state.sentence_number)
