"""The weights that a network starts its training from."""

from collections.abc import Sequence

import numpy as np
import torch

from storymind.labels import qualified
from storymind.model.manifest import Manifest
from storymind.model.network import StateNetwork, load_network, new_network
from storymind.model.start import Start
from storymind.train.examples import Example
from storymind.train.objective import stacked


def starting_network(start: Start, width: int) -> StateNetwork:
    start.manifest.width = width
    network = new_network(width, start.manifest.architecture)
    if start.network:
        weights = load_network(start.network).state_dict()
        earlier = qualified(Manifest.load(start.network).architecture.labels)
        for name, fresh in network.heads.state_dict(prefix="heads.").items():
            rows = dict(zip(earlier, weights[name], strict=True))
            weights[name] = torch.stack(
                list(map(rows.get, qualified(start.manifest.architecture.labels), fresh))
            )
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
