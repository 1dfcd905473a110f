"""Needs labelled stories and the labels given to their nodes; provides the table of scores."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from storymind.labels import LabelSets, qualified, task_columns
from storymind.records import Graph, Labelling, Story
from storymind.train.examples import Splits, coded_rows, passage_of

RESAMPLES = 1000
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
    """Intervals hold 95% of the scores of the stories resampled with replacement."""
    rng = np.random.default_rng(0)
    flat = counts.reshape(len(counts), -1).astype(float)
    draws = (
        np.bincount(rng.integers(len(flat), size=len(flat)), minlength=len(flat)) for _ in range(RESAMPLES)
    )
    totals = np.array([flat.sum(0), *(draw @ flat for draw in draws)]).reshape(-1, *counts.shape[1:])
    for task, columns in task_columns(labels).items():
        of_task = totals[:, :, columns]
        for label, total in [
            (MICRO, of_task.sum(2)),
            *zip(labels[task], np.moveaxis(of_task, 2, 0), strict=True),
        ]:
            for stage, inference in enumerate(rivals if total[0].any() else ()):
                yield {"split": split, "task": task, "label": label, "inference": inference} | _scores(
                    total[:, stage]
                )


def _scores(total: np.ndarray) -> dict[str, object]:
    """`total` is `[1 + resamples, 4]`, with the real counts first."""
    tn, fp, fn, tp = total.T

    def percent(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
        return np.round(100 * part / np.maximum(whole, 1), 2)

    scores: dict[str, object] = {
        "support": int(tp[0] + fn[0]),
        "precision": percent(tp, tp + fp)[0],
        "recall": percent(tp, tp + fn)[0],
    }
    f1 = percent(2 * tp, 2 * tp + fp + fn)
    kappa = percent(2 * (tp * tn - fn * fp), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))
    for name, values in (("f1", f1), ("kappa", kappa)):
        low, high = np.percentile(values[1:], [2.5, 97.5]).round(2)
        scores |= {name: values[0], f"{name}_low": low, f"{name}_high": high}
    return scores
