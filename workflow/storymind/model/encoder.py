"""The node encoders: ours, which reads a story once, and the paper's, once for each node and task."""

import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from storymind.config import EncoderSettings
from storymind.errors import StorymindError
from storymind.labels import LabelSets
from storymind.model.backbone import load_backbone, load_tokenizer
from storymind.model.runtime import Runtime
from storymind.model.script import Reading, Script, Window
from storymind.progress import advance

Mapper = Callable[..., Iterator[Any]]

WINDOWS_PER_PASS = 64
# A node's context is at most this many of its character's sentences on either side; more never fit.
CONTEXT_REACH = 10


class Encoder(nn.Module):
    """`forward` gives the nodes of all its readings in turn: `[nodes, width]`."""

    width: int

    def __init__(
        self, settings: EncoderSettings, runtime: Runtime, adapter: Path | None, for_training: bool
    ) -> None:
        super().__init__()
        self.settings, self.runtime, self.for_training = settings, runtime, for_training
        self.tokenizer = load_tokenizer(settings.name, settings.revision)
        self.backbone = load_backbone(settings, runtime, adapter, for_training)
        if settings.window_tokens > (most := self.backbone.config.max_position_embeddings - 2):
            raise StorymindError(f"encoder.window_tokens is over the {most} that '{settings.name}' can read")

    def read(self, script: Script) -> Reading:
        raise NotImplementedError

    def embed(self, script: Script, mapper: Mapper = map) -> tuple[Tensor, Tensor]:
        """A vector for each node, and one for each sentence. `mapper` may spread windows over threads."""
        raise NotImplementedError

    def padded(self, rows: list[list[int]], value: int) -> Tensor:
        length = max(map(len, rows))
        return torch.tensor([row + [value] * (length - len(row)) for row in rows], device=self.runtime.device)

    def _tokens(self, texts: list[str]) -> list[list[int]]:
        return self.tokenizer([f" {text}" for text in texts], add_special_tokens=False, verbose=False)[
            "input_ids"
        ]

    def _token_states(self, windows: list[Window]) -> Tensor:
        ids = [window.ids for window in windows]
        with self.runtime.autocast(self.for_training):
            output = self.backbone(
                input_ids=self.padded(ids, self.tokenizer.pad_token_id),
                attention_mask=self.padded([[1] * len(row) for row in ids], 0) if len(ids) > 1 else None,
                output_hidden_states=True,
            )
        return torch.stack(output.hidden_states[-self.settings.pooled_layers :]).float().mean(0)


class StoryEncoder(Encoder):
    """Each sentence is followed by its characters' names, as in `She came in. (Nana) (My daughter)`.

    A node is the mean of its sentence's tokens joined to the mean of its name's tokens.
    """

    def __init__(
        self, settings: EncoderSettings, runtime: Runtime, adapter: Path | None, for_training: bool
    ) -> None:
        super().__init__(settings, runtime, adapter, for_training)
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

    def forward(self, readings: list[Reading]) -> Tensor:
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
        size = WINDOWS_PER_PASS if self.for_training or self.runtime.device.type == "cuda" else 1
        batches = [slice(start, start + size) for start in range(0, len(windows), size)]
        for batch, states in zip(
            batches, mapper(self._token_states, [windows[batch] for batch in batches]), strict=True
        ):
            rows = self.padded(owners[batch], 0).flatten()
            sums.index_add_(0, rows, states.flatten(0, 1))
            if len(batches) > 1:
                advance(1 / len(batches))
            sizes.index_add_(0, rows, torch.ones_like(rows, dtype=sizes.dtype))
        return (sums / sizes.clamp(min=1)[:, None])[1:]

    @staticmethod
    def _joined(pieces: Tensor, places: list[tuple[int, int]]) -> Tensor:
        return pieces[torch.tensor(places, dtype=torch.long).view(-1, 2)].flatten(1)


class NodeEncoder(Encoder):
    """Lee et al. (2021), section 3.2: the first token's state of `(sentence, context + label sentence)`.

    The context is the sentences that the character appears in. A node joins one such vector for each task.
    """

    def __init__(
        self,
        settings: EncoderSettings,
        runtime: Runtime,
        adapter: Path | None,
        for_training: bool,
        labels: LabelSets,
    ) -> None:
        super().__init__(settings, runtime, adapter, for_training)
        self.label_lists = self._tokens([f"is {', '.join(of_task)}." for of_task in labels.values()])
        self.width = len(labels) * self.backbone.config.hidden_size

    def read(self, script: Script) -> Reading:
        names = {name for _, name in script.nodes}
        encoded = self._tokens(
            [text[1:-1] if place in names else text for place, text in enumerate(script.pieces)]
        )
        appearances = defaultdict(list)
        for sentence, name in script.nodes:
            appearances[script.pieces[name]].append(sentence)
        windows = []
        for sentence, name in script.nodes:
            own = appearances[script.pieces[name]]
            place = bisect.bisect_left(own, sentence)
            near = own[max(place - CONTEXT_REACH, 0) : place + CONTEXT_REACH + 1]
            context = [token for other in near for token in encoded[other]]
            windows += [
                self._pair(encoded[sentence], context, encoded[name] + ends) for ends in self.label_lists
            ]
        return Reading(script, windows)

    def _pair(self, sentence: list[int], context: list[int], label_sentence: list[int]) -> Window:
        """The label sentence stays whole; the longer of the other two is cut first."""
        specials = self.tokenizer.num_special_tokens_to_add(pair=True)
        room = self.settings.window_tokens - specials - len(label_sentence)
        if room < 2:
            raise StorymindError("encoder.window_tokens leaves no room beside the label sentence; raise it")
        sentence = sentence[: max(room - len(context), room // 2)]
        separator = self.tokenizer.sep_token_id
        second = context[: room - len(sentence)] + label_sentence
        return Window(
            [self.tokenizer.cls_token_id, *sentence, *[separator] * (specials - 2), *second, separator], []
        )

    def forward(self, readings: list[Reading]) -> Tensor:
        windows = [window for reading in readings for window in reading.windows]
        firsts = [
            self._token_states(windows[start : start + WINDOWS_PER_PASS])[:, 0]
            for start in range(0, len(windows), WINDOWS_PER_PASS)
        ]
        return torch.cat(firsts or [torch.empty(0)]).view(-1, self.width)

    def embed(self, script: Script, mapper: Mapper = map) -> tuple[Tensor, Tensor]:
        nodes = self([self.read(script)]).cpu()
        owners = torch.tensor([sentence for sentence, _ in script.nodes], dtype=torch.long)
        return nodes, torch.zeros(len(script.pieces), self.width).index_add(0, owners, nodes)[
            script.sentences
        ]


def new_encoder(
    settings: EncoderSettings, labels: LabelSets, runtime: Runtime, adapter: Path | None, for_training: bool
) -> Encoder:
    if settings.reading == "node":
        return NodeEncoder(settings, runtime, adapter, for_training, labels)
    return StoryEncoder(settings, runtime, adapter, for_training)
