"""Needs graphs and scores; provides each node's labels (Lee et al., 2021, section 3.6)."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np
from scipy.special import expit, logit

from storymind.config import Infer
from storymind.errors import StorymindError
from storymind.graph.chains import successions
from storymind.infer.program import Infeasible, Program
from storymind.infer.rules import HARD, Clause, Literal, load_clauses
from storymind.infer.search import solve
from storymind.labels import LabelSets, qualified
from storymind.model.manifest import Manifest, Transition
from storymind.records import Graph, Labelling, Node, Scores, State


def infer(
    graphs: Iterable[Graph], scores: Iterable[Scores], model: Manifest, settings: Infer
) -> Iterator[Labelling]:
    labels = model.architecture.labels
    names = np.array(qualified(labels))
    thresholds = [
        model.thresholds[task] if settings.threshold == "tuned" else settings.threshold
        for task in labels
        for _ in labels[task]
    ]
    transitions = [
        t.model_copy(update={"weight": t.weight * settings.transition_weight}) for t in model.transitions
    ]
    grounder = Grounder(load_clauses(settings, labels), [t for t in transitions if t.weight], labels)
    for graph, scored in zip(graphs, scores, strict=True):
        if not graph.nodes:
            yield Labelling(graph.story_id)
            continue
        margins = scored.logits - logit(thresholds)
        values, optimal = grounder.solve(graph.nodes, margins, expit(scored.logits), settings)
        states = [
            State(names[before > 0].tolist(), names[after > 0].tolist())
            for before, after in zip(margins, values, strict=True)
        ]
        yield Labelling(graph.story_id, optimal, states)


def check_rules(settings: Infer, labels: LabelSets) -> None:
    """Refuses rules that cannot be read, or that no character with three nodes could obey."""
    nothing = np.zeros((3, len(qualified(labels))))
    Grounder(load_clauses(settings, labels), [], labels).solve(
        [Node(n, 1) for n in (1, 2, 3)], nothing, nothing, settings
    )


class Grounder:
    """Lays the clauses over every node, or every pair of successive nodes, of a story."""

    def __init__(self, clauses: list[Clause], transitions: list[Transition], labels: LabelSets) -> None:
        columns = {name: column for column, name in enumerate(qualified(labels))}
        self.hard_rules = list(dict.fromkeys(clause.rule for clause in clauses if clause.weight == HARD))
        self.coupling = np.zeros((len(columns), len(columns)))
        for transition in transitions:
            a, b, weight = columns[transition.earlier], columns[transition.later], transition.weight
            self.coupling[a, b] = weight
            # T x_a x_b is a cost on (a and b) if T < 0, and else a gain on a with a cost on (a and not b).
            clauses = [
                *clauses,
                Clause((Literal(0, a, False), Literal(1, b, weight > 0)), abs(weight), True, ""),
            ]
        self.templates = [
            _template([c for c in clauses if c.spans_two_nodes == two]) for two in (False, True)
        ]

    def ground(self, nodes: list[Node], margins: np.ndarray, probabilities: np.ndarray) -> Program:
        count, width = margins.shape
        pairs = np.array(list(successions(nodes)), dtype=int).reshape(-1, 2)
        earlier, later = pairs.T
        gain = margins.astype(float)
        # The rest of T (x_a - p_a)(x_b - p_b).
        gain[earlier] += self.coupling.clip(min=0).sum(1) - probabilities[later] @ self.coupling.T
        gain[later] -= probabilities[earlier] @ self.coupling
        parts, first_clause = [], 0
        for (weight, (clause, step, label, positive)), places in zip(
            self.templates, (np.arange(count)[:, None], pairs), strict=True
        ):
            clauses = first_clause + len(weight) * np.arange(len(places))[:, None] + clause
            variables = places[:, step] * width + label
            parts.append(
                (
                    np.tile(weight, len(places)),
                    clauses.ravel(),
                    variables.ravel(),
                    np.tile(positive > 0, len(places)),
                )
            )
            first_clause += len(weight) * len(places)
        return Program(gain.ravel(), *map(np.concatenate, zip(*parts, strict=True)))

    def solve(
        self, nodes: list[Node], margins: np.ndarray, probabilities: np.ndarray, settings: Infer
    ) -> tuple[np.ndarray, bool]:
        try:
            values, optimal = solve(
                self.ground(nodes, margins, probabilities), settings.solver, settings.time_limit_seconds
            )
        except Infeasible as error:
            rules = ", ".join(self.hard_rules)
            raise StorymindError(
                f"the hard rules contradict each other ({rules}); give one a weight, or disable it"
            ) from error
        return values.reshape(margins.shape), optimal


def _template(clauses: list[Clause]) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and a row each of the literals' clauses, steps, labels and signs."""
    literals = itertools.chain.from_iterable(
        [(place, literal.step, literal.label, literal.positive) for literal in clause.literals]
        for place, clause in enumerate(clauses)
    )
    return np.array([clause.weight for clause in clauses], dtype=float), np.array(
        list(literals), dtype=int
    ).reshape(-1, 4).T
