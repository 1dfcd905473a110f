"""Scores the labels given to nodes against the input's own."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from storymind.core.intervals import interval
from storymind.core.labels import LabelSets, qualified, task_columns
from storymind.core.records import Graph, Labelling, Story
from storymind.states.examples import Splits, coded_rows, passage_of
from storymind.states.manifest import Manifest

FEWEST_STORIES = 5
MICRO = "(all)"
METRICS = pa.schema(
    [(name, pa.string()) for name in ("split", "task", "label", "inference")]
    + [("support", pa.int64())]
    + [
        (name, pa.float64())
        for name in ("precision", "recall", "f1", "f1_low", "f1_high", "kappa", "kappa_low", "kappa_high")
    ]
)


@dataclass(frozen=True)
class Judgement:
    """The gold labels of a node or a whole story, for the tasks in `coded`, and what each rival said."""

    split: str
    story_id: str
    sentence_number: int
    coded: list[str]
    gold: list[str]
    said: Sequence[Collection[str]]


def evaluate_model(
    stories: Iterable[Story],
    graphs: Iterable[Graph],
    labellings: Iterable[Labelling],
    model: Path,
    trains: bool,
) -> pa.Table:
    if not any(story.coded for story in stories):
        return METRICS.empty_table()
    labels = Manifest.load(model).architecture.labels
    return evaluate(stories, graphs, labellings, labels, Splits(stories) if trains else None)


def evaluate(
    stories: Iterable[Story],
    graphs: Iterable[Graph],
    labellings: Iterable[Labelling],
    labels: LabelSets,
    splits: Splits | None,
) -> pa.Table:
    """Scores in percent, by split. The labels of a skipped story count as missed. `splits` are training's.

    A whole story has a label where any of its sentences has.
    """

    def judgements() -> Iterator[Judgement]:
        for story, graph, labelling in zip(stories, graphs, labellings, strict=True):
            for gold, rows in coded_rows(story, graph):
                split = splits.of(story.story_id, gold.sentence_number) if splits else story.split
                states = [labelling.states[row] for row in rows]
                said = [{x for s in states for x in s.before}, {x for s in states for x in s.after}]
                yield Judgement(
                    split or "all", story.story_id, gold.sentence_number, gold.coded, gold.labels, said
                )

    return score(judgements(), labels, ["before", "after"])


def score(judgements: Iterable[Judgement], labels: LabelSets, rivals: list[str]) -> pa.Table:
    names = qualified(labels)
    tasks = [task for task in labels for _ in labels[task]]
    # For each split and passage: [rival, label, outcome].
    counts: dict[str, dict[tuple[str, int], np.ndarray]] = defaultdict(
        lambda: defaultdict(lambda: np.zeros((len(rivals), len(names), 4), np.int32))
    )
    for one in judgements:
        coded = [column for column, task in enumerate(tasks) if task in one.coded]
        for rival, chosen in enumerate(one.said):
            outcomes = [2 * (names[column] in one.gold) + (names[column] in chosen) for column in coded]
            counts[one.split][one.story_id, passage_of(one.sentence_number)][rival, coded, outcomes] += 1
    rows = [row for split in sorted(counts) for row in _rows(split, _units(counts[split]), labels, rivals)]
    return pa.Table.from_pylist(rows, METRICS)


def _units(passages: dict[tuple[str, int], np.ndarray]) -> np.ndarray:
    """What is resampled: stories, or their passages where the stories are too few to vary."""
    stories: dict[str, np.ndarray] = {}
    for (story_id, _), count in passages.items():
        stories[story_id] = stories.get(story_id, 0) + count
    return np.array(list((stories if len(stories) >= FEWEST_STORIES else passages).values()))


def _rows(
    split: str, counts: np.ndarray, labels: LabelSets, rivals: list[str]
) -> Iterator[dict[str, object]]:
    """`counts` are `[units, rivals, labels, 4]`. A task's micro average is scored as one more label."""
    names, parts = [], []
    for task, columns in task_columns(labels).items():
        names += [(task, label) for label in (MICRO, *labels[task])]
        parts += [counts[:, :, columns].sum(2, keepdims=True), counts[:, :, columns]]
    counts = np.concatenate(parts, 2).astype(float)
    total, units = counts.sum(0), len(counts)
    scores = _scores(total)
    ends = interval(lambda draw: _scores(np.tensordot(np.bincount(draw, minlength=units), counts, 1)), units)
    for (place, name), (rival, inference) in itertools.product(enumerate(names), enumerate(rivals)):
        if total[rival, place].any():
            precision, recall, f1, kappa = scores[:, rival, place]
            values = [precision, recall, f1, *ends[:, 2, rival, place], kappa, *ends[:, 3, rival, place]]
            row = [split, *name, inference, int(total[rival, place, 2:].sum()), *values]
            yield dict(zip(METRICS.names, row, strict=True))


def _scores(total: np.ndarray) -> np.ndarray:
    """Precision, recall, F1 and kappa in percent, from counts along the last axis."""
    tn, fp, fn, tp = np.moveaxis(total, -1, 0)
    parts = [tp, tp, 2 * tp, 2 * (tp * tn - fn * fp)]
    wholes = [tp + fp, tp + fn, 2 * tp + fp + fn, (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)]
    return np.round(100 * np.array(parts) / np.maximum(wholes, 1), 2)
