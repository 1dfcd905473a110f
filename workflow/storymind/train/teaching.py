"""Distillation: a larger model's probabilities on unlabelled stories, as examples to train on."""

import functools
import itertools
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
from storymind.train.loop import batches_by_length

HELD_OUT_EVERY = 50
# Unlike `embed`, this may batch stories, as its scores are only training targets.
STORIES_PER_CHUNK, BATCH_SIZE = 200, 8


def teach(graphs: Iterable[Graph], teacher: Path, runtime: Runtime, cache: StoryCache) -> Iterator[Scores]:
    encoder = StoryEncoder(
        Manifest.load(teacher).architecture.encoder, runtime, teacher / ADAPTER, for_training=False
    )
    network = load_network(teacher).to(runtime.device)

    @torch.inference_mode()
    def score(chunk: list[Graph]) -> Scores:
        read = [(place, encoder.read(script_of(graph))) for place, graph in enumerate(chunk) if graph.nodes]
        logits = [np.empty((0, network.heads.out_features))] * len(chunk)
        for batch in batches_by_length(read, lambda pair: len(pair[1]), BATCH_SIZE):
            batched = [chunk[place] for place, _ in batch]
            values = network(encoder([reading for _, reading in batch]), batched).cpu().numpy()
            for (place, _), part in zip(batch, _by_story(values, batched), strict=True):
                logits[place] = part
        return Scores("", np.concatenate(logits))

    graphs = iter(graphs)
    while chunk := list(itertools.islice(graphs, STORIES_PER_CHUNK)):
        logits = cache.get(Scores, "", chunk, functools.partial(score, chunk)).logits
        yield from map(Scores, [graph.story_id for graph in chunk], _by_story(logits, chunk))


def _by_story(logits: np.ndarray, graphs: list[Graph]) -> list[np.ndarray]:
    return np.split(logits, np.cumsum([len(graph.nodes) for graph in graphs])[:-1])


def taught_examples(graphs: Iterable[Graph], scores: Iterable[Scores]) -> Iterator[Example]:
    usable = (pair for pair in zip(graphs, scores, strict=True) if pair[0].nodes)
    for number, (graph, scored) in enumerate(usable):
        for rows, passage in passages(graph):
            probabilities = expit(scored.logits[rows])
            split = "train" if number % HELD_OUT_EVERY else "validation"
            yield Example(passage, split, rows, probabilities, np.ones(probabilities.shape, dtype=bool))
