"""Gives a trained model neural potentials.

State potentials learn from the training stories. Transitions learn from the validation stories, since
they stand for what the heads get wrong, and the heads are too sure of the stories that they were fitted to.
"""

import functools
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from storymind.config import Infer, PotentialSettings
from storymind.core.migrations import ADAPTER, NETWORK
from storymind.core.records import Embedding, Graph, Story
from storymind.nn.tensors import save_weights
from storymind.nn.training import fit
from storymind.paper.potentials import MIN_WEIGHT, PotentialNetwork
from storymind.states.examples import VALIDATION_SHARE, Example, by_split, embedded_examples
from storymind.states.infer.grounding import Couplings, Grounder
from storymind.states.infer.rules import load_clauses
from storymind.states.manifest import POTENTIALS, Manifest, Potentials
from storymind.states.network import load_network
from storymind.states.objective import chosen_thresholds


@dataclass(frozen=True)
class Scored:
    example: Example
    nodes: Tensor
    logits: Tensor


@dataclass(frozen=True)
class Energy:
    r"""A labelling's score, :math:`\sum s x + \sum T (x_a - p_a)(x_b - p_b)`, over a passage's labels."""

    states: Tensor
    probabilities: Tensor
    earlier: Tensor
    later: Tensor
    weight: Tensor

    def of(self, values: Tensor) -> Tensor:
        centred = values - self.probabilities
        return self.states @ values + (self.weight * centred[self.earlier] * centred[self.later]).sum()


def local_loss(energy: Energy, example: Example) -> Tensor:
    """Local normalisation: the likelihood of each label, given the gold at its character's node before."""
    gold, coded = (torch.from_numpy(matrix).flatten().float() for matrix in (example.gold, example.coded))
    surprise = ((gold - energy.probabilities) * coded)[energy.earlier]
    logits = energy.states.index_add(0, energy.later, energy.weight * surprise)
    return nn.functional.binary_cross_entropy_with_logits(logits, gold, coded, reduction="sum")


def hinge_loss(grounder: Grounder, settings: Infer, energy: Energy, example: Example) -> Tensor:
    """The gold must beat each labelling that obeys the rules, by their Hamming distance."""
    gold, coded = (torch.from_numpy(matrix).flatten() for matrix in (example.gold, example.coded))
    cost = (1 - 2 * gold.float()) * coded
    with torch.no_grad():
        strong = energy.weight.abs() >= MIN_WEIGHT
        couplings = Couplings(
            *(field[strong].numpy() for field in (energy.earlier, energy.later, energy.weight))
        )
        margins = (energy.states + cost).numpy().reshape(example.gold.shape)
        found, _ = grounder.solve(
            example.graph.nodes, margins, energy.probabilities.numpy(), couplings, settings
        )
    rival = torch.from_numpy(found).flatten().float()
    truth = torch.where(coded, gold.float(), rival)
    return (energy.of(rival) + (rival - truth).abs().sum() - energy.of(truth)).relu()


def train_potentials(
    stories: Iterable[Story],
    graphs: Iterable[Graph],
    embeddings: Iterable[Embedding],
    model: Path,
    settings: PotentialSettings,
    inference: Infer | None,
    checkpoint: Path,
    folder: Path,
) -> None:
    """With `inference`, by the hinge loss under its rules."""
    manifest, network = Manifest.load(model), load_network(model).requires_grad_(False)
    labels = manifest.architecture.labels

    def scored(example: Example, vectors: np.ndarray) -> Scored:
        nodes = network.contextualise(torch.from_numpy(vectors), [example.graph])
        return Scored(example, nodes, network.classify(nodes))

    examples = embedded_examples(stories, graphs, embeddings, labels)
    training, validation = ([scored(*pair) for pair in split] for split in by_split(examples))
    torch.manual_seed(settings.seed)
    potentials = PotentialNetwork(network.context_width, settings.hidden, labels)
    objective: Callable[[Energy, Example], Tensor] = local_loss
    if inference:
        objective = functools.partial(hinge_loss, Grounder(load_clauses(inference, labels)), inference)

    def states(passage: Scored) -> Tensor:
        return passage.logits + potentials.states(passage.nodes)

    def loss(batch: list[Scored]) -> Tensor:
        losses = []
        for passage in batch:
            couplings = potentials.couple(passage.nodes, passage.example.graph.nodes)
            energy = Energy(states(passage).flatten(), passage.logits.sigmoid().flatten(), *couplings)
            losses.append(objective(energy, passage.example))
        return torch.stack(losses).sum() / sum(len(passage.nodes) for passage in batch)

    def learn(name: str, lessons: list[Scored], checks: list[Scored]) -> None:
        part = potentials.requires_grad_(False).get_submodule(name).requires_grad_(True)
        saved = checkpoint.with_stem(f"{checkpoint.stem}-{name}")
        history = fit(
            part, lessons, lambda _: 1, loss, lambda: -round(float(loss(checks)), 4), settings, saved, name
        )
        manifest.training[f"potentials of {name}"] = history.record(settings, len(lessons)) | {
            "loss": settings.training
        }

    learn("states", training, validation)
    lessons = [passage for place, passage in enumerate(validation) if place % VALIDATION_SHARE]
    learn("transitions", lessons, validation[::VALIDATION_SHARE])
    scores = torch.cat(list(map(states, validation))).detach().numpy()
    held_out = [passage.example for passage in validation]
    manifest.potentials = Potentials(
        hidden=settings.hidden, thresholds=chosen_thresholds(scores, held_out, labels, manifest.thresholds)
    )
    manifest.save(folder)
    save_weights(folder / POTENTIALS, potentials.state_dict())
    for name in (ADAPTER, NETWORK):
        shutil.copyfile(model / name, folder / name)
