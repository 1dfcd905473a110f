"""Bootstrap intervals."""

from collections.abc import Callable

import numpy as np

RESAMPLES = 1000


def interval(measure: Callable[[np.ndarray], object], count: int) -> np.ndarray:
    """The ends of 95% of the values of `measure`, given places among `count` drawn with replacement."""
    rng = np.random.default_rng(0)
    values = [measure(rng.integers(count, size=count)) for _ in range(RESAMPLES)]
    return np.percentile(np.array(values), [2.5, 97.5], axis=0).round(2)
