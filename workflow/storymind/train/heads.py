"""Needs cached node vectors, and the model that they came from; provides the finished model."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from storymind.config import Schedule
from storymind.model.manifest import ADAPTER, NETWORK
from storymind.model.runtime import Runtime, save_weights
from storymind.model.start import Start
from storymind.train.examples import Embedded, by_split
from storymind.train.loop import fit
from storymind.train.objective import chosen_thresholds, state_loss, validation_score
from storymind.train.starting import prime_heads, starting_network
from storymind.train.transitions import fit_transitions


def train(
    examples: Iterable[Embedded],
    start: Start,
    settings: Schedule,
    runtime: Runtime,
    checkpoint: Path,
    folder: Path,
) -> None:
    manifest = start.manifest
    labels = manifest.architecture.labels
    training, validation = by_split(examples)
    held_out = [example for example, _ in validation]
    torch.manual_seed(settings.seed)
    network = starting_network(start, training[0][1].shape[1]).to(runtime.device)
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
        settings,
        checkpoint,
        "train",
    )
    with torch.no_grad():
        scores = logits(validation).cpu().numpy()
    manifest.thresholds = chosen_thresholds(scores, held_out, labels, manifest.thresholds)
    if (transitions := fit_transitions(scores, held_out, labels)) is not None:
        manifest.transitions = transitions
    manifest.training["train"] = history.record(settings, len(training))
    manifest.save(folder)
    save_weights(folder / NETWORK, network.state_dict())
    if start.adapter:
        shutil.copyfile(start.adapter, folder / ADAPTER)
    else:
        save_weights(folder / ADAPTER, {})
