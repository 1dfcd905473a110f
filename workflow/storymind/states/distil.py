"""Distillation: a larger model's probabilities on unlabelled stories, as examples to train on."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit

from storymind.config import Schedule
from storymind.core.cache import StoryCache
from storymind.core.records import Graph, Scores, Story
from storymind.nn.runtime import Runtime
from storymind.nn.training import batches_by_length
from storymind.states.encoder_input import script_of
from storymind.states.examples import Example, passages, split_of
from storymind.states.manifest import EncoderWeights, Manifest, Recipe
from storymind.states.network import load_network
from storymind.states.tune import JointModel, fit_jointly
from storymind.states.warm_start import Start

# Unlike `embed`, this may batch stories, as its scores are only training targets.
STORIES_PER_CHUNK, BATCH_SIZE = 512, 64


def teach(graphs: Iterable[Graph], teacher: Path, runtime: Runtime, cache: StoryCache) -> Iterator[Scores]:
    encoder = EncoderWeights.of(teacher).load(runtime)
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


def taught_examples(graphs: list[Graph], scores: Iterable[Scores]) -> Iterator[Example]:
    """`scores` are each teacher's of all `graphs`, in turn. The targets are their mean probabilities."""
    by_teacher = [expit(scored.logits) for scored in scores]
    usable = (place for place, graph in enumerate(graphs) if graph.nodes)
    for number, place in enumerate(usable):
        probabilities = np.mean(by_teacher[place :: len(graphs)], axis=0)
        for rows, passage in passages(graphs[place]):
            targets = probabilities[rows]
            yield Example(passage, split_of(number), rows, targets, np.ones(targets.shape, dtype=bool))
