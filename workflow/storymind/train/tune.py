"""Needs labelled stories and their graphs; provides the encoder's adapter and a jointly trained network."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor

from storymind.config import Schedule
from storymind.model.script import Reading, script_of
from storymind.train.examples import Example, by_split
from storymind.train.joint import JointModel
from storymind.train.loop import batches_by_length, fit
from storymind.train.objective import state_loss, validation_score
from storymind.train.starting import prime_heads

Read = tuple[Example, Reading]


def tune(
    model: JointModel, examples: Iterable[Example], schedule: Schedule, checkpoint: Path, stage: str
) -> None:
    """Fits `model` to the examples' labels, which may be probabilities."""
    training, held_out = by_split(
        (example, model.encoder.read(script_of(example.graph))) for example in examples
    )
    validation = batches_by_length(held_out, _length, schedule.part_size)
    prime_heads(model.network, [example for example, _ in training])

    def logits(batch: list[Read]) -> Tensor:
        return model.network(
            model.encoder([reading for _, reading in batch]), [example.graph for example, _ in batch]
        )

    def validate() -> float:
        scores = torch.cat([logits(batch) for batch in validation])
        ordered = [example for batch in validation for example, _ in batch]
        return validation_score(scores, ordered, model.manifest.architecture.labels)

    def loss(batch: list[Read]) -> Tensor:
        return state_loss(logits(batch), [example for example, _ in batch], model.network.correlation)

    history = fit(model, training, _length, loss, validate, schedule, checkpoint, stage)
    model.manifest.training[stage] = history.record(schedule, len(training))


def _length(pair: Read) -> int:
    return len(pair[1])
