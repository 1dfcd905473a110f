"""The document classifier of Lee et al. (2021, sections 3.4 and 4.3), with and without the graph."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from storymind.config import NetworkSettings
from storymind.core.records import Graph
from storymind.states.convolution import edge_tensor
from storymind.states.network import GraphEncoder

PAPER_NETWORK = NetworkSettings(hidden=128, graph_layers=2, bases=4, dropout=0.2)


@dataclass(frozen=True)
class Narrative:
    graph: Graph
    nodes: Tensor
    sentences: Tensor
    desire: int  # its sentence's place


class Attention(nn.Module):
    r"""Equation 5: :math:`a_i = \mathrm{ReLU}(W [h_i; h_t] + b)`, and the sum of the :math:`h_i` by softmax.

    Shapes: `[items, hidden]` for each document, and queries `[documents, hidden]`, give the latter.
    """

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.score = nn.Linear(2 * hidden, 1)

    def forward(self, documents: list[Tensor], queries: Tensor) -> Tensor:
        items = nn.utils.rnn.pad_sequence(documents, batch_first=True)
        padding = torch.arange(items.shape[1]) >= torch.tensor(list(map(len, documents)))[:, None]
        scores = self.score(torch.cat([items, queries[:, None].expand_as(items)], 2)).relu().squeeze(2)
        return (scores.masked_fill(padding, -1e4).softmax(1)[..., None] * items).sum(1)


class NarrativeClassifier(nn.Module):
    def __init__(self, narratives: list[Narrative], with_graph: bool) -> None:
        super().__init__()
        self.narratives = narratives
        width, hidden = narratives[0].sentences.shape[1], PAPER_NETWORK.hidden
        self.relations = sorted({edge.relation for narrative in narratives for edge in narrative.graph.edges})
        self.sentences = nn.Sequential(
            nn.LayerNorm(width), nn.Dropout(PAPER_NETWORK.dropout), nn.Linear(width, hidden), nn.GELU()
        )
        self.graph = (
            GraphEncoder(narratives[0].nodes.shape[1], PAPER_NETWORK, len(self.relations), True)
            if with_graph
            else None
        )
        self.attention = nn.ModuleList(Attention(hidden) for _ in range(2 + with_graph))
        self.classifier = nn.Sequential(
            nn.Linear((3 + with_graph) * hidden, hidden),
            nn.ReLU(),
            nn.Linear(hidden, hidden),
            nn.ReLU(),
            nn.Linear(hidden, 1),
        )

    def forward(self, rows: list[int]) -> Tensor:
        batch = [self.narratives[row] for row in rows]
        sentences = self.sentences(torch.cat([n.sentences for n in batch])).split(
            [len(n.sentences) for n in batch]
        )
        pairs = list(zip(sentences, (narrative.desire for narrative in batch), strict=True))
        query = torch.stack([vectors[place] for vectors, place in pairs])
        views = [
            [vectors[:place] for vectors, place in pairs],
            [vectors[place + 1 :] for vectors, place in pairs],
        ]
        if self.graph:
            nodes = self.graph(
                torch.cat([n.nodes for n in batch]), edge_tensor([n.graph for n in batch], self.relations)
            )
            views.append(list(nodes.split([len(n.nodes) for n in batch])))
        summaries = [attend(view, query) for attend, view in zip(self.attention, views, strict=True)]
        return self.classifier(torch.cat([query, *summaries], 1)).squeeze(1)
