"""The default node encoder: it reads the plain text, and pools where a character is mentioned or speaks."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from storymind.core.labels import EMOTIONS
from storymind.core.records import Cue, Graph, Pieces
from storymind.nn.backbone import OWN, save_adapter
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import load_weights
from storymind.states.cues import likely_cues
from storymind.states.encoder import Encoder
from storymind.states.lines import LONGEST_LINE, Line, Text, text_of, words_within
from storymind.states.manifest import EncoderWeights
from storymind.states.pooling import Pooling

# Each name in a window becomes the next of these, so that what somebody is called changes nothing.
STAND_INS = ("Alex", "Sam", "Chris", "Jamie", "Taylor", "Jordan", "Casey", "Morgan", "Robin", "Lee", "Riley")
# Tokens of a word, in a line that fits the encoder and in one that would not.
LONGEST_WORD, CLIPPED_WORD = 12, 4
# In training, this share of the longer passages are read in short windows, as an answer to a survey is.
FRAGMENTED, LONGER, FRAGMENT_TOKENS = 0.2, 90, (16, 80)
# Windows are read together while the shortest is this share of the longest.
ALIKE = 0.75
CUE_WEIGHT = 1.0


class Window(NamedTuple):
    """`sizes` has the number of tokens of each word."""

    lines: Sequence[Line]
    ids: list[int]
    sizes: list[int]


class MentionEncoder(Encoder):
    def __init__(self, weights: EncoderWeights, runtime: Runtime, for_training: bool = False) -> None:
        super().__init__(weights, runtime, for_training)
        self.pooling = Pooling(self.backbone.config.hidden_size).to(runtime.device)
        self.width = 2 * self.backbone.config.hidden_size
        stored = load_weights(weights.adapter) if weights.adapter else {}
        if own := {name.removeprefix(OWN): one for name, one in stored.items() if name.startswith(OWN)}:
            self.pooling.load_state_dict(own)
        backend = self.tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True
        self._encode = functools.lru_cache(100_000)(lambda text: backend.encode(text, None, False, False).ids)
        self.train(for_training)

    def save(self, path: Path) -> None:
        save_adapter(path, self.backbone, self.pooling.state_dict(prefix=OWN))

    def forward(self, graphs: Sequence[Graph]) -> Tensor:
        return self.learn(graphs, [None] * len(graphs))[0]

    def learn(self, graphs: Sequence[Graph], cues: Sequence[list[Cue] | None]) -> tuple[Tensor, Tensor]:
        texts = list(map(text_of, graphs))
        pieces, logits = self._pieces([window for text in texts for window in self._windows(text.lines)])
        weights = sparse.block_diag([text.nodes for text in texts]).toarray()
        nodes = (torch.from_numpy(weights).to(pieces) @ pieces).view(-1, self.width)
        targets = torch.from_numpy(np.concatenate(list(map(_targets, texts, cues)))).to(logits)
        loss = binary_cross_entropy_with_logits(logits, targets.clamp(min=0), targets >= 0, reduction="sum")
        return nodes, CUE_WEIGHT * loss / len(nodes)

    @torch.inference_mode()
    def pieces(self, lines: list[Line]) -> Pieces:
        """A window at a time on a processor, where a batch gains nothing."""
        windows = list(self._windows(lines))
        batches = [windows] if self.runtime.kind == "cuda" else [[window] for window in windows]
        vectors, logits = (torch.cat(parts).cpu() for parts in zip(*map(self._pieces, batches), strict=True))
        return Pieces("", vectors.numpy(), likely_cues(lines, logits.sigmoid().numpy()))

    def _pieces(self, windows: list[Window]) -> tuple[Tensor, Tensor]:
        waiting = sorted(range(len(windows)), key=lambda place: -len(windows[place].ids))
        words = {}
        while waiting:
            batch = [at for at in waiting if len(windows[at].ids) >= ALIKE * len(windows[waiting[0]].ids)]
            states = self._token_states([windows[place].ids for place in batch])
            for place, tokens in zip(batch, states.unbind(), strict=True):
                sizes = torch.tensor(windows[place].sizes, device=tokens.device)
                sums = tokens.new_zeros(len(sizes), tokens.shape[1])
                sums = sums.index_add(
                    0, torch.repeat_interleave(sizes), tokens[1 : len(windows[place].ids) - 1]
                )
                words[place] = sums / sizes[:, None]
            waiting = waiting[len(batch) :]
        every = torch.cat([words[place] for place in range(len(windows))])
        return self.pooling(every, [line for window in windows for line in window.lines])

    def _windows(self, lines: list[Line]) -> Iterator[Window]:
        """Of whole lines, and about equal. No name changes where they are cut."""
        lengths = [sum(map(len, self._tokens_of(line, {}))) for line in lines]
        size = self.settings.window_tokens - 2
        if self.training and sum(lengths) > LONGER and torch.rand(()) < FRAGMENTED:
            size = int(torch.randint(*FRAGMENT_TOKENS, ()))
        start = 0
        while start < len(lines):
            left, totals = sum(lengths[start:]), np.cumsum(lengths[start:])
            even = abs(totals - left / -(-left // size)).argmin() + 1
            stop = start + max(int(min(even, totals.searchsorted(size, "right"))), 1)
            names: dict[str, int] = {"": int(torch.randint(len(STAND_INS), ())) if self.training else 0}
            tokens = [word for line in lines[start:stop] for word in self._tokens_of(line, names)]
            ids = [self.tokenizer.cls_token_id, *itertools.chain(*tokens), self.tokenizer.sep_token_id]
            yield Window(lines[start:stop], ids, list(map(len, tokens)))
            start = stop

    def _tokens_of(self, line: Line, names: dict[str, int]) -> list[list[int]]:
        """`names` gains the place of each new name's stand-in, which follows the last one's."""
        words = list(line.words)
        for index in line.names:
            name = words[index].lstrip()
            place = names.setdefault(name.casefold(), max(names.values(), default=0) + 1)
            words[index] = words[index].removesuffix(name) + STAND_INS[place % len(STAND_INS)]
        tokens = [self._encode(word)[:LONGEST_WORD] or [self.tokenizer.unk_token_id] for word in words]
        fits = sum(map(len, tokens)) <= CLIPPED_WORD * LONGEST_LINE
        return tokens if fits else [word[:CLIPPED_WORD] for word in tokens]


def _targets(text: Text, cues: list[Cue] | None) -> np.ndarray:
    """For each word and emotion: 1 in a cue, 0 elsewhere, and -1 if nobody looked for cues."""
    spans = np.concatenate(text.spans)
    targets = np.full((len(spans), len(EMOTIONS)), -1.0 if cues is None else 0.0)
    for cue in cues or ():
        targets[words_within(cue.start, cue.end, spans), EMOTIONS.index(cue.emotion)] = 1
    return targets
