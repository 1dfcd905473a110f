"""The relational graph convolution."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from storymind.records import Graph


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


class RelationalConvolution(nn.Module):
    r"""Schlichtkrull et al. (2018); equation 1 of Lee et al. (2021) with a self-loop, before its ReLU:

    .. math::
        h_i' = W_0 h_i + b + \sum_r \mathrm{mean}_{u \in U_r(i)} W_r h_u

    Each :math:`W_r` is a mixture of `bases` matrices, or with 0 a matrix of its own. The weights and the
    results are those of PyTorch Geometric's `RGCNConv`, whose loop over relations is slow on small graphs.

    Shapes: nodes `[nodes, width]` and edges `[3, edges]` give `[nodes, hidden]`.
    """

    def __init__(self, width: int, hidden: int, relations: int, bases: int) -> None:
        super().__init__()

        def glorot(*shape: int) -> nn.Parameter:
            return nn.Parameter(torch.empty(shape).uniform_(-1, 1) * (6 / sum(shape[-2:])) ** 0.5)

        self.weight, self.root = glorot(bases or relations, width, hidden), glorot(width, hidden)
        self.bias = nn.Parameter(torch.zeros(hidden))
        self.comp = glorot(relations, bases) if bases else nn.Parameter(torch.eye(relations), False)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        source, target, kind = edges.to(nodes.device)
        slot = target * len(self.comp) + kind
        shares = self.comp[kind] / torch.bincount(slot, minlength=1)[slot, None]
        neighbours = nodes[source]
        total = nodes @ self.root + self.bias
        for share, matrix in zip(shares.T, self.weight, strict=True):
            total = total + torch.zeros_like(nodes).index_add(0, target, share[:, None] * neighbours) @ matrix
        return total
