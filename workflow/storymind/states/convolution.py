"""The relational graph convolution."""

import warnings
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from storymind.core.records import Graph


def edge_tensor(graphs: Sequence[Graph], relations: list[str], both_ways: bool = True) -> Tensor:
    """`[3, edges]`: source, target and type, over the nodes of all `graphs` in turn.

    With `both_ways` each edge also runs backwards under a type of its own, as a motive often shows later.
    """
    types = {relation: place for place, relation in enumerate(relations)}
    edges = []
    base = 0
    for graph in graphs:
        for edge in graph.edges:
            source, target, kind = base + edge.source, base + edge.target, types[edge.relation]
            edges += (
                [(source, target, 2 * kind), (target, source, 2 * kind + 1)]
                if both_ways
                else [(source, target, kind)]
            )
        base += len(graph.nodes)
    return torch.tensor(edges, dtype=torch.long).view(-1, 3).T


def geometric() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # its own use of torch.jit
        import torch_geometric
    return torch_geometric


def convolution(width: int, hidden: int, relations: int, bases: int, for_training: bool) -> nn.Module:
    r"""Schlichtkrull et al. (2018); equation 1 of Lee et al. (2021) with a self-loop, before its ReLU:

    .. math::
        h_i' = W_0 h_i + b + \sum_r \mathrm{mean}_{u \in U_r(i)} W_r h_u

    Each :math:`W_r` is a mixture of `bases` matrices, or with 0 a matrix of its own.

    Shapes: nodes `[nodes, width]`, the edges' ends `[2, edges]` and types `[edges]` give `[nodes, hidden]`.
    """
    if for_training or not bases:
        return geometric().nn.RGCNConv(width, hidden, relations, bases or None)
    return AppliedConvolution(width, hidden, relations, bases)


class AppliedConvolution(nn.Module):
    """Applies the weights of an `RGCNConv` with bases, which mixes them anew for each graph."""

    def __init__(self, width: int, hidden: int, relations: int, bases: int) -> None:
        super().__init__()
        shapes = (bases, width, hidden), (relations, bases), (width, hidden), (hidden,)
        self.weight, self.comp, self.root, self.bias = (nn.Parameter(torch.empty(shape)) for shape in shapes)

    def forward(self, nodes: Tensor, ends: Tensor, kind: Tensor) -> Tensor:
        source, target = ends
        slot = target * len(self.comp) + kind
        shares = self.comp[kind] / torch.bincount(slot, minlength=1)[slot, None]
        neighbours = nodes[source]
        total = nodes @ self.root + self.bias
        for share, matrix in zip(shares.T, self.weight, strict=True):
            total = total + torch.zeros_like(nodes).index_add(0, target, share[:, None] * neighbours) @ matrix
        return total
