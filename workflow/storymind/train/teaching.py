"""Distillation: a larger model's probabilities on unlabelled stories, as examples to train on."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit

from storymind.cache import StoryCache
from storymind.model.encoder import StoryEncoder, script_of
from storymind.model.manifest import ADAPTER, Manifest
from storymind.model.network import load_network
from storymind.model.runtime import Runtime
from storymind.records import Graph, Scores
from storymind.train.examples import Example, passages

HELD_OUT_EVERY = 50


def teach(graphs: Iterable[Graph], teacher: Path, runtime: Runtime, cache: StoryCache) -> Iterator[Scores]:
    encoder = StoryEncoder(
        Manifest.load(teacher).architecture.encoder, runtime, teacher / ADAPTER, for_training=False
    )
    network = load_network(teacher).to(runtime.device)

    @torch.inference_mode()
    def score(graph: Graph) -> Scores:
        if not graph.nodes:
            return Scores(graph.story_id, np.empty((0, 0)))
        return Scores(
            graph.story_id, network(encoder([encoder.read(script_of(graph))]), [graph]).cpu().numpy()
        )

    for graph in graphs:
        yield cache.get(Scores, graph.story_id, graph, functools.partial(score, graph))


def taught_examples(graphs: Iterable[Graph], scores: Iterable[Scores]) -> Iterator[Example]:
    usable = (pair for pair in zip(graphs, scores, strict=True) if pair[0].nodes)
    for number, (graph, scored) in enumerate(usable):
        for rows, passage in passages(graph):
            probabilities = expit(scored.logits[rows])
            split = "train" if number % HELD_OUT_EVERY else "validation"
            yield Example(passage, split, rows, probabilities, np.ones(probabilities.shape, dtype=bool))
