"""Needs graphs, their node vectors and a trained network; provides each node's scores."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch

from storymind.model.network import load_network
from storymind.records import Embedding, Graph, Scores


def predict(graphs: Iterable[Graph], embeddings: Iterable[Embedding], model: Path) -> Iterator[Scores]:
    network = load_network(model).requires_grad_(False)
    for graph, embedding in zip(graphs, embeddings, strict=True):
        logits = (
            network(torch.from_numpy(embedding.vectors), [graph]).numpy() if graph.nodes else np.empty((0, 0))
        )
        yield Scores(graph.story_id, logits)
