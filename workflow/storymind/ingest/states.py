"""The `states` table: one row for each character in each sentence, with or without labels."""

from collections import defaultdict
from collections.abc import Iterator

from storymind.core.labels import NARRATOR, WHOLE_STORY, ExpectedLabels, normal
from storymind.core.records import Column, GivenState, Story
from storymind.ingest import marked
from storymind.ingest.given import row_labels, story_of_sentences
from storymind.ingest.table import Row, Table

COLUMNS = ("story_id", "sentence_number", "sentence", "character")
OWN_COLUMNS = (*COLUMNS, "character_id", "appears", "speaks", "labelled", "changed_by_inference")
# The column that tells a coding sheet, whose labels can only be a coder's.
SHEET_MARK = "sampled_from"
# In place of a sentence's number, for the row whose labels are those of the whole story.
ALL_SENTENCES = "all"
SPLITS = {"": "", "train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ["validation", "valid", "val", "dev"], "validation"
)


def read_states(table: Table, expected: ExpectedLabels) -> Iterator[Story]:
    table.reading.text_columns, table.reading.id_columns = [table.name("sentence")], [table.name("story_id")]
    stories: dict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        if not row.is_blank:
            stories[row.name("story_id")].append(row)
    # A blank cell means "no label", unless nobody has filled the column.
    used = {
        (task, _is_whole(row)) for rows in stories.values() for row in rows for task in expected if row[task]
    }
    filled = {
        name
        for name in filter(table.has, marked.COLUMNS)
        if any(row[name] for rows in stories.values() for row in rows)
    }
    own = set(map(table.find, (*OWN_COLUMNS, *marked.COLUMNS, *expected)))
    carried = [
        name
        for name in table.names
        if name not in own
        and not name.startswith("p_")
        and all(len({row[name] for row in rows}) == 1 for rows in stories.values())
    ]
    for story_id, rows in stories.items():
        wholes, parts = ([row for row in rows if _is_whole(row) == whole] for whole in (True, False))
        if not parts:
            raise rows[0].fault(f"story '{story_id}' has no row with a sentence's number")
        story = story_of_sentences(story_id, _sentences(parts), marked.paragraph_openings(parts))
        story.cast_is_given = True
        story.split = _split(rows)
        story.columns = [Column(name, rows[0][name]) for name in carried]
        # In a sheet, a story with no label at all is one that the coder has not reached.
        is_coded = (
            any(row[task] for row in rows for task in expected)
            if table.has(SHEET_MARK)
            else not table.has("labelled")
        )
        # Where a task has a code for the whole story alone, its sentences' blanks do not mean "none".
        of_whole = {t for t in expected if any(row[t] for row in wholes) or (t, False) not in used}
        of_parts = {t for t in expected if any(row[t] for row in parts) or t not in of_whole}
        story.states = _states(parts, {t: expected[t] for t in expected if t in of_parts}, is_coded)
        marked.read_marks(story, parts, filled)
        tasks = {task: expected[task] for task in expected if task in of_whole and (task, True) in used}
        story.codes = [state for state in _states(wholes, tasks, is_coded) if state.coded]
        if story.codes and not story.states:
            story.states = [GivenState(sentence.number, NARRATOR) for sentence in story.sentences]
        cast = {state.character for state in story.states}
        if strangers := [code.character for code in story.codes if code.character not in {"", *cast}]:
            raise wholes[0].fault(f"'{strangers[0]}' is in no sentence of story '{story_id}'")
        yield story


def _is_whole(row: Row) -> bool:
    return row["sentence_number"].casefold() == ALL_SENTENCES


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


def _states(rows: list[Row], tasks: ExpectedLabels, is_coded: bool) -> list[GivenState]:
    states: dict[tuple[int, str], GivenState] = {}
    for row in rows:
        labels = row_labels(row, tasks)
        # Whatever a coder wrote counts, even beside the sheet's own "does not appear".
        is_coders = bool(labels) and row.table.has(SHEET_MARK)
        if _is_whole(row):
            key = WHOLE_STORY, row["character"] and row.name("character")
        elif is_coders or ((row["character"] or labels) and _appears(row)):
            name = NARRATOR if is_coders and not row["character"] else row.name("character")
            key = row.whole_number("sentence_number"), name
        else:
            continue  # the row only gives a sentence
        if key in states:
            place = f"sentence {row['sentence_number']} of story '{row['story_id']}'"
            raise row.fault(f"'{key[1]}' already has a row for {place}")
        coded = row.flag("labelled") if row["labelled"] else is_coded
        states[key] = GivenState(*key, list(tasks), labels) if coded else GivenState(*key)
    return sorted(states.values(), key=lambda state: state.sentence_number)


def _appears(row: Row) -> bool:
    if row["character_id"] and (row["character"] == NARRATOR or (row["speaks"] and row.flag("speaks"))):
        return True  # our own tables give a narrator or a speaker a row, mentioned or not
    may_be_blank = row.table.has(SHEET_MARK) or not row.table.has("appears")
    return (may_be_blank and not row["appears"]) or row.flag("appears")
