"""A story's integer program: the rules laid over its nodes, and the transitions between their labels."""

import itertools
from dataclasses import dataclass

import numpy as np

from storymind.config import Infer
from storymind.core.errors import StorymindError
from storymind.core.records import Node
from storymind.graph.successions import successions
from storymind.states.infer.program import Infeasible, Program
from storymind.states.infer.rules import HARD, Clause
from storymind.states.infer.search import solve


@dataclass(frozen=True)
class Couplings:
    """Terms `weight (x_earlier - p_earlier)(x_later - p_later)`, over the nodes' labels in turn."""

    earlier: np.ndarray
    later: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, rows: object, scale: float = 1) -> "Couplings":
        """From rows of an earlier label, a later one and a weight."""
        table = np.array(rows, dtype=float).reshape(-1, 3) * [1, 1, scale]
        earlier, later, weight = table[table[:, 2] != 0].T
        return cls(earlier.astype(int), later.astype(int), weight)

    def along(self, nodes: list[Node], width: int) -> "Couplings":
        """These couplings of two nodes' labels, at each node and the same character's next one."""
        first, second = width * successive(nodes).T[..., None]
        return Couplings(
            (first + self.earlier).ravel(), (second + self.later).ravel(), np.tile(self.weight, len(first))
        )


def successive(nodes: list[Node]) -> np.ndarray:
    return np.array(list(successions(nodes)), dtype=int).reshape(-1, 2)


class Grounder:
    def __init__(self, clauses: list[Clause]) -> None:
        self.clauses = clauses
        self.templates = [
            _template([c for c in clauses if c.spans_two_nodes == two]) for two in (False, True)
        ]

    def ground(
        self, nodes: list[Node], margins: np.ndarray, probabilities: np.ndarray, couplings: Couplings
    ) -> Program:
        count, width = margins.shape
        # T x_a x_b is a cost on (a and b) if T < 0, and else a gain on a with a cost on (a and not b).
        a, b, weight, p = couplings.earlier, couplings.later, couplings.weight, probabilities.ravel()
        gain = margins.ravel() + np.bincount(
            np.append(a, b), np.append(weight.clip(min=0) - weight * p[b], -weight * p[a]), margins.size
        )
        signs = np.append(np.zeros(len(a), bool), weight > 0)
        parts = [(abs(weight), np.tile(np.arange(len(a)), 2), np.append(a, b), signs)]
        first_clause, spans = len(a), (np.arange(count)[:, None], successive(nodes))
        for (weight, (clause, step, label, positive)), places in zip(self.templates, spans, strict=True):
            clauses = first_clause + len(weight) * np.arange(times := len(places))[:, None] + clause
            variables, signs = places[:, step] * width + label, np.tile(positive > 0, times)
            parts.append((np.tile(weight, times), clauses.ravel(), variables.ravel(), signs))
            first_clause += len(weight) * times
        return Program(gain.astype(float), *map(np.concatenate, zip(*parts, strict=True)))

    def solve(
        self,
        nodes: list[Node],
        margins: np.ndarray,
        probabilities: np.ndarray,
        couplings: Couplings,
        settings: Infer,
    ) -> tuple[np.ndarray, bool]:
        try:
            program = self.ground(nodes, margins, probabilities, couplings)
            values, optimal = solve(program, settings.solver, settings.time_limit_seconds)
        except Infeasible as error:
            rules = ", ".join(self._conflicting(nodes, margins.shape[1], settings))
            raise StorymindError(
                f"the hard rules contradict each other ({rules}); give one a weight, or disable it"
            ) from error
        return values.reshape(margins.shape), optimal

    def _conflicting(self, nodes: list[Node], width: int, settings: Infer) -> list[str]:
        """Hard rules that cannot all hold, of which none can be spared."""
        nothing = np.zeros((len(nodes), width))
        guilty = list(dict.fromkeys(clause.rule for clause in self.clauses if clause.weight == HARD))
        for rule in list(guilty):
            others = Grounder([one for one in self.clauses if one.rule in guilty and one.rule != rule])
            try:
                program = others.ground(nodes, nothing, nothing, Couplings.of([]))
                solve(program, settings.solver, settings.time_limit_seconds)
            except Infeasible:
                guilty.remove(rule)
        return guilty


def _template(clauses: list[Clause]) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and a row each of the literals' clauses, steps, labels and signs."""
    literals = itertools.chain.from_iterable(
        [(place, literal.step, literal.label, literal.positive) for literal in clause.literals]
        for place, clause in enumerate(clauses)
    )
    return np.array([clause.weight for clause in clauses], dtype=float), np.array(
        list(literals), dtype=int
    ).reshape(-1, 4).T
