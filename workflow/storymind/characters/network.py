"""Finds mentions, and scores which spots stand for one character.

A mention is one word, as in word-level coreference (Dobrovolskii, 2021), and chooses among its antecedents or
none (Lee et al., 2017). A quotation's speaker and addressee choose in the same way.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, gelu, relu

from storymind.characters.pairs import ADDRESSEE, FEATURE_STARTS, NAME, NOUN, PRONOUN, SPEAKER, Pairs, Place
from storymind.characters.windows import Cutter, Window
from storymind.config import CharacterEncoder
from storymind.core.migrations import ADAPTER, NETWORK
from storymind.nn.backbone import load_backbone, load_tokenizer, quicken, save_adapter
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import load_weights, padded, save_weights

TAGS = ("", "part of a name", NAME, NOUN, PRONOUN)
GENDERS = ("he", "she", "they", "it")
SPOT, PAIR = 512, 192
NEVER = -1e4


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.tag = nn.Sequential(nn.Linear(width, PAIR), nn.GELU(), nn.Linear(PAIR, len(TAGS)))
        self.mention = nn.Linear(width, SPOT)
        self.voices = nn.Linear(3 * width, 2 * SPOT)
        self.gender = nn.Linear(SPOT, len(GENDERS))
        self.own, self.other = nn.Linear(SPOT, 2 * PAIR), nn.Linear(SPOT, 2 * PAIR)
        self.features = nn.EmbeddingBag(FEATURE_STARTS[-1], PAIR, mode="sum")
        self.mix, self.score = nn.Linear(PAIR, PAIR), nn.Linear(PAIR, 2)
        nn.init.normal_(self.features.weight, std=0.15)

    def spots(self, words: Tensor, places: Sequence[Place], first: int) -> Tensor:
        """`words` are those of one window, from the word `first` on. A quotation may run past its end."""
        found = words.new_zeros(len(places), SPOT)
        if rows := [row for row, place in enumerate(places) if not place.is_voice]:
            found[rows] = self.mention(words[[places[row].last - first for row in rows]]).to(found)
        if rows := [row for row, place in enumerate(places) if place.kind == SPEAKER]:
            spoken = [words[places[row].first - first : places[row].last - first + 2] for row in rows]
            ends = torch.stack([torch.cat([one[0], one[-1], one.mean(0)]) for one in spoken])
            answering = [row for row, place in enumerate(places) if place.kind == ADDRESSEE]
            found[rows], found[answering] = self.voices(ends).to(found).chunk(2, 1)
        return gelu(found)

    def links(self, spots: Tensor, pairs: Pairs, rows: np.ndarray) -> tuple[np.ndarray, Tensor, Tensor]:
        """The candidates of `rows`; logits of choosing none and each; and log odds that each is the same."""
        others = pairs.candidates(rows)
        row, column = np.nonzero(others >= 0)
        used, target = np.unique(others[row, column], return_inverse=True)
        features = pairs.features(rows, others)[row, column]
        row_, column_, target_, features_ = (
            torch.as_tensor(one, device=spots.device) for one in (row, column, target, features)
        )
        own, other = self.own(spots[rows]), self.other(spots[used])
        (a, b), (c, d) = embedding(row_, own).chunk(2, 1), embedding(target_, other).chunk(2, 1)
        hidden = relu(a * c + b + d + self.features(features_).to(a))
        scores = spots.new_full((*others.shape, 2), NEVER)
        scores[row_, column_] = self.score(hidden + relu(self.mix(hidden))).to(scores)
        return others, nn.functional.pad(scores[..., 0], (1, 0)), scores[..., 1]


class Reader(nn.Module):
    """The encoder's lower layers, its trunk, are the public model's own."""

    def __init__(
        self, settings: CharacterEncoder, runtime: Runtime, model: Path | None, for_training: bool
    ) -> None:
        super().__init__()
        self.runtime = runtime
        self.backbone = load_backbone(settings, runtime, model and model / ADAPTER, for_training)
        self.cutter = Cutter(load_tokenizer(settings.name, settings.revision), settings.window_tokens)
        self.heads = Heads(self.backbone.config.hidden_size).to(runtime.device)
        self._depth = max(len(self.backbone.encoder.layer) - settings.adapter_layers, 0)
        if model:
            self.heads.load_state_dict(load_weights(model / NETWORK))
        if for_training:
            quicken(self.backbone.encoder.layer[: self._depth], runtime)

    def save(self, folder: Path) -> None:
        save_adapter(folder / ADAPTER, self.backbone)
        save_weights(folder / NETWORK, {name: one.half() for name, one in self.heads.state_dict().items()})

    @torch.no_grad()
    def trunk(self, windows: Sequence[Window]) -> list[Tensor]:
        ids = padded(
            [list(window.ids) for window in windows], self.backbone.config.pad_token_id, self.runtime
        )
        hidden = self._through(slice(self._depth), self.backbone.embeddings(input_ids=ids), windows)
        return [tokens[: len(window.ids)] for tokens, window in zip(hidden, windows, strict=True)]

    def top(self, trunk: list[Tensor], windows: Sequence[Window]) -> list[Tensor]:
        """For each window, a vector for each of its words."""
        hidden = self._through(slice(self._depth, None), nn.utils.rnn.pad_sequence(trunk, True), windows)
        found = []
        for tokens, window in zip(hidden.float().unbind(), windows, strict=True):
            owners = torch.tensor(window.owners[1:-1], device=tokens.device)
            sums = tokens.new_zeros(window.stop - window.first, tokens.shape[1])
            found.append(self.heads.norm(sums.index_add(0, owners, tokens[1 : len(owners) + 1])))
        return found

    def _through(self, layers: slice, hidden: Tensor, windows: Sequence[Window]) -> Tensor:
        lengths = torch.tensor([len(window.ids) for window in windows], device=hidden.device)
        mask = (torch.arange(hidden.shape[1], device=hidden.device) < lengths[:, None])[:, None, None]
        for layer in self.backbone.encoder.layer[layers]:
            hidden = layer(hidden, None if len(windows) == 1 else mask)
        return hidden
