"""How well verdicts agree with a DesireDB table's labels."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa

from storymind.core.intervals import interval
from storymind.core.records import Cast, Desires, Story, Verdicts
from storymind.desires.gold import STATUSES, is_evidence, split_of

CALIBRATION_BINS = 10
DESIRE_METRICS = pa.schema(
    [("split", pa.string()), ("measure", pa.string()), ("rows", pa.int64())]
    + [(name, pa.float64()) for name in ("value", "low", "high")]
)


def f1(truth: np.ndarray, said: np.ndarray) -> float:
    return float(200 * (truth & said).sum() / max(truth.sum() + said.sum(), 1))


def macro_f1(truth: np.ndarray, said: np.ndarray, classes: Iterable[object] = (True, False)) -> float:
    return float(np.mean([f1(truth == value, said == value) for value in classes]))


def calibration_error(truth: np.ndarray, probability: np.ndarray) -> float:
    """The mean gap between a bin's mean probability and its share of true rows, weighted by its size."""
    bins = np.minimum(probability * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(100 * np.abs(np.bincount(bins, probability - truth)).sum() / len(truth))


def with_interval(measure: Callable[..., float], *columns: np.ndarray) -> dict[str, float]:
    low, high = interval(lambda draw: measure(*(column[draw] for column in columns)), len(columns[0]))
    return {"rows": len(columns[0]), "value": round(measure(*columns), 2), "low": low, "high": high}


def evaluate_desires(
    stories: Iterable[Story], casts: Iterable[Cast], desires: Iterable[Desires], verdicts: Iterable[Verdicts]
) -> pa.Table:
    """In percent, by split and over all rows. A skipped row counts as wrong."""
    if not any(story.desires for story in stories):
        return DESIRE_METRICS.empty_table()
    rows = defaultdict(list)
    for story, cast, found, judged in zip(stories, casts, desires, verdicts, strict=True):
        texts = {sentence.number: sentence.text for sentence in cast.sentences}
        for place, gold in enumerate(story.desires):
            if not gold.status:
                continue
            said, chance, shown, is_found = "", float(gold.status != "fulfilled"), False, False
            if not cast.skipped:
                verdict, is_found = judged.verdicts[place], bool(found.found[place].pattern)
                said, chance = verdict.status, verdict.p_fulfilled
                shown = is_evidence(texts[verdict.evidence], gold.evidence)
            for split in (split_of(gold, story.text[gold.start : gold.end]), "all"):
                rows[split].append((gold.status, said, chance, shown, is_found, bool(gold.evidence)))
    table = [
        {"split": split, "measure": name} | scores
        for split in sorted(rows)
        for name, scores in _measures(*map(np.array, zip(*rows[split], strict=True)))
    ]
    return pa.Table.from_pylist(table, DESIRE_METRICS)


def _measures(
    gold: np.ndarray,
    said: np.ndarray,
    probability: np.ndarray,
    shown: np.ndarray,
    found: np.ndarray,
    marked: np.ndarray,
) -> Iterator[tuple[str, dict[str, float]]]:
    def share(flags: np.ndarray) -> float:
        return float(100 * flags.mean())

    known = gold != "unknown"
    if known.any():
        truth, guess = gold[known] == "fulfilled", probability[known] >= 0.5
        yield "macro F1", with_interval(macro_f1, truth, guess)
        yield "F1 of fulfilled", with_interval(f1, truth, guess)
        yield "F1 of unfulfilled", with_interval(f1, ~truth, ~guess)
        yield "calibration error", with_interval(calibration_error, truth, probability[known])
    yield "three-class macro F1", with_interval(lambda a, b: macro_f1(a, b, STATUSES), gold, said)
    yield "F1 of unknown", with_interval(f1, ~known, said == "unknown")
    if (known & marked).any():
        yield "evidence overlaps the marked", with_interval(share, shown[known & marked])
    yield "found by the patterns", with_interval(share, found)
