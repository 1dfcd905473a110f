"""The graph encoder and the heads."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

import torch
from torch import Tensor, nn

from storymind.config import IMPLEMENTATIONS, NetworkSettings
from storymind.core.errors import StorymindError
from storymind.core.labels import qualified
from storymind.core.migrations import NETWORK, current_network
from storymind.core.records import Graph
from storymind.nn.tensors import load_weights
from storymind.states.convolution import convolution, edge_tensor
from storymind.states.manifest import Architecture, Manifest


class GraphEncoder(nn.Module):
    """A projection, and convolutions with residual connections: `[nodes, width]` to `[nodes, hidden]`."""

    def __init__(self, width: int, settings: NetworkSettings, relations: int, for_training: bool) -> None:
        super().__init__()
        hidden = settings.hidden
        self.dropout = nn.Dropout(settings.dropout)
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, hidden)
        self.layers = nn.ModuleList(
            convolution(hidden, hidden, 2 * relations, settings.bases, for_training)
            for _ in range(settings.graph_layers)
        )

    def forward(self, vectors: Tensor, edges: Tensor) -> Tensor:
        nodes = nn.functional.gelu(self.project(self.dropout(self.norm(vectors))))
        for layer in self.layers:
            nodes = nodes + self.dropout(layer(nodes, edges[:2], edges[2]).relu())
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

    def __init__(self, width: int, architecture: Architecture, for_training: bool) -> None:
        super().__init__(architecture)
        self.context_width = hidden = architecture.network.hidden
        self.graph = GraphEncoder(width, architecture.network, len(self.relations), for_training)
        self.hidden = nn.Linear(hidden, hidden)
        self.heads = nn.Linear(hidden, len(qualified(architecture.labels)))
        nn.init.zeros_(self.heads.bias)

    def contextualise(self, vectors: Tensor, graphs: Sequence[Graph]) -> Tensor:
        return self.graph(vectors, edge_tensor(graphs, self.relations).to(vectors.device))

    def _score(self, nodes: Tensor) -> Tensor:
        return self.heads(nn.functional.gelu(self.hidden(nodes)))


def new_network(manifest: Manifest, for_training: bool) -> StateNetwork:
    architecture = manifest.architecture
    return resolve_name(IMPLEMENTATIONS[architecture.network.design])(
        manifest.width, architecture, for_training
    )


def load_network(folder: Path) -> StateNetwork:
    network = new_network(Manifest.load(folder), for_training=False)
    try:
        network.load_state_dict(current_network(folder, load_weights(folder / NETWORK)))
    except RuntimeError as error:
        raise StorymindError(f"{folder / NETWORK} does not fit the model.json beside it") from error
    return network.eval()
