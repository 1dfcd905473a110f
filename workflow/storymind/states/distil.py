"""Distillation: a larger model's probabilities on unlabelled stories, as examples to train on."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from storymind.config import Schedule
from storymind.core.cache import StoryCache
from storymind.core.records import Graph, Scores, Story
from storymind.nn.runtime import Runtime
from storymind.nn.training import batches_by_length
from storymind.states.examples import length_of, passages, taught_examples
from storymind.states.manifest import EncoderWeights, Manifest, Recipe
from storymind.states.network import load_network
from storymind.states.tune import JointModel, fit_jointly
from storymind.states.warm_start import Start

# Unlike `embed`, this may batch stories, as its scores are only training targets.
STORIES_PER_CHUNK, BATCH_SIZE = 512, 32


def teach(graphs: Iterable[Graph], teacher: Path, runtime: Runtime, cache: StoryCache) -> Iterator[Scores]:
    encoder = EncoderWeights.of(teacher).load(runtime)
    network = load_network(teacher).to(runtime.device)

    @torch.inference_mode()
    def score(chunk: list[Graph]) -> Scores:
        """By passage, as the student reads them, and so in flat memory."""
        read = [
            replace(passage, edges=[edge for edge in passage.edges if edge.relation in network.relations])
            for graph in chunk
            for _, passage in passages(graph)
        ]
        logits = [np.empty((0, network.heads.out_features))] * (len(read) + 1)
        for batch in batches_by_length(range(len(read)), lambda place: length_of(read[place]), BATCH_SIZE):
            batched = [read[place] for place in batch]
            values = network(encoder(batched), batched).cpu().numpy()
            for place, part in zip(batch, _by_story(values, batched), strict=True):
                logits[place] = part
        return Scores("", np.concatenate(logits))

    graphs = iter(graphs)
    while chunk := list(itertools.islice(graphs, STORIES_PER_CHUNK)):
        logits = cache.get(Scores, "", chunk, functools.partial(score, chunk)).logits
        yield from map(Scores, [graph.story_id for graph in chunk], _by_story(logits, chunk))


def _by_story(logits: np.ndarray, graphs: list[Graph]) -> list[np.ndarray]:
    return np.split(logits, np.cumsum([len(graph.nodes) for graph in graphs])[:-1])


def distil(
    stories: Iterable[Story],
    graphs: Iterable[Graph],
    teachers: list[Path],
    scores: list[Iterable[Scores]],
    start: Recipe,
    schedule: Schedule,
    runtime: Runtime,
    checkpoint: Path,
    folder: Path,
) -> None:
    model = JointModel(Start.of(start, stories), runtime, schedule.seed)
    model.manifest.training["teachers"] = [
        teacher.training["tune"] | {"encoder": teacher.architecture.encoder.name}
        for teacher in map(Manifest.load, teachers)
    ]
    fit_jointly(
        model, taught_examples(list(graphs), itertools.chain(*scores)), schedule, checkpoint, "distil"
    )
    model.save(folder)
