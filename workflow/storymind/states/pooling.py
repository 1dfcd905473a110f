"""From the vectors of words to those of a line's pieces, and to cues."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

from storymind.core.labels import EMOTIONS
from storymind.states.lines import Line

HEADS, ATTENDED, HIDDEN = 4, 192, 384
WHOLE, VOICE, NARRATED, QUOTED = range(4)
DROPOUT = 0.1
RARE = -6.0  # the log odds of a cue, at the start


class Pooling(nn.Module):
    r"""A line is the mean :math:`s` of its words. A voice or a mention :math:`m` also looks over its line:

    .. math::
        m' = m + W_2 \mathrm{GELU}(W_1 [m; s; \mathrm{attention}(m, \mathrm{words})] + e_{kind})

    :math:`W_2` starts at zero, so an encoder that was never tuned gives plain means.

    Shapes: `[words, width]` gives `[pieces, width]`, and logits of cues `[words, emotions]`.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(DROPOUT)
        self.query, self.key_and_value = nn.Linear(width, ATTENDED), nn.Linear(width, 2 * ATTENDED)
        self.mix, self.kinds = nn.Linear(2 * width + ATTENDED, HIDDEN), nn.Embedding(QUOTED + 1, HIDDEN)
        self.out, self.cues = nn.Linear(HIDDEN, width, bias=False), nn.Linear(width, len(EMOTIONS))
        nn.init.normal_(self.kinds.weight, std=0.3)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.cues.weight)
        nn.init.constant_(self.cues.bias, RARE)

    def forward(self, words: Tensor, lines: Sequence[Line]) -> tuple[Tensor, Tensor]:
        own, in_line, kinds = (torch.from_numpy(one).to(words.device) for one in _layout(lines))
        means, whole = (weights / weights.sum(1, keepdim=True) for weights in (own.float(), in_line.float()))
        normed = self.dropout(self.norm(words))
        piece = means @ normed
        query, key, value = (
            one.unflatten(1, (HEADS, -1)).transpose(0, 1)
            for one in (self.query(piece), *self.key_and_value(normed).chunk(2, 1))
        )
        attended = scaled_dot_product_attention(query, key, value, in_line).transpose(0, 1).flatten(1)
        hidden = gelu(self.mix(torch.cat([piece, whole @ normed, attended], 1)) + self.kinds(kinds))
        return means @ words + self.out(hidden) * (kinds != WHOLE)[:, None], self.cues(normed)


def _layout(lines: Sequence[Line]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each piece: which words are its own, which are of its line, and its kind."""
    kinds = [
        kind
        for line in lines
        for kind in (WHOLE, VOICE, *(QUOTED if head in line.spoken else NARRATED for head in line.heads))
    ]
    own, in_line = np.zeros((2, len(kinds), sum(len(line.words) for line in lines)), bool)
    row = start = 0
    for line in lines:
        every = list(range(len(line.words)))
        for indices in (every, line.spoken or every, *([head] for head in line.heads)):
            own[row, start + np.array(indices)] = in_line[row, start : start + len(every)] = True
            row += 1
        start += len(every)
    return own, in_line, np.array(kinds)
