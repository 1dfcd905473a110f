"""Needs labelled stories and their graphs; provides the encoder's adapter and a jointly trained network."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn

from storymind.config import Tune
from storymind.errors import StorymindError
from storymind.model.backbone import save_adapter
from storymind.model.encoder import Reading, StoryEncoder, script_of
from storymind.model.manifest import ADAPTER, NETWORK, Architecture, Manifest
from storymind.model.network import StateNetwork, load_network
from storymind.model.runtime import Runtime, save_weights
from storymind.train.examples import Example
from storymind.train.loop import batches_by_length, fit
from storymind.train.objective import stacked, state_loss, validation_score

Read = tuple[Example, Reading]


def tune(
    examples: Iterable[Example],
    architecture: Architecture,
    start: Path | None,
    settings: Tune,
    runtime: Runtime,
    checkpoint: Path,
    folder: Path,
) -> None:
    """Writes a model into `folder`. `start` is a model whose weights are taken as far as they fit."""
    torch.manual_seed(settings.seed)
    earlier = Manifest.load(start) if start else None
    inherited = _what_fits(earlier.architecture, architecture) if earlier else "nothing"
    if start and inherited != "everything":
        kept = "only its encoder is kept, and the rest" if inherited == "encoder" else "training"
        print(f"The weights of {start} do not fit these settings, so {kept} starts afresh.", flush=True)
    adapter = start / ADAPTER if start and inherited != "nothing" else None
    encoder = StoryEncoder(architecture.encoder, runtime, adapter, for_training=True)

    read = [(example, encoder.read(script_of(example.graph))) for example in examples]
    training = [pair for pair in read if pair[0].split == "train"]
    validation = batches_by_length(
        [pair for pair in read if pair[0].split == "validation"], _length, settings.batch_size
    )
    if not training or not validation:
        raise StorymindError("after skipping, no labelled stories are left for training or for validation")

    network = StateNetwork(encoder.width, architecture)
    if start and inherited == "everything":
        network.load_state_dict(load_network(start).state_dict())
    else:
        gold, coded = stacked([example for example, _ in training])
        network.heads.bias.data = torch.logit(
            torch.tensor((gold.sum(0) + 0.5) / (coded.sum(0) + 100)).float()
        )
    network.to(runtime.device)

    def logits(batch: list[Read]) -> Tensor:
        return network(encoder([reading for _, reading in batch]), [example.graph for example, _ in batch])

    def validate() -> float:
        held_out = [example for batch in validation for example, _ in batch]
        return validation_score(
            torch.cat([logits(batch) for batch in validation]), held_out, architecture.labels
        )

    def loss(batch: list[Read]) -> Tensor:
        return state_loss(logits(batch), [example for example, _ in batch])

    history = fit(
        nn.ModuleList([encoder, network]), training, _length, loss, validate, settings, checkpoint, "tune"
    )
    save_adapter(folder / ADAPTER, encoder.backbone)
    save_weights(folder / NETWORK, network.state_dict())
    manifest = earlier if earlier and inherited == "everything" else Manifest(architecture=architecture)
    record = settings.model_dump() | {
        "inherited": inherited,
        "passages": len(training),
        "validation": history.scores,
    }
    manifest.model_copy(update={"architecture": architecture, "training": {"tune": record}}).save(folder)


def _length(pair: Read) -> int:
    return len(pair[1])


def _what_fits(earlier: Architecture, wanted: Architecture) -> str:
    def shapes(architecture: Architecture) -> tuple[object, ...]:
        network = architecture.network.model_dump(exclude={"dropout"})
        return network, list(architecture.labels.items()), architecture.relations.names

    if earlier.encoder.model_dump(exclude={"window_tokens"}) != wanted.encoder.model_dump(
        exclude={"window_tokens"}
    ):
        return "nothing"
    return "everything" if shapes(earlier) == shapes(wanted) else "encoder"
