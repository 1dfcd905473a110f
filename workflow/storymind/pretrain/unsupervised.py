"""What the paper's three pre-trainings share."""

import random
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from storymind.config import Schedule
from storymind.errors import StorymindError
from storymind.records import Graph
from storymind.train.examples import passages
from storymind.train.joint import JointModel
from storymind.train.loop import batches_by_length, fit

HELD_OUT_EVERY = 50

# The loss on some passages. All that it draws at random comes from the generator.
Objective = Callable[[list[Graph], random.Random], Tensor]


def split_of(number: int) -> str:
    return "train" if number % HELD_OUT_EVERY else "validation"


def passages_of(graphs: Iterable[Graph]) -> list[Graph]:
    found = [passage for graph in graphs for _, passage in passages(graph)]
    if len(found) < 2:
        raise StorymindError("pretrain.input has fewer than two stories with a character")
    return found


def pretrain(
    model: JointModel,
    head: nn.Module,
    objective: Objective,
    graphs: list[Graph],
    schedule: Schedule,
    checkpoint: Path,
    stage: str,
) -> None:
    """`head` serves the objective alone, and is not kept."""

    def length(graph: Graph) -> int:
        return sum(len(sentence.text) for sentence in graph.sentences)

    training = [graph for number, graph in enumerate(graphs) if split_of(number) == "train"]
    validation = batches_by_length(graphs[::HELD_OUT_EVERY], length, schedule.part_size)

    def loss(batch: list[Graph]) -> Tensor:
        # Torch is seeded by step, so a resumed run draws the same.
        return objective(batch, random.Random(int(torch.randint(2**31, ()))))

    def validate() -> float:
        rng = random.Random(0)
        return -round(float(np.mean([float(objective(batch, rng)) for batch in validation])), 4)

    whole = nn.ModuleList([model, head.to(model.encoder.runtime.device)])
    history = fit(whole, training, length, loss, validate, schedule, checkpoint, stage)
    model.manifest.training[stage] = history.record(schedule, len(training))
