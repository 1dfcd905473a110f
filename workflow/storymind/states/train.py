"""Trains the network on cached node vectors, and fits thresholds and transitions."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from storymind.config import Train
from storymind.core.migrations import ADAPTER, NETWORK
from storymind.core.records import Embedding, Graph, Story
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import save_weights
from storymind.nn.training import fit
from storymind.states.calibration import calibrate
from storymind.states.examples import Embedded, by_split, embedded_examples
from storymind.states.manifest import Recipe
from storymind.states.objective import chosen_thresholds, state_loss, validation_score
from storymind.states.transitions import fit_transitions
from storymind.states.warm_start import Start, prime_heads


def train(
    stories: Iterable[Story],
    graphs: Iterable[Graph],
    embeddings: Iterable[Embedding],
    start: Recipe | Path,
    schedule: Train,
    runtime: Runtime,
    checkpoint: Path,
    folder: Path,
) -> None:
    begun = Start.of(start, stories)
    manifest, labels = begun.manifest, begun.manifest.architecture.labels
    training, validation = by_split(embedded_examples(stories, graphs, embeddings, labels))
    held_out = [example for example, _ in validation]
    torch.manual_seed(schedule.seed)
    network = begun.network(training[0][1].shape[1], bool(schedule.epochs)).to(runtime.device)
    prime_heads(network, [example for example, _ in training])

    def logits(batch: list[Embedded]) -> Tensor:
        vectors = torch.from_numpy(np.concatenate([vectors for _, vectors in batch]))
        return network(vectors.to(runtime.device), [example.graph for example, _ in batch])

    history = fit(
        network,
        training,
        lambda _: 1,
        lambda batch: state_loss(logits(batch), [example for example, _ in batch], network.correlation),
        lambda: validation_score(logits(validation), held_out, labels),
        schedule,
        checkpoint,
        "train",
    )
    calibrating = [pair for pair in validation if schedule.calibrate == "all" or pair[0].cues is not None]
    with torch.no_grad():
        if schedule.calibrate != "none" and calibrating:
            calibrate(
                network.heads, logits(calibrating).cpu().numpy(), [one for one, _ in calibrating], labels
            )
        scores = logits(validation).cpu().numpy()
    manifest.thresholds = chosen_thresholds(scores, held_out, labels, manifest.thresholds)
    if (transitions := fit_transitions(scores, held_out, labels)) is not None:
        manifest.transitions = transitions
    manifest.training["train"] = history.record(schedule, len(training))
    manifest.save(folder)
    save_weights(folder / NETWORK, network.state_dict())
    if begun.adapter:
        shutil.copyfile(begun.adapter, folder / ADAPTER)
    else:
        save_weights(folder / ADAPTER, {})
