"""The writer of an answer, their row in `narrators`, and coding their answers."""

import pandas as pd
import pytest

from helpers import INPUTS, read, storymind, write_csv
from storymind import analyze
from storymind.report.coding_sheet import write_sheet
from test_characters import appearances


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sad.", {"Narrator": [1]}),
        ("Feeling anxious about work", {"Narrator": [1]}),
        ("im so tired of everything", {"Narrator": [1]}),
        ("Woke up late. Boss yelled. Cried in the toilet.", {"Narrator": [1, 2, 3], "Boss": [2]}),
        ("Felt lonely after the kids left home", {"Narrator": [1], "Kids": [1]}),
        ("I failed the test. It was awful.", {"Narrator": [1, 2]}),
        ("[NAME] wanted to leave. [NAME] cried.", {"[NAME]": [1, 2]}),
        ("<Person 1> met <Person 2> in [town name].", {"<Person 1>": [1], "<Person 2>": [1]}),
        ("Tom ran for the bus. Missed it.", {"Tom": [1]}),
        ("Hope wanted a bike. She got one.", {"Hope": [1, 2]}),
        ('"Oh!" said Tom.', {"Tom": [1]}),
        ("Husband left. Kids upset.", {"Narrator": [1, 2], "Husband": [1], "Kids": [2]}),
        ("The farmer was glad.", {"Farmer": [1]}),
    ],
)
def test_the_writer_is_the_one_who_feels(text, expected):
    assert appearances(text) == expected


def test_a_writer_who_is_not_mentioned_has_a_row_that_says_so_and_reads_back(tmp_path):
    states = analyze("Woke up late. Boss yelled. I cried.").states
    assert list(states.query("character == 'Narrator'").appears) == [True, False, True]
    states.to_csv(tmp_path / "states.csv", index=False)
    assert len(read(tmp_path / "states.csv")[0].states) == len(states)


def test_every_row_has_a_narrator_with_its_numbers_as_numbers():
    narrators = analyze(INPUTS / "qualtrics.csv").narrators.set_index("story_id")
    assert narrators.Q1.to_dict() == {"R_a1": 34, "R_b2": 19, "R_c3": 52, "R_d4": 47, "R_e5": 28}
    assert list(narrators.p_plutchik_sadness.isna()) == [False, False, True, False, True]
    assert narrators.loc["R_b2", ["character", "n_sentences", "n_words"]].tolist() == ["Narrator", 3, 19]


def test_a_desire_goes_to_all_who_hold_it_and_a_hypothetical_one_is_in_no_share():
    result = analyze(
        ["Ben met Ada. They wanted to swim.", "Hoping to sing.", "If Tom wanted to go, he could."]
    )
    assert list(result.desires.character) == ["Ben", "Ada", "Narrator", "Tom"]
    tally = result.to_html().partition('["All stories",[')[2].split(",")
    assert sum(map(int, tally[2:5])) == 2


def test_a_sheet_has_whole_answers_and_no_stub_of_a_passage(tmp_path):
    result = analyze({"answer": "I ran. " * 11, "tale": "Tom ran. " * 41})
    for name in ("stories", "sentences", "states"):
        result[name].to_parquet(tmp_path / f"{name}.parquet")
    write_sheet(tmp_path, tmp_path / "sheet.csv", 99, 0, ["Blame"])
    sheet = pd.read_csv(tmp_path / "sheet.csv", dtype=str).query("sentence_number != 'all'")
    assert sorted(sheet.groupby("story_id").size()) == [10, 10, 10, 11, 11]
    assert ("answer" in set(sheet.story_id), "blame" in sheet, "maslow" in sheet) == (True, True, False)


def test_two_coders_agreement(tmp_path):
    header = ["story_id", "sentence_number", "sentence", "character", "blame", "sampled_from"]
    for coder, codes in (("ann", "self self other other"), ("bob", "self other other other")):
        rows = [[n, "all", "I ran.", "", code, n] for n, code in enumerate(codes.split())]
        write_csv(
            tmp_path / f"{coder}.csv", [header, *rows, *([n, 1, "I ran.", "", "", n] for n in range(4))]
        )
    result = storymind("evaluate", "ann.csv", "bob.csv", "--out", "scores", cwd=tmp_path)
    assert "blame: kappa 50" in result.stdout, result.stderr
    scores = pd.read_csv(tmp_path / "scores" / "agreement.csv").set_index("label")
    assert scores.loc["self", ["support", "precision", "recall"]].tolist() == [2, 100, 50]
