"""Progress bars. They go to standard output, because a job's standard error is its log."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any], title: str, total: int, unit: str = "story", initial: int = 0) -> tqdm:
    interval = 0.2 if sys.stdout.isatty() else 60
    return tqdm(
        items,
        title,
        total,
        file=sys.stdout,
        unit=unit,
        initial=initial,
        mininterval=interval,
        maxinterval=interval,
        smoothing=0.05,
    )
