"""Needs labelled stories and their graphs; provides the encoder's adapter and a jointly trained network."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor

from storymind.config import Schedule
from storymind.errors import StorymindError
from storymind.model.encoder import Reading, script_of
from storymind.train.examples import Example
from storymind.train.joint import JointModel
from storymind.train.loop import batches_by_length, fit
from storymind.train.objective import stacked, state_loss, validation_score

Read = tuple[Example, Reading]


def tune(
    model: JointModel, examples: Iterable[Example], schedule: Schedule, checkpoint: Path, stage: str
) -> None:
    """Fits `model` to the examples' labels, which may be probabilities."""
    read = [(example, model.encoder.read(script_of(example.graph))) for example in examples]
    training = [pair for pair in read if pair[0].split == "train"]
    validation = batches_by_length(
        [pair for pair in read if pair[0].split == "validation"], _length, schedule.batch_size
    )
    if not training or not validation:
        raise StorymindError("after skipping, no stories are left for training or for validation")
    bias = model.network.heads.bias
    if not bias.any():  # heads that were never trained start at the labels' frequencies
        gold, coded = stacked([example for example, _ in training])
        bias.data = torch.logit(torch.tensor((gold.sum(0) + 0.5) / (coded.sum(0) + 10))).to(bias)

    def logits(batch: list[Read]) -> Tensor:
        return model.network(
            model.encoder([reading for _, reading in batch]), [example.graph for example, _ in batch]
        )

    def validate() -> float:
        held_out = [example for batch in validation for example, _ in batch]
        scores = torch.cat([logits(batch) for batch in validation])
        return validation_score(scores, held_out, model.manifest.architecture.labels)

    def loss(batch: list[Read]) -> Tensor:
        return state_loss(logits(batch), [example for example, _ in batch])

    history = fit(model, training, _length, loss, validate, schedule, checkpoint, stage)
    record = schedule.model_dump(include=set(Schedule.model_fields))
    model.manifest.training[stage] = record | {"passages": len(training), "validation": history.scores}


def _length(pair: Read) -> int:
    return len(pair[1])
