"""What training minimises, and the validation score and thresholds that it is judged by."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from storymind.core.labels import LabelSets, task_columns
from storymind.states.examples import Example

MIN_LABELS_FOR_THRESHOLD = 30
UNTUNED_THRESHOLD = 0.3
THRESHOLDS = np.round(np.arange(0.05, 0.755, 0.01), 2)
# F1 is flat near its best, so the best single threshold is noisy; neighbours are averaged.
SMOOTHING = np.hanning(11)[1:-1] / np.hanning(11).sum()


def stacked(examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([e.gold for e in examples]), np.concatenate([e.coded for e in examples])


def state_loss(logits: Tensor, examples: Sequence[Example], correlation: Tensor | None = None) -> Tensor:
    """Binary cross-entropy, summed over the labels that were coded and averaged over nodes.

    With a matrix of label correlations, the loss against the labels that it spreads the gold to is added.
    """
    gold, coded = (torch.from_numpy(matrix).to(logits) for matrix in stacked(examples))
    targets = [gold] if correlation is None else [gold, (gold @ correlation.detach()).clamp(0, 1)]
    losses = [binary_cross_entropy_with_logits(logits, target, coded, reduction="sum") for target in targets]
    return torch.stack(losses).sum() / len(logits)


def chosen_thresholds(
    logits: np.ndarray, examples: Sequence[Example], labels: LabelSets, earlier: Mapping[str, float]
) -> dict[str, float]:
    """A task with few gold labels among `examples` keeps its earlier threshold."""
    tuned = {task: threshold for task, (threshold, _) in _trusted(logits, examples, labels).items()}
    return {task: tuned.get(task, earlier.get(task, UNTUNED_THRESHOLD)) for task in labels}


def _trusted(
    logits: np.ndarray, examples: Sequence[Example], labels: LabelSets
) -> dict[str, tuple[float, float]]:
    gold, columns = stacked(examples)[0], task_columns(labels)
    tuned = tune_thresholds(logits, examples, labels)
    return {
        task: best for task, best in tuned.items() if gold[:, columns[task]].sum() >= MIN_LABELS_FOR_THRESHOLD
    }


def tune_thresholds(
    logits: np.ndarray, examples: Sequence[Example], labels: LabelSets
) -> dict[str, tuple[float, float]]:
    """The threshold with the best micro F1, and that F1, for each task that has a gold label."""
    gold, coded = stacked(examples)
    tuned = {}
    for task, columns in task_columns(labels).items():
        truth = gold[:, columns][coded[:, columns]]
        if truth.any():
            said = expit(logits[:, columns][coded[:, columns]]) > THRESHOLDS[:, None]
            f1 = 200 * (said & truth).sum(1) / (said.sum(1) + truth.sum())
            best = np.convolve(np.pad(f1, len(SMOOTHING) // 2, "edge"), SMOOTHING, "valid").argmax()
            tuned[task] = float(THRESHOLDS[best]), float(f1[best])
    return tuned


def validation_score(logits: Tensor, examples: Sequence[Example], labels: LabelSets) -> float:
    """Mean micro F1 at tuned thresholds; minus the loss if the gold is probabilities, or too sparse."""
    tuned = _trusted(logits.cpu().numpy(), examples, labels) if examples[0].gold.dtype == bool else {}
    scores = [f1 for _, f1 in tuned.values()]
    return round(float(np.mean(scores)) if scores else -float(state_loss(logits, examples)), 4)
