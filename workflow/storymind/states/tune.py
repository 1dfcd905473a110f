"""Trains the encoder's adapter and the network together."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from storymind.config import Schedule
from storymind.core.migrations import ADAPTER, NETWORK
from storymind.core.records import Graph, Scores, Story
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import save_weights
from storymind.nn.training import batches_by_length, fit
from storymind.states.examples import Example, by_split, labelled_examples, length_of, taught_examples
from storymind.states.manifest import EncoderWeights, Recipe
from storymind.states.objective import state_loss, validation_score
from storymind.states.warm_start import Start, prime_heads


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
        self.encoder.save(folder / ADAPTER)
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
    rehearsal: tuple[Iterable[Graph], Iterable[Scores], int] | None = None,
) -> None:
    """`rehearsal` is unlabelled stories, their scores by the starting model, and how many passes."""
    model = JointModel(Start.of(start, stories), runtime, schedule.seed)
    labels, rehearsed = model.manifest.architecture.labels, []
    if rehearsal:
        unlabelled, scores, times = rehearsal
        rehearsed = list(taught_examples(list(unlabelled), scores)) * times
        model.manifest.training["rehearsal"] = {"passages": len(rehearsed) // max(times, 1), "times": times}
    fit_jointly(model, labelled_examples(stories, graphs, labels), schedule, checkpoint, "tune", rehearsed)
    model.save(folder)


def fit_jointly(
    model: JointModel,
    examples: Iterable[Example],
    schedule: Schedule,
    checkpoint: Path,
    stage: str,
    rehearsed: Sequence[Example] = (),
) -> None:
    """The examples' labels may be probabilities. Each epoch also has its share of `rehearsed`."""
    training, held_out = ([one for one, _ in own] for own in by_split((one, None) for one in examples))
    validation = batches_by_length(held_out, _length, schedule.part_size)
    prime_heads(model.network, training)
    share = len(rehearsed) // max(schedule.epochs, 1)

    def of_epoch(epoch: int) -> list[Example]:
        return [*training, *rehearsed[epoch * share : (epoch + 1) * share]]

    def validate() -> float:
        graphs = [[example.graph for example in batch] for batch in validation]
        scores = torch.cat([model.network(model.encoder(own), own) for own in graphs])
        ordered = [example for batch in validation for example in batch]
        return validation_score(scores, ordered, model.manifest.architecture.labels)

    def loss(batch: list[Example]) -> Tensor:
        graphs = [example.graph for example in batch]
        nodes, on_cues = model.encoder.learn(graphs, [example.cues for example in batch])
        return state_loss(model.network(nodes, graphs), batch, model.network.correlation) + on_cues

    # An encoder that sorts its own windows can have short and long stories, of every source, in each batch.
    length = (lambda _: 1) if model.encoder.settings.reading == "mentions" else _length
    history = fit(model, of_epoch, length, loss, validate, schedule, checkpoint, stage)
    model.manifest.training[stage] = history.record(schedule, len(training))


def _length(example: Example) -> int:
    return length_of(example.graph)
