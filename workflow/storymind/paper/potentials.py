"""The neural potentials of the weighted rules (Lee et al., 2021, section 3.6)."""

from pathlib import Path

import torch
from torch import Tensor, nn

from storymind.core.labels import LabelSets, qualified, task_columns
from storymind.core.records import Coupling, Node
from storymind.graph.successions import successions
from storymind.nn.tensors import load_weights
from storymind.states.manifest import POTENTIALS, Manifest

# Weaker transitions are left out of the integer program, which would otherwise be too dense to take apart.
MIN_WEIGHT = 0.02


class PotentialNetwork(nn.Module):
    """Two feed-forward networks over the nodes as the graph left them. Both start by changing nothing.

    `states` adds to the heads' logits. `transitions` reads a node and its character's next one, and gives a
    weight for each of `label_pairs`: the earlier and the later label, of one task.
    """

    label_pairs: Tensor

    def __init__(self, width: int, hidden: int, labels: LabelSets) -> None:
        super().__init__()
        ranges = [torch.arange(columns.start, columns.stop) for columns in task_columns(labels).values()]
        self.register_buffer(
            "label_pairs", torch.cat([torch.cartesian_prod(r, r) for r in ranges]).T, persistent=False
        )
        self.count = len(qualified(labels))
        self.states = _feed_forward(width, hidden, self.count)
        self.transitions = _feed_forward(2 * width, hidden, self.label_pairs.shape[1])

    def couple(self, vectors: Tensor, nodes: list[Node]) -> tuple[Tensor, Tensor, Tensor]:
        """The three fields of each `Coupling` in a story."""
        pairs = torch.tensor(list(successions(nodes)), dtype=torch.long).view(-1, 2)
        earlier, later = (self.count * pairs.T[..., None] + self.label_pairs[:, None]).flatten(1)
        return earlier, later, self.transitions(vectors[pairs].flatten(1)).flatten()

    def couplings(self, vectors: Tensor, nodes: list[Node]) -> list[Coupling]:
        fields = self.couple(vectors, nodes)
        strong = fields[2].abs() >= MIN_WEIGHT
        return list(map(Coupling, *(field[strong].tolist() for field in fields)))


def _feed_forward(width: int, hidden: int, outputs: int) -> nn.Sequential:
    last = nn.Linear(hidden, outputs)
    for parameter in last.parameters():
        nn.init.zeros_(parameter)
    return nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), last)


def load_potentials(folder: Path, width: int) -> PotentialNetwork:
    manifest = Manifest.load(folder)
    assert manifest.potentials
    network = PotentialNetwork(width, manifest.potentials.hidden, manifest.architecture.labels)
    network.load_state_dict(load_weights(folder / POTENTIALS))
    return network.eval()
