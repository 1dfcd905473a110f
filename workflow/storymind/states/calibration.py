"""Makes probabilities mean what they say on held-out stories, by Platt scaling."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.optimize import minimize
from torch import nn

from storymind.core.labels import LabelSets, task_columns
from storymind.states.examples import Example
from storymind.states.objective import MIN_LABELS_FOR_THRESHOLD, stacked


@torch.no_grad()
def calibrate(heads: nn.Linear, logits: np.ndarray, examples: Sequence[Example], labels: LabelSets) -> None:
    """One slope and shift for each task go into `heads`, so its labels keep their order."""
    gold, coded = stacked(examples)
    for columns in task_columns(labels).values():
        truth, said = (one[:, columns][coded[:, columns]] for one in (gold, logits))
        if truth.sum() >= MIN_LABELS_FOR_THRESHOLD:
            slope, shift = minimize(_log_loss, (1, 0), (said.astype(float), truth)).x.round(3)
            heads.weight[columns] *= slope
            heads.bias[columns] = slope * heads.bias[columns] + shift


def _log_loss(line: np.ndarray, logits: np.ndarray, truth: np.ndarray) -> float:
    return np.logaddexp(0, np.where(truth, -1, 1) * (line[0] * logits + line[1])).mean()
