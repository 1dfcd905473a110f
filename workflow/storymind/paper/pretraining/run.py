"""What the three pre-trainings share."""

import random
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from storymind.config import Pretrain
from storymind.core.errors import StorymindError
from storymind.core.records import Graph, Story
from storymind.nn.runtime import Runtime
from storymind.nn.training import batches_by_length, fit
from storymind.paper.pretraining.links import link_prediction
from storymind.paper.pretraining.masking import masking
from storymind.paper.pretraining.sentiment import node_sentiment
from storymind.states.examples import HELD_OUT_EVERY, length_of, passages, split_of
from storymind.states.manifest import Recipe
from storymind.states.tune import JointModel
from storymind.states.warm_start import Start


def pretrain(
    stories: Iterable[Story],
    unlabelled: Iterable[Graph],
    start: Recipe,
    schedule: Pretrain,
    runtime: Runtime,
    checkpoint: Path,
    folder: Path,
) -> None:
    """An objective is the loss on some passages, drawn by a generator alone. Its `head` is not kept."""
    graphs = [passage for graph in unlabelled for _, passage in passages(graph)]
    if len(graphs) < 2:
        raise StorymindError("pretrain.input has fewer than two stories with a character")
    model = JointModel(Start.of(start, stories), runtime, schedule.seed)
    objectives = {"masking": masking, "link": link_prediction, "sentiment": node_sentiment}
    head, objective = objectives[schedule.objective](model, graphs)

    training = [graph for number, graph in enumerate(graphs) if split_of(number) == "train"]
    validation = batches_by_length(graphs[::HELD_OUT_EVERY], length_of, schedule.part_size)

    def loss(batch: list[Graph]) -> Tensor:
        # Torch is seeded by step, so a resumed run draws the same.
        return objective(batch, random.Random(int(torch.randint(2**31, ()))))

    def validate() -> float:
        rng = random.Random(0)
        return -round(float(np.mean([float(objective(batch, rng)) for batch in validation])), 4)

    whole = nn.ModuleList([model, head.to(model.encoder.runtime.device)])
    history = fit(whole, training, length_of, loss, validate, schedule, checkpoint, schedule.objective)
    model.manifest.training[f"pretrain_{schedule.objective}"] = history.record(schedule, len(training))
    model.save(folder)
