"""Learns how a character's states carry over, from what the heads get wrong on held-out stories."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from storymind.core.labels import LabelSets, qualified, task_columns
from storymind.graph.successions import successions
from storymind.states.examples import Example
from storymind.states.manifest import Transition
from storymind.states.objective import stacked

MIN_PAIRS = 300
# A transition is kept if it stands this many standard errors from zero, which keeps programs small.
MIN_EVIDENCE = 4.0
RIDGE = 5.0


def fit_transitions(
    logits: np.ndarray, examples: Sequence[Example], labels: LabelSets
) -> list[Transition] | None:
    """Weights `T` of the potential `T (x_a - p_a)(x_b - p_b)`, or None where there is too little to go by.

    `x` is a label's truth and `p` its probability, at a node `a` and the character's next node `b`.
    Each weight is one Newton step of the likelihood from zero.
    """
    bases = np.cumsum([0, *(len(example.rows) for example in examples)])
    pairs = [
        (base + a, base + b)
        for base, example in zip(bases, examples, strict=False)
        for a, b in successions(example.graph.nodes)
    ]
    if len(pairs) < MIN_PAIRS:
        return None
    earlier, later = np.array(pairs).T
    gold, coded = stacked(examples)
    probability = expit(logits)
    residual, variance = (gold - probability) * coded, probability * (1 - probability) * coded
    gradient = residual[earlier].T @ residual[later]
    curvature = variance[earlier].T @ variance[later] + RIDGE
    names = qualified(labels)
    return [
        Transition(earlier=names[a], later=names[b], weight=round(float(gradient[a, b] / curvature[a, b]), 3))
        for columns in task_columns(labels).values()
        for a in range(columns.start, columns.stop)
        for b in range(columns.start, columns.stop)
        if abs(gradient[a, b]) > MIN_EVIDENCE * np.sqrt(curvature[a, b])
    ]
