"""The paper's graph encoder and heads."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from storymind.core.labels import qualified
from storymind.core.records import Graph
from storymind.states.convolution import convolution, edge_tensor
from storymind.states.manifest import Architecture
from storymind.states.network import StateNetwork


class PaperNetwork(StateNetwork):
    """Lee et al. (2021), sections 3.3 and 3.4: for each task an R-GCN and a classifier of two layers."""

    def __init__(self, width: int, architecture: Architecture, for_training: bool) -> None:
        super().__init__(architecture)
        settings, labels = architecture.network, architecture.labels
        self.views = len(labels) if architecture.encoder.reading == "node" else 1
        widths = [width // self.views, *[settings.hidden] * settings.graph_layers]
        self.context_width = len(labels) * widths[-1]
        self.dropout = nn.Dropout(settings.dropout)
        self.graphs = nn.ModuleDict()
        for place in range(len(labels)):
            self.graphs[str(place)] = nn.ModuleList(
                convolution(before, settings.hidden, len(self.relations), settings.bases, for_training)
                for before in widths[:-1]
            )
        self.hidden = nn.ModuleList(nn.Linear(widths[-1], settings.hidden) for _ in labels)
        self.heads = nn.Linear(settings.hidden, len(qualified(labels)))
        self.sizes = list(map(len, labels.values()))
        nn.init.zeros_(self.heads.bias)

    def contextualise(self, vectors: Tensor, graphs: Sequence[Graph]) -> Tensor:
        edges = edge_tensor(graphs, self.relations, both_ways=False).to(vectors.device)
        views = vectors.chunk(self.views, 1)
        results = []
        for place, layers in enumerate(self.graphs.values()):
            nodes = self.dropout(views[place % self.views])
            for layer in layers.children():
                nodes = layer(nodes, edges[:2], edges[2]).relu()
            results.append(nodes)
        return torch.cat(results, 1)

    def _score(self, nodes: Tensor) -> Tensor:
        tasks = zip(
            self.hidden, nodes.chunk(len(self.sizes), 1), self.heads.weight.split(self.sizes), strict=True
        )
        return (
            torch.cat([hidden(part).relu() @ weight.T for hidden, part, weight in tasks], 1) + self.heads.bias
        )
