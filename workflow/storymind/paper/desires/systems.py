"""Trains each baseline on four folds and predicts the fifth, in turn."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn

from storymind.config import Pretrained, Schedule
from storymind.core.errors import StorymindError
from storymind.core.records import DesireFeatures, Embedding, Graph
from storymind.nn.runtime import Runtime
from storymind.nn.training import fit
from storymind.paper.desires.catalogue import FAMILIES, FULL, SYSTEMS, System
from storymind.paper.desires.linear import classify, design_matrix
from storymind.paper.desires.narrative import Narrative, NarrativeClassifier
from storymind.paper.desires.recurrent import Convolution, Layout, Recurrent, Sentences


@dataclass
class Material:
    """What the systems read. The costly parts are made when one first asks for them."""

    rows: list[DesireFeatures]
    embedded: Iterable[tuple[Graph, Embedding]]
    encoder: Pretrained
    runtime: Runtime

    @functools.cached_property
    def sentences(self) -> Sentences:
        return Sentences(self.rows, self.encoder, self.runtime)

    @functools.cached_property
    def sentence_embeddings(self) -> Tensor:
        return self.sentences.embeddings()

    @functools.cached_property
    def narratives(self) -> list[Narrative]:
        numbers = {row.story_id: row.sentence_number for row in self.rows}
        narratives = []
        for graph, embedding in self.embedded:
            if graph.story_id in numbers:
                sentences = torch.from_numpy(embedding.sentence_vectors)
                nodes = torch.from_numpy(embedding.vectors).reshape(len(graph.nodes), 2 * sentences.shape[1])
                narratives.append(Narrative(graph, nodes, sentences, numbers[graph.story_id] - 1))
        return narratives


def out_of_fold(
    features: Iterable[DesireFeatures],
    graphs: Iterable[Graph],
    embeddings: Iterable[Embedding],
    encoder: Pretrained,
    schedule: Schedule,
    runtime: Runtime,
    part: str,
    checkpoint: Path,
) -> pa.Table:
    rows, family = list(features), part
    material = Material(rows, zip(graphs, embeddings, strict=True), encoder, runtime)
    truth, folds, validates, simple = (
        np.array([getattr(row, name) for row in rows])
        for name in ("fulfilled", "fold", "validates", "simple")
    )
    predictions = []
    for system in (system for system in SYSTEMS if FAMILIES[system.model] == family):
        included = simple | (system.corpus == FULL)
        if family == "linear":
            predict = functools.partial(classify, system, design_matrix(rows, system))
        else:
            network = _network(system, material)
        for fold in sorted(set(folds[included])):
            others = included & (folds != fold)
            train, validation, test = map(
                np.flatnonzero, (others & ~validates, others & validates, included & (folds == fold))
            )
            if len(set(truth[train])) < 2 or not len(validation):
                raise StorymindError(f"too few labelled rows of {system.corpus} for five folds")
            if family != "linear":
                saved = checkpoint.with_stem(f"{checkpoint.stem}-{SYSTEMS.index(system)}_{fold}")
                predict = functools.partial(_fit_network, network, schedule, saved, system.model)
            said = predict(truth, train, validation, test)
            predictions += [
                {"system": system.name, "story_id": rows[row].story_id, "fulfilled": bool(value)}
                for row, value in zip(test, said, strict=True)
            ]
    return pa.Table.from_pylist(predictions)


def _network(system: System, material: Material) -> Callable[[], nn.Module]:
    if FAMILIES[system.model] == "graph":
        return lambda: NarrativeClassifier(material.narratives, with_graph=system.model != "encoder")
    layout = Layout(material.rows, system)
    if system.model == "LSTM":
        embeddings = material.sentence_embeddings
        return lambda: Recurrent(layout, embeddings.__getitem__, embeddings.shape[1])
    words = material.sentences.word_vectors()
    return lambda: Recurrent(layout, Convolution(material.sentences, words), Convolution.width)


def _fit_network(
    make: Callable[[], nn.Module],
    schedule: Schedule,
    checkpoint: Path,
    title: str,
    truth: np.ndarray,
    train: np.ndarray,
    validation: np.ndarray,
    test: np.ndarray,
) -> np.ndarray:
    torch.manual_seed(schedule.seed)
    network, targets = make(), torch.from_numpy(truth).float()
    # Equation 2 of Lee et al. weighs the classes by their frequency.
    share = float(targets[train].mean())
    weights = torch.where(targets > 0, 0.5 / share, 0.5 / (1 - share))

    def loss(rows: list[int]) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(network(rows), targets[rows], weights[rows])

    fit(
        network,
        train.tolist(),
        lambda _: 1,
        loss,
        lambda: -float(loss(validation.tolist())),
        schedule,
        checkpoint,
        title,
    )
    with torch.no_grad():
        return (network(test.tolist()) >= 0).numpy()
