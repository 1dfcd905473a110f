"""Weighted satisfiability: maximise the gains of true variables less the weights of broken clauses."""

from dataclasses import dataclass

import numpy as np

FREE = -1


class Infeasible(Exception):
    """The hard clauses contradict each other."""


@dataclass(frozen=True)
class Program:
    """`gain` is by variable and `weight` by clause (infinite if hard); the other three are by literal."""

    gain: np.ndarray
    weight: np.ndarray
    clause: np.ndarray
    variable: np.ndarray
    positive: np.ndarray

    def objective(self, values: np.ndarray) -> float:
        """Minus infinity if a hard clause is broken."""
        return float(self.gain @ values - self.weight[~self.satisfied(values)].sum())

    def satisfied(self, values: np.ndarray) -> np.ndarray:
        return (
            np.bincount(self.clause[values[self.variable] == self.positive], minlength=len(self.weight)) > 0
        )

    def given(self, values: np.ndarray) -> "Program":
        """The program over the variables that are `FREE` in `values`, in their order."""
        free = values == FREE
        is_open = ~self.satisfied(values)
        live = is_open[self.clause] & free[self.variable]
        size = np.bincount(self.clause[live], minlength=len(self.weight))
        hard = np.isinf(self.weight)
        if (is_open & hard & (size == 0)).any():
            raise Infeasible
        # A soft clause with one literal left is only a gain.
        folded = live & ((size == 1) & ~hard)[self.clause]
        signed = np.where(self.positive[folded], 1, -1) * self.weight[self.clause[folded]]
        gain = self.gain + np.bincount(self.variable[folded], signed, len(self.gain))
        kept = (size > 1) | ((size == 1) & hard)
        live &= ~folded
        return Program(
            gain[free],
            self.weight[kept],
            (np.cumsum(kept) - 1)[self.clause[live]],
            (np.cumsum(free) - 1)[self.variable[live]],
            self.positive[live],
        )

    def certain(self) -> np.ndarray:
        """The values that are best whatever the other variables are, or that a hard clause forces."""
        count, weight = len(self.gain), self.weight[self.clause]
        pull_up = np.bincount(self.variable[self.positive], weight[self.positive], count)
        pull_down = np.bincount(self.variable[~self.positive], weight[~self.positive], count)
        values = np.full(count, FREE, dtype=np.int8)
        values[self.gain + pull_up <= 0] = 0
        values[self.gain - pull_down > 0] = 1
        forced = np.isinf(weight) & (np.bincount(self.clause, minlength=len(self.weight)) == 1)[self.clause]
        values[self.variable[forced]] = self.positive[forced]
        return values
