"""Trains the encoder's adapter and the network together."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn

from storymind.config import Schedule
from storymind.core.migrations import ADAPTER, NETWORK
from storymind.core.records import Graph, Story
from storymind.nn.backbone import save_adapter
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import save_weights
from storymind.nn.training import batches_by_length, fit
from storymind.states.encoder_input import Reading, script_of
from storymind.states.examples import Example, by_split, labelled_examples
from storymind.states.manifest import EncoderWeights, Recipe
from storymind.states.objective import state_loss, validation_score
from storymind.states.warm_start import Start, prime_heads

Read = tuple[Example, Reading]


class JointModel(nn.Module):
    def __init__(self, start: Start, runtime: Runtime, seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.manifest, architecture = start.manifest, start.manifest.architecture
        self.encoder = EncoderWeights(architecture.encoder, architecture.labels, start.adapter).load(
            runtime, True
        )
        self.network = start.network(self.encoder.width).to(runtime.device)

    def save(self, folder: Path) -> None:
        save_adapter(folder / ADAPTER, self.encoder.backbone)
        save_weights(folder / NETWORK, self.network.state_dict())
        self.manifest.save(folder)


def tune(
    stories: Iterable[Story],
    graphs: Iterable[Graph],
    start: Recipe | Path,
    schedule: Schedule,
    runtime: Runtime,
    checkpoint: Path,
    folder: Path,
) -> None:
    model = JointModel(Start.of(start, stories), runtime, schedule.seed)
    examples = labelled_examples(stories, graphs, model.manifest.architecture.labels)
    fit_jointly(model, examples, schedule, checkpoint, "tune")
    model.save(folder)


def fit_jointly(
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
