"""Training, exporting and comparing desire models, on made-up rows in DesireDB's form."""

import itertools
import json

import pandas as pd
import pytest

from helpers import rules_run, snakemake, storymind, write_csv, write_yaml
from storymind.core.files import ROOT
from storymind.paper.desires.catalogue import SYSTEMS
from test_desires import HEADER, VERBS

# The wrong way round, so that the shipped model fails until it is trained.
OUTCOMES = {"Unfulfilled": "So I did.", "Fulfilled": "But I could not."}
ACTIONS = ["swim", "sing", "ski", "rest", "win", "cook", "fly", "read", "paint", "run"]
TIMES = ["today", "at noon", "in May", "again", "at home", "with Al"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desires")
    labels = itertools.cycle(OUTCOMES)
    rows = [
        [f"I [wanted to] {action} {time}.", "", OUTCOMES[label], label, OUTCOMES[label]]
        for (action, time), label in zip(itertools.product(ACTIONS, TIMES), labels, strict=False)
    ]
    write_csv(folder / "db.csv", [HEADER, *rows])
    settings = write_yaml(
        folder / "quick.yaml", {"desires": {"tune": {"epochs": 3, "learning_rate": 2e-3, "batch_size": 4}}}
    )
    result = storymind("train", "db.csv", "--out", "mine", "--config", settings, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder


def test_training_on_desires_holds_out_fold_0_and_gives_a_model(folder):
    out = folder / "mine"
    metrics = pd.read_csv(out / "desire_metrics.csv").query("measure == 'macro F1'").set_index("split")
    training = json.loads((out / "model/desires/model.json").read_text())["training"]
    assert (training["inherited"], training["passages"]) == (True, metrics.rows["train"])
    assert metrics.rows["test"] > 0
    assert training["validation"][0] < -1 < -0.3 < max(training["validation"])
    assert metrics.value["all"] > 90
    assert list(pd.read_csv(out / "desires.csv").story_id) == list(range(1, 61))
    assert "But I could not." in (out / "report.html").read_text()
    assert not (out / "model" / "states").exists()


def test_the_export_and_the_comparison(folder):
    (folder / "wordnet").mkdir()
    (folder / "wordnet" / "data.verb").write_text(VERBS)
    (folder / "connotation.csv").write_text("win_verb,positive\n")
    settings = {
        "input": [str(folder / "db.csv")],
        "output": ".",
        "mode": "evaluate",
        "model": ".",
        "corpora": {
            "wordnet": {"path": str(folder / "wordnet")},
            "connotation": {"path": str(folder / "connotation.csv")},
        },
        "baselines": {"train": {"epochs": 1}},
    }
    arguments = [
        "--snakefile",
        ROOT / "Snakefile",
        "--configfile",
        write_yaml(folder / "compare.yaml", settings),
    ]
    assert "annotate" not in rules_run(
        snakemake(folder / "mine", "export_desires", "compare_desires", *arguments)
    )
    assert pd.read_csv(folder / "mine/desires_for_labelling.csv").iloc[0, 0] == "I [wanted to] swim today."
    systems = pd.read_csv(folder / "mine/desire_systems.csv")
    assert len(systems) == len(SYSTEMS) + 2
    assert set(systems.query("system != 'storymind'").rows) == {60}
    assert set(systems.query("system == 'storymind'").folds) == {"fold 0 only"}
    regression = systems.query("system == 'logistic regression'").set_index("features").macro_f1
    assert regression["but-present"] < 70 < 99 < regression["discourse"].min()
    assert pd.read_csv(folder / "mine/desire_features.csv").information_gain[0] > 0.9
