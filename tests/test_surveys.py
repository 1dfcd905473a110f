"""Tables as surveys export them: every row is read, under its own id."""

import json

import pandas as pd
import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from helpers import INPUTS, LABELS, read, write_csv
from storymind import StorymindError
from storymind.config import load_config
from storymind.core.labels import WHOLE_STORY
from storymind.core.records import GivenState
from storymind.ingest.sources import MAX_FILE_BYTES, find_sources
from storymind.ingest.stories import Reader
from storymind.ingest.values import read_values

FIRST, SECOND = "I lost my keys and cried all morning.", "My brother came home at last, and we ate."


def texts(*paths, **ingest):
    return {story.story_id: story.text for story in read(*paths, **ingest)}


def columns(story):
    return {column.name: column.value for column in story.columns}


@pytest.mark.parametrize(
    ("name", "ids", "first_words"),
    [
        ("header-word-in-a-row.csv", "1 2 3 4", ""),
        ("repeated-prompt.csv", "1 2 3", "I "),
        ("blank-row.csv", "1 2 3", ""),
        ("with-codebook.xlsx", "1 2", "I wanted"),
        ("qualtrics.csv", "R_a1 R_b2 R_c3 R_d4 R_e5", "My sister"),
        ("surveymonkey.csv", "111 112", "I wanted"),
    ],
)
def test_an_export_gives_each_respondent_and_no_header(name, ids, first_words):
    found = texts(INPUTS / name)
    assert list(found) == ids.split()
    assert found[ids.split()[0]].startswith(first_words)


def test_what_was_taken_for_what_is_recorded(config):
    reader = Reader(config.ingest, LABELS)
    list(reader.read(find_sources([str(INPUTS / "qualtrics.csv"), str(INPUTS / "with-codebook.xlsx")], {})))
    qualtrics, workbook = reader.tables.values()
    assert (qualtrics.header_rows, qualtrics.text_columns) == ([1, 2, 3], ["Q2"])
    assert (qualtrics.id_columns, qualtrics.rows, bool(workbook.sheet)) == (["ResponseId"], 5, True)
    with pytest.raises(StorymindError, match="has no sheet 'waves'"):
        read(INPUTS / "with-codebook.xlsx", sheet="waves")


def test_a_table_with_no_header_keeps_its_first_story(tmp_path):
    assert texts(write_csv(tmp_path / "a.csv", [[FIRST], [SECOND]])) == {"1": FIRST, "2": SECOND}
    rows = [["34", FIRST], ["51", SECOND]]
    assert texts(write_csv(tmp_path / "a.csv", rows)) == {"1": FIRST, "2": SECOND}


def test_google_forms_repeats_questions_and_ends_them_with_a_stop(tmp_path):
    asked = "Describe a hard day you had."
    rows = [["Timestamp", "Why?", asked, "Why?"], ["2024/01/02 9:00:00", "a", FIRST, "b"]]
    [story] = read(write_csv(tmp_path / "a.csv", rows))
    assert (story.text, columns(story)["Why? (1)"], columns(story)["Why? (2)"]) == (FIRST, "a", "b")


def test_redcap_gives_a_record_a_row_for_each_event(tmp_path):
    rows = [["study_id", "redcap_event_name", "diary"], ["7", "week_1", FIRST], ["7", "week_2", SECOND]]
    assert texts(write_csv(tmp_path / "a.csv", rows)) == {"7/week_1": FIRST, "7/week_2": SECOND}


def test_short_or_mostly_blank_answers_are_found(tmp_path):
    rows = [["age", "how_it_felt"], ["30", ""], ["41", "Very sad"], ["52", ""], ["63", ""]]
    assert texts(write_csv(tmp_path / "a.csv", rows)) == {"1": "", "2": "Very sad", "3": "", "4": ""}


def test_several_questions_are_the_chapters_of_one_story(tmp_path):
    rows = [["id", "Q1", "Q2"], ["a", FIRST, SECOND], ["b", "n/a", SECOND]]
    both, one = read(write_csv(tmp_path / "a.csv", rows), text_column=["q1", "Q2"])
    assert [(part.title, both.text[part.start : part.end]) for part in both.chapters] == [
        ("Q1", FIRST),
        ("Q2", SECOND),
    ]
    assert (one.text, one.chapters[0].number) == (SECOND, 2)


@pytest.mark.parametrize(
    ("values", "ids"),
    [
        (pd.DataFrame({"text": [FIRST, None, SECOND]}), ["1", "2", "3"]),
        (pd.DataFrame({"text": [FIRST, None, SECOND]}, index=list("xyz")), ["x", "y", "z"]),
        (pd.Series([FIRST, None, SECOND], index=[10, 20, 30]), ["10", "20", "30"]),
        ([FIRST, None, SECOND], ["1", "2", "3"]),
    ],
)
def test_a_missing_value_shifts_no_id(config, values, ids):
    stories = list(read_values(values, Reader(config.ingest, LABELS)))
    assert [(story.story_id, story.text) for story in stories] == [
        *zip(ids, [FIRST, "", SECOND], strict=True)
    ]


def test_columns_that_differ_only_in_punctuation_are_all_kept():
    kept = columns(read(INPUTS / "similar-columns.csv")[0])
    assert {"Q1.1": "a", "Q11": "b", "score": "4", "score %": "40"}.items() <= kept.items()


def test_other_ways_to_save_the_same_stories(tmp_path):
    expected = {"1": '"No," I said. Then I left.', "2": SECOND}
    (tmp_path / "a.tsv").write_text("id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in expected.items()))
    (tmp_path / "a.json").write_text(json.dumps([{"id": n, "text": text} for n, text in expected.items()]))
    (tmp_path / "b.json").write_text(json.dumps(list(expected.values())))
    pd.DataFrame({"text": [text.encode() for text in expected.values()]}).to_parquet(tmp_path / "a.parquet")
    assert [texts(path) for path in tmp_path.iterdir()] == [expected] * 4


def test_an_oversized_file_costs_a_folder_only_itself(tmp_path):
    (tmp_path / "a.txt").write_text(FIRST)
    for name in ("film.mp4", "huge.txt"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(MAX_FILE_BYTES + 1)
    assert [story.skipped[:14] for story in read(tmp_path)] == ["", "not a text fil", "over the limit"]


def test_a_label_column_codes_the_whole_answer_except_in_analysis(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["text", "blame"], [FIRST, "Self"], [SECOND, ""]])
    reader = Reader(load_config().ingest, {"blame": None}, reads_codes=True)
    assert [story.codes for story in reader.read(find_sources([str(path)], {}))] == [
        [GivenState(WHOLE_STORY, "", ["blame"], ["blame:self"])],
        [],
    ]
    assert not read(path)[0].codes


def test_no_code_of_a_sheet_is_dropped(tmp_path):
    rows = [
        ["story_id", "sentence_number", "sentence", "character", "appears", "plutchik", "sampled_from"],
        ["a", "all", "Al ran. It rained.", "", "", "fear", "a"],
        ["a", "1", "Al ran.", "Al", "True", "joy", "a"],
        ["a", "2", "It rained.", "", "", "sadness", "a"],
    ]
    [story] = read(write_csv(tmp_path / "a.csv", rows))
    assert [(state.sentence_number, state.character, *state.labels) for state in story.coded] == [
        (1, "Al", "plutchik:joy"),
        (2, "Narrator", "plutchik:sadness"),
        (WHOLE_STORY, "", "plutchik:fear"),
    ]


ANSWERS = [
    FIRST,
    SECOND,
    "Sad.",
    "text",
    "content",
    "A good story",
    "Narrative",
    "ok I guess",
    "",
    "Response",
]
ANSWERS += ['"Why?" she said; I had no idea, really.', "Two lines.\nI cried."]
CELLS = ["content", "narrative", "text", "calm", "id", ""]


@st.composite
def tables(draw):
    """The rows, and the stories that they hold."""
    answers = draw(st.lists(st.none() | st.sampled_from(ANSWERS), max_size=6))
    answers.insert(draw(st.integers(0, len(answers))), FIRST)
    answers.append(SECOND)
    export = draw(st.sampled_from(["plain", "with ids", "qualtrics", "surveymonkey"]))
    name = draw(st.sampled_from(["text", "Story", "Q3", "What happened to you?"]))
    header = {
        "plain": [["age", "mood", name]],
        "with ids": [["ID", "mood", name]],
        "qualtrics": [
            ["ResponseId", "Q1", "Q3"],
            ["Response ID", "How do you feel?", "Tell us what happened."],
            ['{"ImportId":"_recordId"}', '{"ImportId":"QID1"}', '{"ImportId":"QID3"}'],
        ],
        "surveymonkey": [["Respondent ID", "Mood", name], ["", "Response", "Open-Ended Response"]],
    }[export]
    title = draw(st.sampled_from([[], [["Our survey"]], [["Diary study, wave 2", "", ""], []], [[], []]]))
    header[1:1] = [[]] * (len(header) > 1 and draw(st.booleans()))
    rows, stories = [], {}
    for number, answer in enumerate(answers, 1):
        key = str(20 + number) if export == "plain" else f"R_{number}"
        rows.append(["", "", ""] if answer is None else [key, draw(st.sampled_from(CELLS)), answer])
        if export == "plain" or answer is not None:
            stories[str(number) if export == "plain" else key] = answer or ""
    return [*title, *header, *rows], stories


@settings(max_examples=300)
@given(table=tables(), delimiter=st.sampled_from(",;\t"))
def test_a_random_table_is_read_whole_or_refused_with_its_cause(tmp_path_factory, table, delimiter):
    rows, expected = table
    path = write_csv(tmp_path_factory.getbasetemp() / "random.csv", rows, delimiter=delimiter)
    try:
        found = texts(path)
    except StorymindError as error:
        event("refused")
        assert "cannot tell which column" in str(error)
        found = texts(path, text_column=next(row[2] for row in rows if len(row) > 2 and row[2]))
    assert found == expected
