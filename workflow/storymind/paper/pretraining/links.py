"""Link prediction (Lee et al., 2021, equations 3 and 4). It trains the encoder and the R-GCN."""

import dataclasses
import random
from collections import defaultdict
from collections.abc import Callable

import torch
from torch import Tensor, nn

from storymind.core.records import Edge, Graph
from storymind.graph.relations import CNEXT, NEXT
from storymind.states.tune import JointModel

HELD_OUT_SHARE = 0.2
# The paper's Table 1.
RATES = {NEXT: 0.5, CNEXT: 0.2}
DISCOURSE_RATE = 0.05


def rate(relation: str) -> float:
    return RATES.get(relation, DISCOURSE_RATE)


def hold_out(graph: Graph, rng: random.Random) -> tuple[Graph, list[Edge]]:
    """The graph without a fifth of its edges, and those edges. Each one's relation is drawn by its rate."""
    left = defaultdict(list)
    for edge in rng.sample(graph.edges, len(graph.edges)):
        left[edge.relation].append(edge)
    held = []
    for _ in range(max(round(HELD_OUT_SHARE * len(graph.edges)), bool(graph.edges))):
        relations = [relation for relation, edges in left.items() if edges]
        held.append(left[rng.choices(relations, list(map(rate, relations)))[0]].pop())
    return dataclasses.replace(graph, edges=[edge for edges in left.values() for edge in edges]), held


def corrupted(edge: Edge, graph: Graph, relations: list[str], rng: random.Random) -> list[Edge]:
    """`edge` with another source, another relation and another target, where that is no edge of `graph`."""
    nodes = range(len(graph.nodes))
    kinds = (
        [Edge(node, edge.target, edge.relation) for node in nodes],
        [Edge(edge.source, edge.target, relation) for relation in relations],
        [Edge(edge.source, node, edge.relation) for node in nodes],
    )
    false = (
        [other for other in kind if other.source != other.target and other not in graph.edges]
        for kind in kinds
    )
    return [rng.choice(candidates) for candidates in false if candidates]


class DistMult(nn.Module):
    r""":math:`D(i, r, j) = h_i^T W_r h_j`, with a full matrix for each relation."""

    def __init__(self, width: int, relations: int) -> None:
        super().__init__()
        self.matrices = nn.Parameter(torch.randn(relations, width, width) / width)

    def forward(self, nodes: Tensor, triples: Tensor) -> Tensor:
        source, target, kind = triples.T
        return ((nodes @ self.matrices)[kind, source] * nodes[target]).sum(1)


def link_prediction(model: JointModel, graphs: list[Graph]) -> tuple[nn.Module, Callable[..., Tensor]]:
    relations = model.network.relations
    scorer = DistMult(model.network.context_width, len(relations))

    def objective(batch: list[Graph], rng: random.Random) -> Tensor:
        thinned, rows, base = [], [], 0
        for graph in batch:
            rest, held = hold_out(graph, rng)
            thinned.append(rest)
            for true in held:
                for edge in (true, *corrupted(true, graph, relations, rng)):
                    rows.append(
                        (base + edge.source, base + edge.target, relations.index(edge.relation), edge is true)
                    )
            base += len(graph.nodes)
        vectors = model.encoder(batch)
        samples = torch.tensor(rows, dtype=torch.long, device=vectors.device).view(-1, 4)
        weights = vectors.new_tensor(list(map(rate, relations)))[samples[:, 2]]
        scores = weights * scorer(model.network.contextualise(vectors, thinned), samples[:, :3])
        return nn.functional.binary_cross_entropy_with_logits(
            scores, samples[:, 3].float(), reduction="sum"
        ) / max(len(rows), 1)

    return scorer, objective
