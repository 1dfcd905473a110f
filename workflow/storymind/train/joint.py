"""The encoder and the network as one trainable model, started from an earlier one as far as that fits."""

from pathlib import Path

import torch
from torch import nn

from storymind.model.backbone import save_adapter
from storymind.model.encoder import StoryEncoder
from storymind.model.manifest import ADAPTER, NETWORK, Architecture, Manifest
from storymind.model.network import StateNetwork, load_network
from storymind.model.runtime import Runtime, save_weights


class JointModel(nn.Module):
    def __init__(self, architecture: Architecture, start: Path | None, runtime: Runtime, seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        earlier = Manifest.load(start) if start else None
        inherited = _what_fits(earlier.architecture, architecture) if earlier else "nothing"
        if start and inherited != "everything":
            kept = "only its encoder is kept, and the rest" if inherited == "encoder" else "training"
            print(f"The weights of {start} do not fit these settings, so {kept} starts afresh.", flush=True)
        adapter = start / ADAPTER if start and inherited != "nothing" else None
        self.encoder = StoryEncoder(architecture.encoder, runtime, adapter, for_training=True)
        self.network = StateNetwork(self.encoder.width, architecture).to(runtime.device)
        self.manifest = Manifest(architecture=architecture)
        if start and earlier and inherited == "everything":
            self.network.load_state_dict(load_network(start).state_dict())
            self.manifest.thresholds, self.manifest.transitions = earlier.thresholds, earlier.transitions
        self.manifest.training = {"inherited": inherited}
        if earlier and inherited != "nothing":
            self.manifest.training["earlier"] = earlier.training

    def save(self, folder: Path) -> None:
        save_adapter(folder / ADAPTER, self.encoder.backbone)
        save_weights(folder / NETWORK, self.network.state_dict())
        self.manifest.save(folder)


def _what_fits(earlier: Architecture, wanted: Architecture) -> str:
    def encoder(architecture: Architecture) -> object:
        return architecture.encoder.model_dump(exclude={"window_tokens"})

    def shapes(architecture: Architecture) -> object:
        network = architecture.network.model_dump(exclude={"dropout"})
        return network, list(architecture.labels.items()), architecture.relations.names

    if encoder(earlier) != encoder(wanted):
        return "nothing"
    return "everything" if shapes(earlier) == shapes(wanted) else "encoder"
