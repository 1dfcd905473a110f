"""What training starts from: the model of the stage before, or whatever fits of an earlier one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from storymind.core.labels import qualified
from storymind.core.migrations import ADAPTER
from storymind.core.records import Story
from storymind.states.examples import Example, label_sets_of
from storymind.states.manifest import Architecture, Manifest, Recipe
from storymind.states.network import StateNetwork, load_network, new_network
from storymind.states.objective import stacked


@dataclass(frozen=True)
class Start:
    """`fitting` is the folder of a network that fits, and `manifest` that of the model to be."""

    manifest: Manifest
    adapter: Path | None
    fitting: Path | None

    @classmethod
    def of(cls, start: Recipe | Path, stories: Iterable[Story]) -> "Start":
        """`stories` fill the label sets that a recipe leaves open."""
        if isinstance(start, Path):
            return cls(Manifest.load(start), start / ADAPTER, start)
        folder, sets = start.earlier, label_sets_of(stories, start.labels)
        architecture = Architecture(
            encoder=start.encoder, network=start.network, labels=sets, relations=start.relations
        )
        manifest = Manifest(architecture=architecture, training={"inherited": "nothing"})
        if folder is None:
            return cls(manifest, None, None)
        earlier = Manifest.load(folder)
        adapter = start.adapter
        fits = adapter is not None and _shapes(earlier.architecture) == _shapes(architecture)
        labels = qualified(architecture.labels)
        if not fits:
            kept = "only its encoder is kept, and the rest" if adapter else "training"
            print(f"The weights of {folder} do not fit these settings, so {kept} starts afresh.", flush=True)
        elif new := set(labels) - set(qualified(earlier.architecture.labels)):
            print(
                f"{len(new)} of the labels are new to {folder}, so their part of it starts afresh.",
                flush=True,
            )
        if adapter:
            inherited = "encoder" if not fits else "all but new labels" if new else "everything"
            manifest.training = {"inherited": inherited, "earlier": earlier.training}
        if fits:
            manifest.thresholds = {
                task: cut for task, cut in earlier.thresholds.items() if task in architecture.labels
            }
            manifest.transitions = [
                t for t in earlier.transitions if t.earlier in labels and t.later in labels
            ]
        return cls(manifest, adapter, folder if fits else None)

    def network(self, width: int, for_training: bool = True) -> StateNetwork:
        self.manifest.width = width
        network = new_network(self.manifest, for_training or not self.fitting)
        if self.fitting:
            weights = load_network(self.fitting).state_dict()
            earlier, labels = (
                qualified(m.architecture.labels) for m in (Manifest.load(self.fitting), self.manifest)
            )
            for name, fresh in network.heads.state_dict(prefix="heads.").items():
                rows = dict(zip(earlier, weights[name], strict=True))
                weights[name] = torch.stack(list(map(rows.get, labels, fresh)))
            network.load_state_dict(weights)
        return network


def prime_heads(network: StateNetwork, examples: Sequence[Example]) -> None:
    """Heads that were never trained start at the labels' frequencies, and their correlations."""
    bias = network.heads.bias
    if bias.all():
        return
    gold, coded = stacked(examples)
    logits = torch.logit(torch.tensor((gold.sum(0) + 0.5) / (coded.sum(0) + 10)))
    if network.correlation is not None:
        with np.errstate(invalid="ignore"):  # a label that never occurs correlates with nothing
            correlation = torch.tensor(np.corrcoef(gold.T)).view(len(bias), -1).nan_to_num().fill_diagonal_(1)
        network.correlation.data = correlation.to(bias)
        logits = logits @ torch.linalg.pinv(correlation)
    bias.data = torch.where(bias == 0, logits.to(bias), bias.data)


def _shapes(architecture: Architecture) -> object:
    network = architecture.network
    # In our own design, only the last layer knows of the labels.
    is_ours = (
        network.design == "shared"
        and architecture.encoder.reading != "node"
        and not network.label_correlation
    )
    labels = None if is_ours else list(architecture.labels.items())
    return network.model_dump(exclude={"dropout"}), labels, architecture.relations.names
