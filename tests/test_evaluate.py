import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from storymind.core.records import Character, GivenState, Graph, Labelling, Node, State, Story
from storymind.states.evaluate import evaluate

NAMES = np.array(["mood:glad", "mood:sad"])


def test_scores_agree_with_scikit_learn_and_a_skipped_story_counts_as_missed():
    rng = np.random.default_rng(0)
    gold, before = rng.random((2, 50, 2)) < 0.4
    after = gold ^ (rng.random((50, 2)) < 0.2)
    before[0] = after[0] = False
    stories = [
        Story(str(n), "", states=[GivenState(1, "Al", ["mood"], NAMES[row].tolist()), GivenState(2, "Al")])
        for n, row in enumerate(gold)
    ]
    graph = Graph("", characters=[Character(1, "Al", [], False, "")], nodes=[Node(1, 1), Node(2, 1)])
    labellings = [
        Labelling("", True, [State(NAMES[b].tolist(), NAMES[a].tolist())] * 2)
        for b, a in zip(before, after, strict=True)
    ]
    table = evaluate(
        stories,
        [Graph("", "empty")] + [graph] * 49,
        [Labelling(""), *labellings[1:]],
        {"mood": ["glad", "sad"]},
        None,
    )
    assert table.num_rows == 6
    for row in table.to_pylist():
        columns = {"(all)": [0, 1], "glad": [0], "sad": [1]}[row["label"]]
        truth, said = (
            gold[:, columns].ravel(),
            (before if row["inference"] == "before" else after)[:, columns].ravel(),
        )
        expected = [
            *precision_recall_fscore_support(truth, said, average="binary")[:3],
            cohen_kappa_score(truth, said),
        ]
        assert [row[name] / 100 for name in ("precision", "recall", "f1", "kappa")] == pytest.approx(
            expected, abs=1e-4
        )
        assert row["f1_low"] < row["f1"] < row["f1_high"]
        assert row["support"] == truth.sum()
