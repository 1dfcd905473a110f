"""The encoder that writes the characters' names into the story. Models up to version 0.2.0 have it."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from storymind.core.parallel import Mapper
from storymind.core.progress import advance
from storymind.core.records import Graph
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import padded
from storymind.states.encoder import Encoder
from storymind.states.encoder_input import Reading, Script, Window, script_of
from storymind.states.manifest import EncoderWeights

WINDOWS_PER_PASS = 64


class ScriptEncoder(Encoder):
    def forward(self, graphs: Sequence[Graph]) -> Tensor:
        return self.encode([self.read(script_of(graph)) for graph in graphs])

    def read(self, script: Script) -> Reading:
        raise NotImplementedError

    def encode(self, readings: list[Reading]) -> Tensor:
        raise NotImplementedError

    def embed(self, script: Script, mapper: Mapper = map) -> tuple[Tensor, Tensor]:
        """A vector for each node, and one for each sentence. `mapper` may spread windows over threads."""
        raise NotImplementedError

    def _tokens(self, texts: list[str]) -> list[list[int]]:
        spaced = [f" {text}" for text in texts]
        return self.tokenizer(spaced, add_special_tokens=False, verbose=False)["input_ids"]


class StoryEncoder(ScriptEncoder):
    """Each sentence is followed by its characters' names, as in `She came in. (Nana) (My daughter)`.

    A node is the mean of its sentence's tokens joined to the mean of its name's tokens.
    """

    def __init__(self, weights: EncoderWeights, runtime: Runtime, for_training: bool = False) -> None:
        super().__init__(weights, runtime, for_training)
        self.width = 2 * self.backbone.config.hidden_size

    def read(self, script: Script) -> Reading:
        encoded = self._tokens(script.pieces)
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

    def encode(self, readings: list[Reading]) -> Tensor:
        places, base = [], 0
        for reading in readings:
            places += [(base + sentence, base + name) for sentence, name in reading.script.nodes]
            base += len(reading.script.pieces)
        return self._joined(self.pool(readings), places)

    def embed(self, script: Script, mapper: Mapper = map) -> tuple[Tensor, Tensor]:
        pieces = self.pool([self.read(script)], mapper)
        return self._joined(pieces, script.nodes), pieces[script.sentences]

    def pool(self, readings: list[Reading], mapper: Mapper = map) -> Tensor:
        """The mean of each piece's tokens, for all `readings` in turn: `[pieces, width / 2]`."""
        windows, owners = [], []
        count = 1  # row 0 collects context and padding
        for reading in readings:
            windows += reading.windows
            owners += [[count + piece if piece >= 0 else 0 for piece in w.pieces] for w in reading.windows]
            count += len(reading.script.pieces)
        sums = torch.zeros(count, self.width // 2, device=self.runtime.device)
        sizes = torch.zeros(count, device=self.runtime.device)
        size = WINDOWS_PER_PASS if self.for_training or self.runtime.kind == "cuda" else 1
        batches = [slice(start, start + size) for start in range(0, len(windows), size)]
        for batch, states in zip(
            batches,
            mapper(self._token_states, [[one.ids for one in windows[batch]] for batch in batches]),
            strict=True,
        ):
            rows = padded(owners[batch], 0, self.runtime).flatten()
            sums.index_add_(0, rows, states.flatten(0, 1))
            if len(batches) > 1:
                advance(1 / len(batches))
            sizes.index_add_(0, rows, torch.ones_like(rows, dtype=sizes.dtype))
        return (sums / sizes.clamp(min=1)[:, None])[1:]

    @staticmethod
    def _joined(pieces: Tensor, places: list[tuple[int, int]]) -> Tensor:
        return pieces[torch.tensor(places, dtype=torch.long).view(-1, 2)].flatten(1)
