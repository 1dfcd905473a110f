"""Cuts words into the stretches that the encoder reads at once."""

import bisect
import functools
import itertools
from typing import Any, NamedTuple

from storymind.characters.words import Word

# A word of more tokens than this is noise.
LONGEST_WORD = 12


class Window(NamedTuple):
    """`first` is the index of its first word. `owners` has each token's word, or -1 for a token of none."""

    first: int
    ids: tuple[int, ...]
    owners: list[int]

    @property
    def stop(self) -> int:
        return self.first + max(self.owners) + 1


class Cutter:
    def __init__(self, tokenizer: Any, size: int) -> None:
        self.size, self._ends = size - 2, (tokenizer.cls_token_id, tokenizer.sep_token_id)
        backend = tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        self._ids = functools.lru_cache(100_000)(
            lambda text: backend.encode(text, add_special_tokens=False).ids[:LONGEST_WORD]
        )
        self._unknown = [tokenizer.unk_token_id]

    def windows(self, words: list[Word]) -> list[Window]:
        """A window ends with a paragraph, or else with a sentence, and the last is not left short."""
        tokens = [self._tokens(word) for word in words]
        totals = [0, *itertools.accumulate(map(len, tokens))]

        def strength(cut: int) -> int:
            return 4 * (words[cut].gap == "\n") + 2 * (words[cut - 1].text in ".!?;") + bool(words[cut].gap)

        cuts = [0]
        while (left := totals[-1] - totals[cuts[-1]]) > self.size:
            size = min(self.size, int(0.6 * left))
            low, high = (
                bisect.bisect_right(totals, totals[cuts[-1]] + part) - 1 for part in (0.7 * size, size)
            )
            cuts.append(max(range(high, max(low, cuts[-1] + 1) - 1, -1), key=strength))
        return [self._window(a, tokens[a:b]) for a, b in itertools.pairwise([*cuts, len(words)]) if a < b]

    def _tokens(self, word: Word) -> list[int]:
        own = self._ids(" " * bool(word.gap) + word.text) or self._unknown
        return self._ids("\n") + own if word.gap == "\n" else own

    def _window(self, first: int, tokens: list[list[int]]) -> Window:
        owners = [place for place, own in enumerate(tokens) for _ in own]
        return Window(first, (self._ends[0], *itertools.chain(*tokens), self._ends[1]), [-1, *owners, -1])
