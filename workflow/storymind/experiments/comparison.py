"""Needs each run's scores; provides one table of means and spreads, and its page."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from storymind.evaluate import MICRO
from storymind.report.pages import write_page
from storymind.report.writer import write_both
from storymind.storage import open_parquet

MEASURES = ["precision", "recall", "f1"]


def write_comparison(
    folder: Path,
    runs: Iterable[tuple[str, int, str]],
    analyses: Iterable[tuple[str, str]],
    provenance: Mapping[str, str],
) -> None:
    """`runs` are a variant, a seed and its metrics; `analyses` a variant and its embeddings' analysis."""
    scores = pd.DataFrame(
        {"variant": variant, "seed": seed} | row
        for variant, seed, path in runs
        for row in _rows(path)
        if row["label"] == MICRO
    ).drop(columns="label")
    groups = scores.groupby(["variant", "split", "task", "inference"], sort=False)
    means = (
        groups[MEASURES].mean().assign(f1_spread=groups.f1.std(), seeds=groups.size()).round(2).reset_index()
    )
    spaces = [{"variant": variant} | row for variant, path in analyses for row in _rows(path)]
    write_both(folder / "experiments", pa.Table.from_pandas(means), provenance)
    write_both(folder / "experiment_runs", pa.Table.from_pandas(scores), provenance)
    measured = (
        pa.Table.from_pylist(spaces).drop_columns("points")
        if spaces
        else pa.table({"variant": pa.array([], pa.string())})
    )
    write_both(folder / "embedding_analysis", measured, provenance)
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


def _rows(path: str) -> list[dict[str, Any]]:
    return open_parquet(Path(path)).read().to_pylist()
