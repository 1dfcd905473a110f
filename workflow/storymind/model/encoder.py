"""The node encoder: one pass over a story, from which every node's vector is pooled.

Each sentence is followed by its characters' names, as in `She came in. (Nana) (My daughter)`. A node
is the mean of its sentence's tokens joined to the mean of its name's tokens.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from storymind.config import EncoderSettings
from storymind.errors import StorymindError
from storymind.model.backbone import load_backbone, load_tokenizer
from storymind.model.runtime import Runtime
from storymind.records import Graph

WINDOWS_PER_PASS = 16


@dataclass(frozen=True)
class Script:
    """What the encoder reads: pieces of text, and each node's sentence and name among them."""

    pieces: list[str]
    nodes: list[tuple[int, int]]

    @property
    def sentences(self) -> list[int]:
        return sorted(set(range(len(self.pieces))) - {name for _, name in self.nodes})


@dataclass(frozen=True)
class Window:
    """`pieces` gives each token's piece, or -1 for a token that is there only as context."""

    ids: list[int]
    pieces: list[int]


@dataclass(frozen=True)
class Reading:
    script: Script
    windows: list[Window]

    def __len__(self) -> int:
        return sum(len(window.ids) for window in self.windows)


def script_of(graph: Graph) -> Script:
    names = defaultdict(list)
    for node in graph.nodes:
        character = graph.characters[node.character_id - 1]
        names[node.sentence_number].append("I" if character.is_narrator else character.name)
    script = Script([], [])
    for sentence in graph.sentences:
        place = len(script.pieces)
        script.pieces.append(" ".join(sentence.text.split()))
        for name in names[sentence.number]:
            script.nodes.append((place, len(script.pieces)))
            script.pieces.append(f"({name})")
    return script


class StoryEncoder(nn.Module):
    def __init__(
        self, settings: EncoderSettings, runtime: Runtime, adapter: Path | None, for_training: bool
    ) -> None:
        super().__init__()
        self.settings, self.runtime = settings, runtime
        self.tokenizer = load_tokenizer(settings.name, settings.revision)
        self.backbone = load_backbone(settings, runtime, adapter, for_training)
        self.width = 2 * self.backbone.config.hidden_size
        if settings.window_tokens > (most := self.backbone.config.max_position_embeddings - 2):
            raise StorymindError(f"encoder.window_tokens is over the {most} that '{settings.name}' can read")

    def read(self, script: Script) -> Reading:
        spaced = [f" {piece}" for piece in script.pieces]
        encoded = self.tokenizer(spaced, add_special_tokens=False, verbose=False)["input_ids"]
        ids = [token for piece in encoded for token in piece]
        pieces = [place for place, piece in enumerate(encoded) for _ in piece]
        return Reading(script, list(self._windows(ids, pieces)))

    def _windows(self, ids: list[int], pieces: list[int]) -> Iterator[Window]:
        """Each token is pooled from exactly one window, with some context wherever the text goes on."""
        size = self.settings.window_tokens - 2
        margin = size // 8
        done = 0
        while done < len(ids):
            start = max(min(done - margin, len(ids) - size), 0)
            end = min(start + size, len(ids))
            own_end = end if end == len(ids) else end - margin
            yield Window(
                [self.tokenizer.cls_token_id, *ids[start:end], self.tokenizer.sep_token_id],
                [-1] * (1 + done - start) + pieces[done:own_end] + [-1] * (1 + end - own_end),
            )
            done = own_end

    def forward(self, readings: list[Reading]) -> Tensor:
        """The nodes of all `readings` in turn: `[nodes, width]`."""
        pieces = self.pool(readings)
        return torch.cat(
            [self.nodes(vectors, reading.script) for vectors, reading in zip(pieces, readings, strict=True)]
        )

    @staticmethod
    def nodes(pieces: Tensor, script: Script) -> Tensor:
        return pieces[torch.tensor(script.nodes, dtype=torch.long).view(-1, 2)].flatten(1)

    def pool(self, readings: list[Reading]) -> list[Tensor]:
        """For each reading, the mean of each piece's tokens: `[pieces, width / 2]`."""
        device = self.runtime.device
        ids, owners = [], []
        count = 1  # row 0 collects context and padding
        for reading in readings:
            for window in reading.windows:
                ids.append(torch.tensor(window.ids))
                owners.append(torch.tensor([count + piece if piece >= 0 else 0 for piece in window.pieces]))
            count += len(reading.script.pieces)
        sums = torch.zeros(count, self.width // 2, device=device)
        for start in range(0, len(ids), WINDOWS_PER_PASS):
            batch = slice(start, start + WINDOWS_PER_PASS)
            states = self._token_states(ids[batch])
            sums.index_add_(
                0,
                nn.utils.rnn.pad_sequence(owners[batch], batch_first=True).flatten().to(device),
                states.flatten(0, 1),
            )
        sizes = torch.bincount(torch.cat(owners), minlength=count).clamp(min=1).to(device)
        return list((sums / sizes[:, None])[1:].split([len(reading.script.pieces) for reading in readings]))

    def _token_states(self, ids: list[Tensor]) -> Tensor:
        padded = nn.utils.rnn.pad_sequence(ids, batch_first=True, padding_value=self.tokenizer.pad_token_id)
        mask = nn.utils.rnn.pad_sequence([torch.ones_like(row) for row in ids], batch_first=True)
        with self.runtime.autocast():
            output = self.backbone(
                input_ids=padded.to(self.runtime.device),
                attention_mask=mask.to(self.runtime.device),
                output_hidden_states=True,
            )
        return torch.stack(output.hidden_states[-self.settings.pooled_layers :]).float().mean(0)
