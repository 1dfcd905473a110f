"""The graph encoder and the heads, in our design and in the paper's."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from storymind.config import NetworkSettings
from storymind.errors import StorymindError
from storymind.labels import qualified
from storymind.model.convolution import RelationalConvolution, edge_tensor
from storymind.model.manifest import NETWORK, Architecture, Manifest
from storymind.model.runtime import load_weights
from storymind.records import Graph


class GraphEncoder(nn.Module):
    """A projection, and convolutions with residual connections: `[nodes, width]` to `[nodes, hidden]`."""

    def __init__(self, width: int, settings: NetworkSettings, relations: int) -> None:
        super().__init__()
        hidden = settings.hidden
        self.dropout = nn.Dropout(settings.dropout)
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, hidden)
        self.layers = nn.ModuleList(
            RelationalConvolution(hidden, hidden, 2 * relations, settings.bases)
            for _ in range(settings.graph_layers)
        )

    def forward(self, vectors: Tensor, edges: Tensor) -> Tensor:
        nodes = nn.functional.gelu(self.project(self.dropout(self.norm(vectors))))
        for layer in self.layers:
            nodes = nodes + self.dropout(layer(nodes, edges).relu())
        return nodes


class StateNetwork(nn.Module):
    """A logit for each node and label: `[nodes, labels]`."""

    heads: nn.Linear
    context_width: int

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.relations = architecture.relations.names
        count = len(qualified(architecture.labels))
        # Of Gaonkar et al. (2020): each logit is a mixture of the heads' own.
        self.correlation = nn.Parameter(torch.eye(count)) if architecture.network.label_correlation else None

    def contextualise(self, vectors: Tensor, graphs: Sequence[Graph]) -> Tensor:
        """The nodes after the graph: `[nodes, context_width]`."""
        raise NotImplementedError

    def _score(self, nodes: Tensor) -> Tensor:
        raise NotImplementedError

    def classify(self, nodes: Tensor) -> Tensor:
        return self._score(nodes) if self.correlation is None else self._score(nodes) @ self.correlation

    def forward(self, vectors: Tensor, graphs: Sequence[Graph]) -> Tensor:
        return self.classify(self.contextualise(vectors, graphs))


class SharedNetwork(StateNetwork):
    """One graph encoder for all tasks, with edges in both directions."""

    def __init__(self, width: int, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.context_width = hidden = architecture.network.hidden
        self.graph = GraphEncoder(width, architecture.network, len(self.relations))
        self.hidden = nn.Linear(hidden, hidden)
        self.heads = nn.Linear(hidden, len(qualified(architecture.labels)))
        nn.init.zeros_(self.heads.bias)

    def contextualise(self, vectors: Tensor, graphs: Sequence[Graph]) -> Tensor:
        return self.graph(vectors, edge_tensor(graphs, self.relations))

    def _score(self, nodes: Tensor) -> Tensor:
        return self.heads(nn.functional.gelu(self.hidden(nodes)))


class PaperNetwork(StateNetwork):
    """Lee et al. (2021), sections 3.3 and 3.4: for each task an R-GCN and a classifier of two layers."""

    def __init__(self, width: int, architecture: Architecture) -> None:
        super().__init__(architecture)
        settings, labels = architecture.network, architecture.labels
        self.views = len(labels) if architecture.encoder.reading == "node" else 1
        widths = [width // self.views, *[settings.hidden] * settings.graph_layers]
        self.context_width = len(labels) * widths[-1]
        self.dropout = nn.Dropout(settings.dropout)
        self.graphs = nn.ModuleDict()
        for place in range(len(labels)):
            self.graphs[str(place)] = nn.ModuleList(
                RelationalConvolution(before, settings.hidden, len(self.relations), settings.bases)
                for before in widths[:-1]
            )
        self.hidden = nn.ModuleList(nn.Linear(widths[-1], settings.hidden) for _ in labels)
        self.heads = nn.Linear(settings.hidden, len(qualified(labels)))
        self.sizes = list(map(len, labels.values()))
        nn.init.zeros_(self.heads.bias)

    def contextualise(self, vectors: Tensor, graphs: Sequence[Graph]) -> Tensor:
        edges = edge_tensor(graphs, self.relations, both_ways=False)
        views = vectors.chunk(self.views, 1)
        results = []
        for place, layers in enumerate(self.graphs.values()):
            nodes = self.dropout(views[place % self.views])
            for layer in layers.children():
                nodes = layer(nodes, edges).relu()
            results.append(nodes)
        return torch.cat(results, 1)

    def _score(self, nodes: Tensor) -> Tensor:
        tasks = zip(
            self.hidden, nodes.chunk(len(self.sizes), 1), self.heads.weight.split(self.sizes), strict=True
        )
        return (
            torch.cat([hidden(part).relu() @ weight.T for hidden, part, weight in tasks], 1) + self.heads.bias
        )


def new_network(width: int, architecture: Architecture) -> StateNetwork:
    return {"shared": SharedNetwork, "paper": PaperNetwork}[architecture.network.design](width, architecture)


def load_network(folder: Path) -> StateNetwork:
    weights, manifest = load_weights(folder / NETWORK), Manifest.load(folder)
    try:
        network = new_network(manifest.width or len(weights["graph.norm.weight"]), manifest.architecture)
        network.load_state_dict(weights)
    except (KeyError, RuntimeError) as error:
        raise StorymindError(f"{folder / NETWORK} does not fit the model.json beside it") from error
    return network.eval()
