"""The encoder and the network as one trainable model."""

from pathlib import Path

import torch
from torch import nn

from storymind.model.backbone import save_adapter
from storymind.model.encoder import new_encoder
from storymind.model.manifest import ADAPTER, NETWORK
from storymind.model.runtime import Runtime, save_weights
from storymind.model.start import Start
from storymind.train.starting import starting_network


class JointModel(nn.Module):
    def __init__(self, start: Start, runtime: Runtime, seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.manifest = start.manifest
        architecture = self.manifest.architecture
        self.encoder = new_encoder(architecture.encoder, architecture.labels, runtime, start.adapter, True)
        self.network = starting_network(start, self.encoder.width).to(runtime.device)

    def save(self, folder: Path) -> None:
        save_adapter(folder / ADAPTER, self.encoder.backbone)
        save_weights(folder / NETWORK, self.network.state_dict())
        self.manifest.save(folder)
