"""Each node's labels, chosen together (Lee et al., 2021, section 3.6)."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from storymind.config import Infer
from storymind.core.labels import LabelSets, qualified
from storymind.core.records import Graph, Labelling, Node, Scores, State
from storymind.states.infer.grounding import Couplings, Grounder
from storymind.states.infer.rules import load_clauses
from storymind.states.manifest import Manifest


def infer(
    graphs: Iterable[Graph], scores: Iterable[Scores], model: Manifest | Path, settings: Infer
) -> Iterator[Labelling]:
    model = Manifest.load(model) if isinstance(model, Path) else model
    labels = model.architecture.labels
    names = np.array(qualified(labels))
    columns = {name: column for column, name in enumerate(names)}
    weight = (
        float(bool(model.potentials)) if settings.transition_weight == "auto" else settings.transition_weight
    )
    transitions = Couplings.of(
        [(columns[t.earlier], columns[t.later], t.weight) for t in model.transitions], weight
    )
    grounder = Grounder(load_clauses(settings, labels))
    cuts = threshold_logits(model.thresholds, labels, settings.threshold)
    for graph, scored in zip(graphs, scores, strict=True):
        if not graph.nodes:
            yield Labelling(graph.story_id)
            continue
        if model.potentials:
            margins = scored.potentials - threshold_logits(
                model.potentials.thresholds, labels, settings.threshold
            )
            couplings = Couplings.of([(c.earlier, c.later, c.weight) for c in scored.couplings], weight)
        else:
            margins, couplings = scored.logits - cuts, transitions.along(graph.nodes, len(names))
        values, optimal = grounder.solve(graph.nodes, margins, expit(scored.logits), couplings, settings)
        states = [
            State(names[before].tolist(), names[after > 0].tolist())
            for before, after in zip(scored.logits > cuts, values, strict=True)
        ]
        yield Labelling(graph.story_id, optimal, states)


def threshold_logits(tuned: Mapping[str, float], labels: LabelSets, threshold: str | float) -> np.ndarray:
    return logit(
        [tuned[task] if threshold == "tuned" else threshold for task in labels for _ in labels[task]]
    )


def check_rules(settings: Infer, input_labels: LabelSets) -> None:
    """Refuses rules that cannot be read, or that no character with three nodes could obey."""
    nothing = np.zeros((3, len(qualified(input_labels))))
    nodes = [Node(number, 1) for number in (1, 2, 3)]
    Grounder(load_clauses(settings, input_labels)).solve(nodes, nothing, nothing, Couplings.of([]), settings)
