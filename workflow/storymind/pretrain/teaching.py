"""Distillation: a larger model's probabilities on unlabelled stories, as examples to train on."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit

from storymind.cache import StoryCache
from storymind.model.encoder import new_encoder
from storymind.model.manifest import ADAPTER, Manifest
from storymind.model.network import load_network
from storymind.model.runtime import Runtime
from storymind.model.script import script_of
from storymind.pretrain.unsupervised import split_of
from storymind.records import Graph, Scores
from storymind.train.examples import Example, passages
from storymind.train.loop import batches_by_length

# Unlike `embed`, this may batch stories, as its scores are only training targets.
STORIES_PER_CHUNK, BATCH_SIZE = 512, 64


def teach(graphs: Iterable[Graph], teacher: Path, runtime: Runtime, cache: StoryCache) -> Iterator[Scores]:
    architecture = Manifest.load(teacher).architecture
    encoder = new_encoder(architecture.encoder, architecture.labels, runtime, teacher / ADAPTER, False)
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


def taught_examples(graphs: list[Graph], scores: Iterable[Scores]) -> Iterator[Example]:
    """`scores` are each teacher's of all `graphs`, in turn. The targets are their mean probabilities."""
    by_teacher = [expit(scored.logits) for scored in scores]
    usable = (place for place, graph in enumerate(graphs) if graph.nodes)
    for number, place in enumerate(usable):
        probabilities = np.mean(by_teacher[place :: len(graphs)], axis=0)
        for rows, passage in passages(graphs[place]):
            targets = probabilities[rows]
            yield Example(passage, split_of(number), rows, targets, np.ones(targets.shape, dtype=bool))
