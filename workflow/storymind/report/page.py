"""`report.html`: one file, with no script and nothing fetched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa
from jinja2 import Environment, PackageLoader, StrictUndefined

from storymind.labels import column_name
from storymind.model.manifest import Manifest
from storymind.report.tables import Rows

TASK_TITLES = {"maslow": "Needs", "reiss": "Motives", "plutchik": "Emotions"}


def render_page(
    stories: Iterable[Rows], model: Manifest, metrics: Mapping[str, pa.Table], run: dict[str, Any]
) -> Iterator[str]:
    environment = Environment(
        loader=PackageLoader("storymind.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    tasks = {task: TASK_TITLES.get(task, task.capitalize()) for task in model.architecture.labels}
    scores: dict[tuple[str, str, str], dict[str, Any]] = defaultdict(dict)
    for row in metrics["metrics"].to_pylist():
        scores[row["split"], row["task"], row["label"]][row["inference"]] = row
    return environment.get_template("report.html").generate(
        stories=(_story(rows, tasks) for rows in stories),
        tasks=tasks,
        scores=scores,
        desire_scores=metrics["desire_metrics"].to_pylist(),
        run=run,
    )


def _story(rows: Rows, tasks: Iterable[str]) -> dict[str, Any]:
    states = defaultdict(list)
    for state in rows["states"]:
        labels = [
            [
                (label, state[f"p_{column_name(f'{task}:{label}')}"])
                for label in state[column_name(task)].split("|")
                if label
            ]
            for task in tasks
        ]
        states[state["sentence_number"]].append(
            (state["character"], [sorted(of_task, key=lambda pair: -pair[1]) for of_task in labels])
        )
    numbers = {sentence["start"]: sentence["sentence_number"] for sentence in rows["sentences"]}
    stated, shown = defaultdict(list), defaultdict(list)
    for desire in rows["desires"]:
        desire = desire | {"evidence_number": numbers.get(desire["evidence_start"])}
        stated[desire["sentence_number"]].append(desire)
        shown[desire["evidence_number"]].append(desire)
    return rows | {"states": states, "stated": stated, "shown": shown}
