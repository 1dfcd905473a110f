"""The graph encoder and the heads."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from storymind.config import NetworkSettings
from storymind.errors import StorymindError
from storymind.labels import qualified
from storymind.model.manifest import NETWORK, Architecture, Manifest
from storymind.model.runtime import load_weights
from storymind.records import Graph

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)  # PyTorch Geometric's own use of torch.jit
    from torch_geometric.nn import RGCNConv


def edge_tensor(graphs: Sequence[Graph], relations: list[str]) -> Tensor:
    """`[3, edges]`: source, target and type, over the nodes of all `graphs` in turn.

    Each edge also runs backwards under a type of its own, since a motive often shows only later.
    """
    types = {relation: 2 * place for place, relation in enumerate(relations)}
    edges = []
    base = 0
    for graph in graphs:
        for edge in graph.edges:
            source, target, kind = base + edge.source, base + edge.target, types[edge.relation]
            edges += [(source, target, kind), (target, source, kind + 1)]
        base += len(graph.nodes)
    return torch.tensor(edges, dtype=torch.long).view(-1, 3).T


class GraphEncoder(nn.Module):
    r"""The R-GCN of Lee et al. (2021), equation 1, with a self-loop and a residual connection:

    .. math::
        h_i' = h_i + \mathrm{ReLU}\Big(W_0 h_i + b + \sum_r \mathrm{mean}_{u \in U_r(i)} W_r h_u\Big)

    Shapes: vectors `[nodes, width]` and edges `[3, edges]` give `[nodes, hidden]`.
    """

    def __init__(self, width: int, settings: NetworkSettings, relations: int) -> None:
        super().__init__()
        hidden = settings.hidden
        self.dropout = nn.Dropout(settings.dropout)
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, hidden)
        self.layers = nn.ModuleList(
            RGCNConv(hidden, hidden, 2 * relations, num_bases=settings.bases)
            for _ in range(settings.graph_layers)
        )

    def forward(self, vectors: Tensor, edges: Tensor) -> Tensor:
        edges = edges.to(vectors.device)
        nodes = nn.functional.gelu(self.project(self.dropout(self.norm(vectors))))
        for layer in self.layers:
            nodes = nodes + self.dropout(layer(nodes, edges[:2], edges[2]).relu())
        return nodes


class StateNetwork(nn.Module):
    """A logit for each node and label: `[nodes, labels]`."""

    def __init__(self, width: int, architecture: Architecture) -> None:
        super().__init__()
        hidden = architecture.network.hidden
        self.relations = architecture.relations.names
        self.graph = GraphEncoder(width, architecture.network, len(self.relations))
        self.hidden = nn.Linear(hidden, hidden)
        self.heads = nn.Linear(hidden, len(qualified(architecture.labels)))
        nn.init.zeros_(self.heads.bias)

    def forward(self, vectors: Tensor, graphs: Sequence[Graph]) -> Tensor:
        nodes = self.graph(vectors, edge_tensor(graphs, self.relations))
        return self.heads(nn.functional.gelu(self.hidden(nodes)))


def load_network(folder: Path) -> StateNetwork:
    weights = load_weights(folder / NETWORK)
    try:
        network = StateNetwork(len(weights["graph.norm.weight"]), Manifest.load(folder).architecture)
        network.load_state_dict(weights)
    except (KeyError, RuntimeError) as error:
        raise StorymindError(f"{folder / NETWORK} does not fit the model.json beside it") from error
    return network.eval()
