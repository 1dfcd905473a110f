"""Node sentiment: each node learns VADER's polarity of its sentence. It trains the encoder and the R-GCN."""

import functools
import random
from collections.abc import Callable

import torch
from torch import Tensor, nn
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from storymind.core.records import Graph
from storymind.states.tune import JointModel

NEUTRAL_WITHIN = 0.05  # as Hutto and Gilbert (2014) advise

_vader = functools.cache(SentimentIntensityAnalyzer)


def polarities(graph: Graph) -> list[int]:
    """For each node: 0 if negative, 1 if neutral, 2 if positive."""
    scores = {
        sentence.number: _vader().polarity_scores(sentence.text)["compound"] for sentence in graph.sentences
    }
    return [
        (scores[node.sentence_number] > -NEUTRAL_WITHIN) + (scores[node.sentence_number] >= NEUTRAL_WITHIN)
        for node in graph.nodes
    ]


def node_sentiment(model: JointModel, graphs: list[Graph]) -> tuple[nn.Module, Callable[..., Tensor]]:
    hidden = model.manifest.architecture.network.hidden
    head = nn.Sequential(nn.Linear(model.network.context_width, hidden), nn.ReLU(), nn.Linear(hidden, 3))
    counts = torch.tensor([polarity for graph in graphs for polarity in polarities(graph)]).bincount(
        minlength=3
    )

    def objective(batch: list[Graph], rng: random.Random) -> Tensor:
        vectors = model.encoder(batch)
        logits = head(model.network.contextualise(vectors, batch))
        targets = torch.tensor([polarity for graph in batch for polarity in polarities(graph)])
        # Equation 2: a class weighs the more, the rarer it is.
        return nn.functional.cross_entropy(
            logits, targets.to(logits.device), (1 / counts.clamp(min=1)).to(logits)
        )

    return head, objective
