"""The table of all desire systems on the same folds, and the ranking of the 2017 features."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.metrics import mutual_info_score

from storymind.core.csv_tables import write_both
from storymind.core.records import DesireFeatures, Verdicts
from storymind.desires.evaluate import f1, macro_f1, with_interval
from storymind.desires.gold import TEST_FOLD
from storymind.paper.desires.catalogue import FULL, SIMPLE, SYSTEMS, System

COLUMNS = dict.fromkeys(("corpus", "system", "features", "context", "folds"), pa.string()) | {
    "rows": pa.int64()
}
COLUMNS |= dict.fromkeys(
    ("macro_f1", "low", "high", "f1_fulfilled", "f1_unfulfilled", "fold_0_macro_f1", "published"),
    pa.float64(),
)


def write_comparison(
    features: Iterable[DesireFeatures], predictions: pa.Table, verdicts: Iterable[Verdicts], folder: Path
) -> None:
    rows = list(features)
    write_both(folder / "desire_systems", compare(rows, predictions.to_pylist(), verdicts))
    write_both(folder / "desire_features", rank_features(rows))


def compare(
    rows: list[DesireFeatures], predictions: Iterable[dict[str, Any]], verdicts: Iterable[Verdicts]
) -> pa.Table:
    """Our model was trained on the other folds, so it is scored on the test fold alone."""
    said: dict[str, dict[str, bool]] = defaultdict(dict)
    for prediction in predictions:
        said[prediction["system"]][prediction["story_id"]] = prediction["fulfilled"]
    judged = {story.story_id: story.verdicts[0].p_fulfilled >= 0.5 for story in verdicts if story.verdicts}
    ours = [System(corpus, "storymind") for corpus in (FULL, SIMPLE)]
    for system in ours:
        said[system.name] = {
            r.story_id: judged[r.story_id]
            for r in rows
            if r.fold == TEST_FOLD and (r.simple or system.corpus == FULL)
        }
    systems = sorted([*SYSTEMS, *ours], key=lambda system: system.corpus != FULL)
    return pa.Table.from_pylist(
        [_scored(system, rows, said[system.name]) for system in systems if said[system.name]],
        pa.schema(COLUMNS),
    )


def _scored(system: System, rows: list[DesireFeatures], said: dict[str, bool]) -> dict[str, Any]:
    scored = [
        (row.fulfilled, said[row.story_id], row.fold == TEST_FOLD) for row in rows if row.story_id in said
    ]
    truth, guess, tested = np.array(scored).T
    scores = with_interval(macro_f1, truth, guess)
    return scores | {
        "corpus": system.corpus,
        "system": system.model,
        "features": system.features,
        "context": system.context,
        "folds": "fold 0 only" if tested.all() else "all",
        "macro_f1": scores["value"],
        "f1_fulfilled": round(f1(truth, guess), 2),
        "f1_unfulfilled": round(f1(~truth, ~guess), 2),
        "fold_0_macro_f1": round(macro_f1(truth[tested], guess[tested]), 2),
        "published": system.published,
    }


def rank_features(rows: list[DesireFeatures]) -> pa.Table:
    """By information gain in bits, outside the test fold. Each context's counts are cut at their median."""
    rows = [row for row in rows if row.fold != TEST_FOLD]
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(rows)))
    verbs = [""] * len(rows)
    for place, row in enumerate(rows):
        for feature in row.features:
            if feature.name.startswith("desire-verb="):
                verbs[place] = feature.name
            else:
                counts[("", "post-context-", "prior-context-")[np.sign(feature.offset)] + feature.name][
                    place
                ] += feature.value
    columns = {
        name: values > (np.median(values) if values.max() > 1 else 0) for name, values in counts.items()
    }
    truth = [row.fulfilled for row in rows]
    gains = {
        name: mutual_info_score(truth, values) / np.log(2)
        for name, values in [*columns.items(), ("desire-verb", verbs)]
    }
    ranked = sorted(gains, key=lambda name: -gains[name])
    return pa.table({"feature": ranked, "information_gain": [round(gains[name], 4) for name in ranked]})
