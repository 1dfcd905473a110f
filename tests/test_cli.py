"""The command, installed from a wheel and run from elsewhere, and the Python call beside it."""

import json
import os
import re
import signal
import sys
import zipfile

import pandas as pd
import pytest
from filelock import FileLock

from helpers import (
    INPUTS,
    SAMPLE,
    SMALL_ENCODER,
    STORYMIND,
    holding,
    one_line,
    read,
    run,
    small_sample,
    started,
    storymind,
    write_csv,
    write_yaml,
)
from storymind import analyze
from storymind.core.files import ROOT

TEXTS = [
    INPUTS / f"{name}.txt" for name in ("emoji", "windows", "quotes", "wrapped", "unpunctuated", "french")
]
CONTRACT = {
    "stories": "n_words n_sentences Age",
    "sentences": "sentence_number chapter start end sentence",
    "characters": "character_id character aliases is_narrator pronouns mentions n_sentences n_desires",
    "mentions": "character_id sentence_number start end",
    "states": "sentence_number sentence character_id character appears maslow reiss plutchik "
    "p_maslow_spiritual_growth",
    "desires": "desire_id sentence_number character_id character desire pattern negated hypothetical "
    "in_dialogue status p_fulfilled evidence evidence_start evidence_end",
    "narrators": "character_id character n_sentences n_words p_maslow_spiritual_growth",
    "chapters": "chapter title start end",
    "quotations": "quotation_id sentence_number start end character_id character addressee_id"
    " addressee confidence "
    "quotation",
    "left_out": "start end kind text",
    "skipped": "reason",
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere")
    built = run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    assert built.returncode == 0, built.stderr
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    write_yaml(folder / "mine.yaml", {"shards": 2})
    arguments = [
        *TEXTS,
        INPUTS / "survey.csv",
        "--out",
        "my {results} $x",
        "--cores",
        2,
        "--config",
        "mine.yaml",
    ]
    result = storymind("analyze", *arguments, cwd=folder, env={"PYTHONPATH": str(folder / "site")})
    assert result.returncode == 0, result.stderr
    assert sorted(path.name for path in folder.iterdir() if path.is_dir()) == ["my {results} $x", "site"]
    assert "report.html" in result.stdout.splitlines()[-1]
    assert re.search(r"survey.csv: header in row \d; text in '.+'; ids in '.+'; rows read: 4", result.stdout)
    return folder / "my {results} $x"


@pytest.mark.parametrize("table", CONTRACT)
def test_the_tables_have_the_contracts_columns(out, table):
    expected = ["story_id", *CONTRACT[table].split()]
    parquet, csv = pd.read_parquet(out / f"{table}.parquet"), pd.read_csv(out / f"{table}.csv")
    assert list(parquet)[: len(expected)] == expected
    assert (list(parquet), len(parquet)) == (list(csv), len(csv))


def test_every_story_is_analysed_or_skipped_in_reading_order(out):
    assert list(pd.read_parquet(out / "stories.parquet").story_id) == [
        *(path.stem for path in TEXTS[:-1]),
        "007",
        "009",
    ]
    assert pd.read_parquet(out / "skipped.parquet").to_numpy().tolist() == [
        ["french", "not English (nearest to French)"],
        ["008", "empty"],
        ["010", "no character found"],
    ]
    assert json.loads((out / "run.json").read_text())["rows"]["skipped"] == 3


def test_the_shipped_model_reads_plain_emotions(out):
    states = pd.read_parquet(out / "states.parquet").set_index(["story_id", "sentence_number", "character"])
    assert "anger" in states.plutchik["emoji", 3, "Priya"]
    assert "joy" in states.plutchik["007", 2, "Narrator"]


def test_text_stays_text_in_the_page_and_in_a_spreadsheet(out):
    page = (out / "report.html").read_text()
    assert "<script>alert" not in page
    assert "\\u003cscript\\u003ealert(1)" in page
    assert "'=SUM(A1:A9) is what Ben typed." in set(pd.read_csv(out / "sentences.csv").sentence)
    assert "=SUM(A1:A9) is what Ben typed." in read(out / "states.csv")[-1].text


def test_the_python_call_gives_the_same_tables(out):
    tables = analyze({story.story_id: story.text for story in read(*TEXTS, INPUTS / "survey.csv")})
    del tables["narrators"]  # a file has no row there, and a value of a mapping has
    for name, table in tables.items():
        pd.testing.assert_frame_equal(
            table, pd.read_parquet(out / f"{name}.parquet")[list(table)], check_exact=True
        )
    assert list(analyze("Tom was glad.").states.story_id) == ["1"]


def test_a_dataframe_gives_its_columns_and_its_graphs():
    frame = pd.DataFrame({"id": ["007", "8"], "answer": ["Tom met Sue. But he left.", None], "age": [31, 40]})
    result = analyze(frame, text_column="answer")
    assert result.stories[["story_id", "age"]].to_numpy().tolist() == [["007", "31"]]
    assert result.skipped.to_numpy().tolist() == [["8", "empty"]]
    graph, data = result.to_networkx("007"), result.to_pyg("007")
    assert [character for _, character in graph.nodes(data="character")] == ["Tom", "Sue", "Tom"]
    assert sorted(graph.edges(data="relation")) == sorted(
        (*ends, data.relations[kind])
        for ends, kind in zip(data.edge_index.T.tolist(), data.edge_type, strict=True)
    )
    assert (data.validate(), len(data.x), len(graph.edges)) == (True, 3, 5)


def test_a_blind_sheet_once_filled_in_scores_the_model(out, tmp_path):
    path = tmp_path / "sheet.csv"
    assert storymind("sample", out, "--out", path, "--stories", 6).returncode == 0
    assert "exists" in one_line(storymind("sample", out, "--out", path))
    sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
    assert sheet.story_id.nunique() == 6
    assert set(sheet[["maslow", "reiss", "plutchik"]].stack()) == {""}
    assert not any(name.startswith("p_") for name in sheet)
    # The coder does emotions alone, and stops before the last story.
    done = (sheet.story_id != sheet.story_id.iloc[-1]) & (sheet.character != "")
    sheet.loc[done, "plutchik"] = "joy"
    sheet.to_csv(path, index=False)
    assert storymind("evaluate", path, "--out", tmp_path / "scores").returncode == 0
    metrics = (
        pd.read_csv(tmp_path / "scores" / "metrics.csv").query("inference == 'after'").set_index("label")
    )
    assert (set(metrics.task), metrics.support["joy"]) == ({"plutchik"}, done.sum())
    assert metrics.f1_low["joy"] <= metrics.f1["joy"] <= metrics.f1_high["joy"]


def test_no_text_leaves_no_word_of_the_story_in_the_folder_however_the_run_ends(tmp_path):
    rows = [
        ["id", "text", "name"],
        [
            "1",
            'Quentina wanted a xylophone. "Mine," said Quentina, and bought one. [Footnote: A xylophone.]',
            "Quentina",
        ],
    ]
    out = tmp_path / "out"
    command = [*STORYMIND, "analyze", write_csv(tmp_path / "quentina.csv", rows), "--no-text", "--out", out]
    process = started(command, lambda: list(out.glob("results/graph/*/0000")))
    os.killpg(process.pid, signal.SIGINT)
    assert (process.wait(), holding("quentina|xylophone", out)) == (1, [])
    result = run(*command)
    assert result.returncode == 0, result.stderr
    assert holding("quentina|xylophone", out) == []
    desires = pd.read_csv(out / "desires.csv")
    assert desires[["character", "status"]].to_numpy().tolist() == [["Character 1", "fulfilled"]]


def test_a_run_that_skips_everything_fails_and_says_why(tmp_path):
    for _ in range(2):
        assert "every story was skipped" in one_line(
            storymind("analyze", INPUTS / "french.txt", "--out", tmp_path)
        )
    assert list(pd.read_csv(tmp_path / "skipped.csv").story_id) == ["french"]


def test_mistakes_get_one_line(tmp_path):
    story, out = INPUTS / "emoji.txt", ["--out", tmp_path / "out"]
    bad_config = write_yaml(tmp_path / "c.yaml", {"infr": {}})
    assert "no such file" in one_line(storymind("analyze", "missing.txt", *out))
    assert "did you mean 'infer'" in one_line(storymind("analyze", story, *out, "--config", bad_config))
    assert "no model in" in one_line(storymind("analyze", story, *out, "--model", tmp_path))
    assert not (tmp_path / "out").exists()
    assert "no Java found" in one_line(storymind("analyze", story, *out, env={"JAVA_HOME": str(tmp_path)}))
    assert "no labels" in one_line(storymind("train", story, *out))
    with FileLock(tmp_path / "out" / "results" / "run.lock"):
        assert "another run" in one_line(storymind("analyze", story, *out))


def test_the_input_is_never_overwritten_by_a_table_of_its_name(tmp_path):
    (tmp_path / "stories.csv").write_bytes(SAMPLE.read_bytes())
    assert "would replace it" in one_line(storymind("analyze", "stories.csv", "--out", ".", cwd=tmp_path))
    assert (tmp_path / "stories.csv").read_bytes() == SAMPLE.read_bytes()


def test_own_labels_encoder_relation_and_teacher_give_a_model_that_evaluate_uses(tmp_path):
    table = pd.read_csv(small_sample(tmp_path / "few.csv", 15), keep_default_na=False)
    table["Mood"] = ["glad" if "joy" in emotions else "not glad" for emotions in table.plutchik]
    table.to_csv(tmp_path / "few.csv", index=False)
    write_csv(
        tmp_path / "more.csv",
        [["text"], *([f"{name} won a prize. She was happy."] for name in ("Ann", "Sue", "Kim"))],
    )
    settings = {
        "graph": {
            "connectives": write_yaml(tmp_path / "c.yaml", {"relations": {"CONDITION": ["if", "when"]}}).name
        },
        "encoder": SMALL_ENCODER,
        "teacher": {"encoder": SMALL_ENCODER, "tune": {"epochs": 1}, "others": [{"tune": {"seed": 1}}]},
        "pretrain": {"objective": "teacher", "input": ["more.csv"]},
        "tune": {"epochs": 2},
    }
    write_yaml(tmp_path / "mine.yaml", settings)
    trained = storymind(
        "train",
        "few.csv",
        "--out",
        "mine",
        "--labels",
        "mood",
        "maslow",
        "--config",
        "mine.yaml",
        cwd=tmp_path,
    )
    assert trained.returncode == 0, trained.stderr
    assert "starts afresh" in trained.stdout
    architecture = json.loads((tmp_path / "mine/model/states/model.json").read_text())["architecture"]
    assert architecture["relations"]["names"] == ["NEXT", "CNEXT", "CONDITION"]
    assert architecture["labels"]["mood"] == ["glad", "not glad"]

    states = pd.read_parquet(tmp_path / "mine/states.parquet")
    scored = storymind("evaluate", "few.csv", "--model", "mine", "--out", "mine", cwd=tmp_path)
    assert scored.returncode == 0, scored.stderr
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "mine/states.parquet"), states)
    assert "p_mood_not_glad" in states
    assert set(pd.read_csv(tmp_path / "mine/metrics.csv").task) == {"mood", "maslow"}
