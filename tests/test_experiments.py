import json

import numpy as np
import pandas as pd
import pytest
import torch

from helpers import SMALL_ENCODER, rules_run, snakemake, storymind, write_csv, write_yaml
from storymind.core.records import Graph, Node
from storymind.paper.baselines import most_frequent
from storymind.paper.embeddings import purity
from storymind.paper.train_potentials import Energy, hinge_loss, local_loss
from storymind.states.examples import Example
from storymind.states.infer.grounding import Grounder

DEEDS = {"ate a pie": ("physiological", "food", "joy"), "lost a race": ("esteem", "competition", "sadness")}
END_TO_END = {
    "tune": {"epochs": 20, "warm_up": 0.1, "learning_rate": 1e-3, "batch_size": 4},
    "infer": {"threshold": "tuned"},
}
VARIANTS = {
    "random": {"baseline": "random"},
    "TF-IDF": {"baseline": "tfidf", "seeds": [0], "settings": {"train": {"epochs": 30}}},
    "graph": {},
    "hinge": {
        "presets": "il-st",
        "seeds": [0],
        "settings": {"potentials": {"training": "hinge", "epochs": 1}},
    },
    "link": {"seeds": [0], "settings": {"pretrain": {"objective": "link"}}},
    "ENG": {"presets": "paper", "seeds": [0], "settings": END_TO_END},
    "LC": {"presets": ["paper", "lc"], "seeds": [0], "settings": END_TO_END},
}


def experiments(folder, *arguments, variants=VARIANTS):
    settings = {
        "input": ["coded.csv"],
        "encoder": SMALL_ENCODER | {"layers": 2, "pooled_layers": 1},
        "pretrain": {"input": ["more.csv"]},
        "tune": {"start": "scratch", "epochs": 0},
        "train": {"learning_rate": 0.01, "batch_size": 4, "epochs": 5},
        "experiments": {
            "seeds": [0, 1],
            "variants": variants,
            "embeddings": ["link"] if "link" in variants else [],
        },
    }
    return snakemake(
        folder, "experiments", *arguments, "--configfile", write_yaml(folder / "mine.yaml", settings)
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    assert storymind("init", folder).returncode == 0
    rows = [["story_id", "split", "sentence_number", "sentence", "character", "maslow", "reiss", "plutchik"]]
    for story in range(30):
        name = ("Tom", "Sue", "Ann", "Bob")[story % 4]
        for number, deed in enumerate(sorted(DEEDS, reverse=story % 2), 1):
            rows.append(
                [
                    story,
                    ("train", "validation", "test")[story % 3],
                    number,
                    f"{name} {deed}.",
                    name,
                    *DEEDS[deed],
                ]
            )
    write_csv(folder / "coded.csv", rows)
    write_csv(
        folder / "more.csv", [["text"], *([f"{name} ran. But she fell."] for name in ("Kim", "Eve", "Liz"))]
    )
    result = experiments(folder)
    assert result.returncode == 0, result.stderr
    return folder


def test_the_table_has_each_variant_and_those_that_learn_beat_chance(folder):
    table = pd.read_csv(folder / "results/latest/experiments.csv").query(
        "split == 'test' and inference == 'after'"
    )
    f1 = table.groupby("variant", sort=False).f1.mean()
    assert list(f1.index) == list(VARIANTS)
    assert f1["random"] < 50
    # Giving every node the labels of both deeds would score 67.
    assert f1.drop("random").min() > 80
    assert set(table.query("variant == 'random'").seeds) == {2}
    assert table.query("variant == 'random'").f1_spread.min() > 0
    assert "verb in its story" in (folder / "results/latest/experiments.html").read_text()
    assert set(pd.read_csv(folder / "results/latest/embedding_analysis.csv").verb_neighbours) == {100}


def test_variants_share_what_lies_upstream(folder):
    versions = {
        stage: len(list(folder.glob(f"results/{stage}/*"))) for stage in ("annotate", "embed", "train")
    }
    assert versions == {"annotate": 2, "embed": 4, "train": 5}
    assert len(list(folder.glob("results/cache/annotate/*"))) == 1
    [model] = folder.glob("results/potentials/*/model/model.json")
    assert json.loads(model.read_text())["training"]["potentials of transitions"]["loss"] == "hinge"
    more = VARIANTS | {"strict": {"settings": {"infer": {"threshold": 0.5}}}}
    assert rules_run(experiments(folder, "-n", variants=more)) == {
        "infer",
        "evaluate",
        "score_variants",
        "experiments",
    }


def test_a_folder_from_init_runs_the_whole_workflow_by_default(folder):
    assert {"ingest", "tune", "report"} <= rules_run(snakemake(folder, "-n"))


def test_a_wrong_variant_is_named(folder):
    result = experiments(folder, "-n", variants={"odd": {"settings": {"netwrk": {}}}})
    assert "the variant 'odd': unknown setting 'netwrk'" in result.stderr
    assert "Traceback" not in result.stderr


def example(gold):
    gold = np.array(gold, dtype=bool)
    graph = Graph("s", nodes=[Node(number, 1) for number in range(len(gold))])
    return Example(graph, "train", [], gold, np.ones_like(gold))


def energy(states, weight=0.0):
    return Energy(
        torch.tensor(states),
        torch.full((2,), 0.5),
        torch.tensor([0]),
        torch.tensor([1]),
        torch.tensor([weight]),
    )


def test_the_hinge_is_the_margin_that_the_best_rival_breaks(config):
    def loss(*arguments):
        return hinge_loss(Grounder([]), config.infer, energy(*arguments), example([[1], [1]])).item()

    assert (loss([2.0, 2.0]), loss([2.0, 0.25]), loss([2.0, 0.25], 2.0)) == (0, 0.75, 0)


def test_a_transition_that_holds_lowers_the_local_loss():
    losses = [local_loss(energy([0.0, 0.0], weight), example([[1], [1]])) for weight in (-1.0, 0.0, 1.0)]
    assert losses[0] > losses[1] > losses[2]


def test_the_most_frequent_labels_and_purity():
    gold = [[1, 1, 0]] * 8 + [[1, 0, 1]] + [[1, 0, 0]]
    assert most_frequent([example(gold)], {"task": list("abc")}).tolist() == [True, True, False]
    assert purity(np.array([0, 0, 0, 1]), np.array(list("aabb"))) == 0.75
