"""The LSTM over sentence embeddings and the CNN-RNN (Rahimtoroghi et al., 2017, section 4.2)."""

import math
from collections.abc import Callable

import torch
import transformers
from torch import Tensor, nn

from storymind.config import Pretrained
from storymind.core.records import DesireFeatures
from storymind.nn.backbone import load_pretrained, load_tokenizer
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import autocast
from storymind.nn.training import batches_by_length
from storymind.paper.desires.catalogue import System

HIDDEN = 64
DROPOUT = 0.3
WORD_WIDTH, FILTERS, KERNELS = 96, 16, range(1, 8)
MAX_WORDS = 64


class Sentences:
    """Every sentence of the corpus, known by its place in reading order."""

    def __init__(self, rows: list[DesireFeatures], settings: Pretrained, runtime: Runtime) -> None:
        self._runtime = runtime
        self._encoder = load_pretrained(
            transformers.AutoModel, settings.name, settings.revision, use_safetensors=True
        ).eval()
        texts = [line.text for row in rows for line in row.lines]
        ids = load_tokenizer(settings.name, settings.revision)(texts, truncation=True, max_length=MAX_WORDS)[
            "input_ids"
        ]
        self.ids = nn.utils.rnn.pad_sequence(list(map(torch.tensor, ids)), batch_first=True)
        self.lengths = torch.tensor(list(map(len, ids)))

    def padded(self, places: Tensor) -> tuple[Tensor, Tensor]:
        """Token ids, and which of them are real."""
        mask = torch.arange(int(self.lengths[places].max())) < self.lengths[places, None]
        return self.ids[places, : mask.shape[1]], mask

    @torch.no_grad()
    def embeddings(self) -> Tensor:
        vectors = torch.zeros(len(self.ids), self._encoder.config.hidden_size)
        encoder, lengths = self._encoder.to(self._runtime.device), self.lengths.tolist()
        for batch in batches_by_length(range(len(vectors)), lengths.__getitem__, 64):
            ids, mask = (tensor.to(self._runtime.device) for tensor in self.padded(torch.tensor(batch)))
            with autocast(self._runtime):
                states = encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
            vectors[batch] = nn.functional.normalize((states * mask[..., None]).sum(1)).cpu()
        return vectors

    @torch.no_grad()
    def word_vectors(self) -> Tensor:
        """The encoder's input vectors, on their principal components."""
        table = self._encoder.get_input_embeddings().weight.cpu()
        table = table - table.mean(0)
        reduced = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -WORD_WIDTH:]
        return reduced / reduced.std()


class Convolution(nn.Module):
    """A sentence's embedding by convolution and the maximum over time (Kim, 2014)."""

    width = FILTERS * len(KERNELS)

    def __init__(self, sentences: Sentences, words: Tensor) -> None:
        super().__init__()
        self.sentences, self.words = sentences, words
        self.filters = nn.ModuleList(
            nn.Conv1d(words.shape[1], FILTERS, size, padding=size // 2) for size in KERNELS
        )

    def forward(self, places: Tensor) -> Tensor:
        ids, mask = self.sentences.padded(places)
        words = (self.words[ids] * mask[..., None]).transpose(1, 2)
        maps = torch.cat([layer(words)[..., : ids.shape[1]] for layer in self.filters], 1)
        return (maps.relu() * mask[:, None]).amax(2)


class Layout:
    """For each row, the places of the sentences that a system reads, and each sentence's features."""

    def __init__(self, rows: list[DesireFeatures], system: System) -> None:
        names = sorted({feature.name for row in rows for feature in row.features if system.uses(feature)})
        self.features = torch.zeros(sum(len(row.lines) for row in rows), 1 + len(names))
        self.places: list[Tensor] = []  # the desire's own sentence first
        cells = []
        base = 0
        for row in rows:
            places = {
                line.offset: base + place for place, line in enumerate(row.lines) if system.reads(line.offset)
            }
            cells += [(place, 0, float(offset > 0)) for offset, place in places.items()]
            cells += [
                (places[f.offset], 1 + names.index(f.name), math.log1p(f.value))
                for f in row.features
                if system.uses(f)
            ]
            self.places.append(torch.tensor([places.pop(0), *places.values()]))
            base += len(row.lines)
        sentence, column, value = zip(*cells, strict=True)
        self.features[sentence, column] = torch.tensor(value)


class Recurrent(nn.Module):
    """An LSTM sums up the context; with the desire's sentence, that feeds a classifier."""

    def __init__(self, layout: Layout, embed: Callable[[Tensor], Tensor], width: int) -> None:
        super().__init__()
        self.layout, self.embed = layout, embed
        width += layout.features.shape[1]
        self.dropout = nn.Dropout(DROPOUT)
        self.lstm = nn.LSTM(width, HIDDEN, batch_first=True)
        self.classifier = nn.Sequential(
            nn.Linear(HIDDEN + width, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, 1),
        )

    def forward(self, rows: list[int]) -> Tensor:
        places = [self.layout.places[row] for row in rows]
        flat, counts = torch.cat(places), list(map(len, places))
        sentences = torch.cat([self.dropout(self.embed(flat)), self.layout.features[flat]], 1).split(counts)
        padded = nn.utils.rnn.pad_sequence(list(sentences), batch_first=True)
        # A step of nothing comes first, and is all that a row without context has.
        context = torch.cat([torch.zeros_like(padded[:, :1]), padded[:, 1:]], 1)
        last = self.lstm(context)[0][torch.arange(len(rows)), torch.tensor(counts) - 1]
        return self.classifier(torch.cat([last, padded[:, 0]], 1)).squeeze(1)
