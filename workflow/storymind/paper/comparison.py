"""The variants' scores as one table of means and spreads, and its page."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa

from storymind.core.csv_tables import write_both
from storymind.report.html import write_page
from storymind.states.evaluate import MICRO

MEASURES = ["precision", "recall", "f1"]


def write_comparison(
    runs: list[tuple[str, int, pa.Table]], analyses: Mapping[str, pa.Table], folder: Path
) -> None:
    """`runs` are a variant, a seed and its metrics; `analyses` a variant and its embeddings' analysis."""
    scores = pd.DataFrame(
        {"variant": variant, "seed": seed} | row
        for variant, seed, metrics in runs
        for row in metrics.to_pylist()
        if row["label"] == MICRO
    ).drop(columns="label")
    groups = scores.groupby(["variant", "split", "task", "inference"], sort=False)
    means = (
        groups[MEASURES].mean().assign(f1_spread=groups.f1.std(), seeds=groups.size()).round(2).reset_index()
    )
    spaces = [{"variant": variant} | row for variant, table in analyses.items() for row in table.to_pylist()]
    measured = [{name: value for name, value in row.items() if name != "points"} for row in spaces]
    for name, rows in (("experiments", means), ("experiment_runs", scores)):
        write_both(folder / name, pa.Table.from_pylist(rows.replace(float("nan"), None).to_dict("records")))
    write_both(
        folder / "embedding_analysis", pa.Table.from_pylist(measured or [{"variant": ""}])[: len(spaces)]
    )
    write_page(
        folder / "experiments.html",
        "experiments.html",
        title="Experiments",
        means={(r["split"], r["variant"], r["task"], r["inference"]): r for r in means.to_dict("records")},
        splits=[split for split in ("test", "validation") if split in set(means.split)],
        variants=list(means.variant.unique()),
        tasks=list(means.task.unique()),
        spaces=spaces,
    )
