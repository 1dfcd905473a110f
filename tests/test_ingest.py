import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import INPUTS, SAMPLE, read, write_csv
from storymind import StorymindError
from storymind.core.csv_tables import spreadsheet_safe
from storymind.core.records import GivenState, Story
from storymind.core.storage import read_records
from storymind.ingest.run import unseen_stories
from storymind.ingest.shards import write_shards

HEADER = ["story_id", "sentence_number", "sentence", "character", "appears", "maslow", "reiss", "plutchik"]
ROWS = [
    ["007", "1", "Zoë ran; she said “hi”, twice.", "Zoë", "True", "love", "family|contact", "joy"],
    ["007", "1", "Zoë ran; she said “hi”, twice.", "Tom", "False", "", "", "fear"],
    ["007", "2", "Tom ate.", "Tom", "True", "", "", ""],
]
TASKS = ["maslow", "reiss", "plutchik"]


def test_a_states_table_gives_sentences_cast_and_labels(tmp_path):
    [story] = read(write_csv(tmp_path / "a.csv", [HEADER, *ROWS]))
    assert story.story_id == "007"
    assert [story.text[s.start : s.end] for s in story.sentences] == [ROWS[0][2], "Tom ate."]
    assert story.states == [
        GivenState(1, "Zoë", TASKS, ["maslow:love", "reiss:family", "reiss:contact", "plutchik:joy"]),
        GivenState(2, "Tom", TASKS, []),
    ]


@given(
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    recase=st.sampled_from([str.lower, str.upper, lambda name: name.replace("_", " ").title()]),
    title=st.sampled_from([[], [["My stories"]], [["Stories, coded; spring", ""], []]]),
    order=st.permutations(ROWS),
    blank=st.booleans(),
)
def test_a_table_reads_the_same_however_it_was_saved(
    tmp_path_factory, delimiter, encoding, newline, recase, title, order, blank
):
    folder = tmp_path_factory.mktemp("saved")
    body = [[*row[:4], *map(str.upper, row[4:])] for row in order]
    rows = [*title, list(map(recase, HEADER)), *[[""] * 8] * blank, *body, *[[]] * blank]
    saved = write_csv(folder / "saved.CSV", rows, encoding, delimiter=delimiter, lineterminator=newline)
    assert read(saved) == read(write_csv(folder / "clean.csv", [HEADER, *ROWS]))


@given(
    st.lists(st.text("ab =+-@'\",;\n\té😀", min_size=1).map(lambda text: f"{text}x"), min_size=1, max_size=4)
)
def test_any_text_survives_our_own_csv(tmp_path_factory, texts):
    rows = [["id", "text"], *([number, spreadsheet_safe(text)] for number, text in enumerate(texts))]
    path = write_csv(tmp_path_factory.mktemp("texts") / "texts.csv", rows, "utf-8-sig")
    assert [story.text for story in read(path)] == texts


@pytest.mark.parametrize("number", ["2.0", "2,00", "2E+00", " 02"])
def test_a_number_or_an_accent_typed_another_way(tmp_path, number):
    rows = [HEADER, ROWS[0], ["007", number, "She ate.", "Zoe\u0308", "True"]]
    [story] = read(write_csv(tmp_path / "a.csv", rows))
    assert [(state.sentence_number, state.character) for state in story.states] == [(1, "Zoë"), (2, "Zoë")]


def test_parquet_reads_like_csv(tmp_path):
    pd.read_csv(SAMPLE).to_parquet(tmp_path / "sample.parquet")
    assert read(tmp_path / "sample.parquet") == read(SAMPLE)


def test_only_marked_rows_count_as_labelled(tmp_path):
    rows = [[*HEADER, "labelled"], [*ROWS[0], ""], [*ROWS[2], "yes"]]
    [story] = read(write_csv(tmp_path / "a.csv", rows))
    assert story.states == [GivenState(1, "Zoë"), GivenState(2, "Tom", TASKS, [])]


def test_a_label_column_that_nobody_filled_is_not_coded(tmp_path):
    [story] = read(write_csv(tmp_path / "a.csv", [HEADER, [*ROWS[0][:5], "", "", "joy"]]))
    assert story.states[0].coded == ["plutchik"]


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        (7, "joyy", "row 2: unknown plutchik label 'joyy'; did you mean 'joy'?"),
        (4, "perhaps", "row 2: 'appears' is 'perhaps'"),
        (1, "1,000", "row 2: 'sentence_number' is '1,000'"),
        (1, "first", "row 2: 'sentence_number' is 'first'"),
        (2, "Something else.", "row 3: sentence 1 of story '007' differs"),
        (0, "", "row 2: 'story_id' is empty"),
        (3, "", "row 2: 'character' is empty"),
    ],
)
def test_a_bad_cell_is_named(tmp_path, column, value, message):
    bad = [*ROWS[0][:column], value, *ROWS[0][column + 1 :]]
    with pytest.raises(StorymindError, match=message):
        read(write_csv(tmp_path / "a.csv", [HEADER, bad, *ROWS[1:]]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"id,text\n", "no stories"),
        ("a.csv", b"id,text\n1,Tom ran.\n1,Sue ran.\n", "these repeat: '1'"),
        ("a.csv", b'id,text\n1,"Tom ran.\n2,Sue ran.\n', "quotation mark"),
        ("a.csv", b"id,text\n1,Tom ran, and fell.\n", "more cells than the header"),
        ("a.csv", b"story_id,sentence,character\n1,Tom ran.,Tom\n", "no column 'sentence_number'"),
        ("a.csv", b"q1,q2\nOne day Tom ran to the shop.,One day Sue ran to the shop.\n", "--text-column"),
        ("a.txt", bytes(range(256)), "is not text"),
        ("a.xlsx", b"not a workbook", "not a readable"),
        ("a.zip", b"not an archive", "not a readable"),
        ("a.rtf", b"{rtf}", "cannot read .rtf"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(StorymindError, match=message):
        read(tmp_path / name)


def test_rocstories_keep_their_sentences(tmp_path):
    rows = [["storyid", "storytitle", "sentence1", "sentence2"], ["r1", "Run", "Go. Now.", "Al ran."]]
    [story] = read(write_csv(tmp_path / "roc.csv", rows))
    assert (story.story_id, story.columns[0].value, story.cast_is_given) == ("r1", "Run", False)
    assert [story.text[s.start : s.end] for s in story.sentences] == ["Go. Now.", "Al ran."]


def test_a_survey_export():
    stories = read(INPUTS / "survey.csv")
    assert [story.story_id for story in stories] == ["007", "008", "009", "010"]
    assert stories[0].text.endswith("all winter.\nI finished it in April and cried with joy.")
    assert [(column.name, column.value) for column in stories[0].columns] == [("Age", "34")]


def test_a_windows_file_reads_like_its_utf8_twin(tmp_path):
    (tmp_path / "windows.txt").write_text((INPUTS / "windows.txt").read_text("cp1252"), "utf-8")
    assert read(INPUTS / "windows.txt") == read(tmp_path / "windows.txt")
    assert "€900" in read(INPUTS / "windows.txt")[0].text


def test_a_folder_gives_a_story_for_each_file_and_drops_none(tmp_path):
    (tmp_path / "more").mkdir()
    for name in ("b {1}.txt", "more/a.TXT", "cover.png", ".DS_Store"):
        (tmp_path / name).write_text("Tom ran.")
    assert [(story.story_id, bool(story.skipped)) for story in read(tmp_path)] == [
        ("b {1}", False),
        ("cover.png", True),
        ("more/a", False),
    ]


def archive(path):
    character = {
        "app": True,
        "motiv": {
            "ann0": {"maslow": ["love", "esteem"], "reiss": ["indep", "tranquility"]},
            "ann1": {"maslow": ["love", "none"], "reiss": ["indep", "na"]},
            "ann2": {"maslow": ["none"], "reiss": ["tranquility", "food"]},
        },
        "emotion": {
            "ann0": {"plutchik": ["joy:3", "fear:3", "trust:2"]},
            "ann1": {"plutchik": ["joy:3", "fear:2"]},
            "ann2": {"text": ["nothing"]},
        },
    }
    lines = {"1": {"text": "Al sang.", "characters": {"Al": character, "Bo": character | {"app": False}}}}
    stories = {
        name: {"partition": name, "title": "Song", "lines": lines} for name in ("test", "dev", "train")
    }
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("json_version/annotations.json", json.dumps(stories))
    return path


@pytest.mark.parametrize(("unselected", "emotions"), [(0, ["joy"]), (1, ["joy", "fear"])])
def test_the_archive_is_read_with_its_vote(tmp_path, unselected, emotions):
    test, dev, train = read(archive(tmp_path / "data.zip"), unselected_emotion_rating=unselected)
    labels = ["maslow:love", "reiss:independence", "reiss:safety", *(f"plutchik:{e}" for e in emotions)]
    assert (test.split, test.states) == ("test", [GivenState(1, "Al", TASKS, labels)])
    assert dev.split in ("train", "validation")
    assert train.states == [GivenState(1, "Al")]


@given(lengths=st.lists(st.integers(0, 50), min_size=1, max_size=12), count=st.integers(1, 5))
def test_shards_hold_every_story_once_in_order(tmp_path_factory, lengths, count):
    stories = [Story(str(number), "x" * length) for number, length in enumerate(lengths)]
    folders = [tmp_path_factory.mktemp("shards") / "shard" for _ in range(count)]
    write_shards(stories, folders)
    assert list(read_records(folders, Story)) == stories


def test_pretraining_leaves_out_the_labelled_stories_under_any_id():
    labelled = read(SAMPLE)
    copies = [Story("copy", labelled[0].text.upper()), Story("edited", labelled[1].text + " The end.")]
    fresh = [Story(name, f"{name} went home.") for name in ("Al", "Bo", "Cy")]
    assert list(unseen_stories(copies + fresh, labelled, limit=2)) == fresh[:2]
