"""Needs graphs, their node vectors and a trained network; provides each node's scores."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch

from storymind.model.network import load_network
from storymind.model.potentials import load_potentials
from storymind.records import Embedding, Graph, Scores


def predict(graphs: Iterable[Graph], embeddings: Iterable[Embedding], model: Path) -> Iterator[Scores]:
    network = load_network(model)
    potentials = load_potentials(model, network.context_width)

    @torch.inference_mode()
    def score(graph: Graph, vectors: np.ndarray) -> Scores:
        nodes = network.contextualise(torch.from_numpy(vectors), [graph])
        logits = network.classify(nodes)
        scores = Scores(graph.story_id, logits.numpy())
        if potentials:
            scores.potentials = (logits + potentials.states(nodes)).numpy()
            scores.couplings = potentials.couplings(nodes, graph.nodes)
        return scores

    for graph, embedding in zip(graphs, embeddings, strict=True):
        yield score(graph, embedding.vectors) if graph.nodes else Scores(graph.story_id, np.empty((0, 0)))
