"""Needs the tuned model and cached node vectors; provides the finished model."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from storymind.config import Schedule
from storymind.labels import task_columns
from storymind.model.manifest import ADAPTER, NETWORK, Manifest
from storymind.model.network import load_network
from storymind.model.runtime import Runtime, save_weights
from storymind.train.examples import Example
from storymind.train.loop import fit
from storymind.train.objective import stacked, state_loss, tune_thresholds, validation_score
from storymind.train.transitions import fit_transitions

Embedded = tuple[Example, np.ndarray]

# With fewer gold labels in validation, a task keeps the threshold that it started with.
MIN_LABELS_FOR_THRESHOLD = 30
UNTUNED_THRESHOLD = 0.3


def train(
    examples: Iterable[Embedded],
    tuned: Path,
    settings: Schedule,
    runtime: Runtime,
    checkpoint: Path,
    folder: Path,
) -> None:
    manifest = Manifest.load(tuned)
    labels = manifest.architecture.labels
    network = load_network(tuned).to(runtime.device)
    examples = list(examples)
    training = [pair for pair in examples if pair[0].split == "train"]
    validation = [pair for pair in examples if pair[0].split == "validation"]
    held_out = [example for example, _ in validation]

    def logits(batch: list[Embedded]) -> Tensor:
        vectors = torch.from_numpy(np.concatenate([vectors for _, vectors in batch]))
        return network(vectors.to(runtime.device), [example.graph for example, _ in batch])

    history = fit(
        network,
        training,
        lambda _: 1,
        lambda batch: state_loss(logits(batch), [example for example, _ in batch]),
        lambda: validation_score(logits(validation), held_out, labels),
        settings,
        checkpoint,
        "train",
    )
    with torch.no_grad():
        scores = logits(validation).cpu().numpy()
    best = tune_thresholds(scores, held_out, labels)
    gold, _ = stacked(held_out)
    for task, columns in task_columns(labels).items():
        enough = gold[:, columns].sum() >= MIN_LABELS_FOR_THRESHOLD
        manifest.thresholds[task] = (
            best[task][0] if enough else manifest.thresholds.get(task, UNTUNED_THRESHOLD)
        )
    if (transitions := fit_transitions(scores, held_out, labels)) is not None:
        manifest.transitions = transitions
    manifest.training["train"] = settings.model_dump() | {"validation": history.scores}
    manifest.save(folder)
    save_weights(folder / NETWORK, network.state_dict())
    shutil.copyfile(tuned / ADAPTER, folder / ADAPTER)
