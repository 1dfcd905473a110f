"""Each node's scores, by the graph network."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import torch

from storymind.config import IMPLEMENTATIONS
from storymind.core.records import Embedding, Graph, Scores
from storymind.nn.applying import one_thread
from storymind.states.manifest import Manifest
from storymind.states.network import load_network


def predict(graphs: Iterable[Graph], embeddings: Iterable[Embedding], model: Path) -> Iterator[Scores]:
    network, potentials = load_network(model), None
    if Manifest.load(model).potentials:
        potentials = resolve_name(IMPLEMENTATIONS["potentials"])(model, network.context_width)

    @one_thread()
    @torch.inference_mode()
    def score(graph: Graph, embedding: Embedding) -> Scores:
        nodes = network.contextualise(torch.tensor(embedding.vectors), [graph])
        logits = network.classify(nodes)
        scores = Scores(graph.story_id, logits.numpy(), cues=embedding.cues)
        if potentials:
            scores.potentials = (logits + potentials.states(nodes)).numpy()
            scores.couplings = potentials.couplings(nodes, graph.nodes)
        return scores

    for graph, embedding in zip(graphs, embeddings, strict=True):
        yield score(graph, embedding) if graph.nodes else Scores(graph.story_id, np.empty((0, 0)))
