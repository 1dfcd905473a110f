"""Which spots may stand for the same character, and how each such pair lies in the text.

A spot is a mention, or the speaker or the addressee of a quotation. It may link to any that is settled before
it: a paragraph's narration comes first, and then its speech. A quotation may also link ahead to a name.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storymind.characters.words import PRONOUNS, Word

NAME, NOUN, PRONOUN, SPEAKER, ADDRESSEE = "name", "noun", "pronoun", "speaker", "addressee"
SORTS = (SPEAKER, ADDRESSEE, "i", "you", NAME, NOUN, "we", "he", "she", "they", "it")
# Candidates: so many spots before and after, and the latest use of so many names and nouns further back.
BEFORE, AFTER, FAR = 56, 12, 16
FAR_WORDS = 2000
STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 36, 57])
DISTANCES = np.array([1, 2, 3, 4, 5, 7, 10, 15, 25, 40, 70, 120, 200, 350, 600])
ROLES, PARAGRAPHS, VOICES = 6, 11, 6
FEATURE_SIZES = (
    (2 * len(STEPS) + 1, 2),
    (2 * len(DISTANCES) + 1, 2, 2),
    (len(SORTS), len(SORTS), VOICES),
    (ROLES, ROLES, PARAGRAPHS, 2),
    (ROLES, ROLES, PARAGRAPHS),
    (ROLES, ROLES, 2, 2),
)
FEATURE_STARTS = [0, *itertools.accumulate(int(np.prod(sizes)) for sizes in FEATURE_SIZES)]


class Place(NamedTuple):
    """By the indices of words. A mention is known by its last, and only a name has more than one."""

    kind: str
    first: int
    last: int

    @property
    def is_voice(self) -> bool:
        return self.kind in (SPEAKER, ADDRESSEE)

    @property
    def position(self) -> tuple[int, int]:
        return (self.first, SORTS.index(self.kind)) if self.is_voice else (self.last, 2)


class Pairs:
    """`places` are in the order of their positions."""

    def __init__(self, places: Sequence[Place], words: Sequence[Word]) -> None:
        heads = [words[place.position[0]] for place in places]
        self.first, self.last = (np.array([place[side] for place in places]) for side in (1, 2))
        self.paragraph = np.array([head.paragraph for head in heads])
        self.quotation = np.array([head.quotation for head in heads])
        keys = [
            "" if place.is_voice else head.text.lower() for place, head in zip(places, heads, strict=True)
        ]
        sorts = (
            PRONOUNS.get(key, NOUN) if place.kind == PRONOUN else place.kind
            for place, key in zip(places, keys, strict=True)
        )
        self.sort = np.array(list(map(SORTS.index, sorts)))
        self.key = np.unique(keys, return_inverse=True)[1]
        self.opening = np.unique([words[one.first].text.lower() for one in places], return_inverse=True)[1]
        self.turn = np.searchsorted(np.unique(self.paragraph[self.quotation > 0]), self.paragraph)
        self.order = np.lexsort((self.quotation > 0, self.paragraph))
        self._rank = np.argsort(self.order)
        self._far = self._far_candidates()

    def candidates(self, rows: np.ndarray) -> np.ndarray:
        """For each of `rows`, with -1 where there are no more."""
        own, count = rows[:, None], len(self.sort)
        others = np.hstack([own + np.arange(-BEFORE, AFTER + 1), self._far[rows]])
        safe = others.clip(0, count - 1)
        ahead = (self.sort[own] < 2) & (self.sort[safe] == SORTS.index(NAME))
        allowed = (others == safe) & ((self._rank[safe] < self._rank[own]) | ahead)
        return -np.sort(-np.where(allowed, others, -1))[:, : max(allowed.sum(1).max(), 1)]

    def features(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        a, b = rows[:, None], others
        is_voice, role = self.sort < 2, self.sort.clip(max=ROLES - 1)
        gap = np.maximum(self.first[a] - self.last[b], 0) - np.maximum(self.first[b] - self.last[a], 0)
        quoted, paragraphs = self.quotation[b] > 0, self.paragraph[a] - self.paragraph[b]
        both = 3 + (self.quotation[a] != self.quotation[b]) * (1 + (paragraphs != 0))
        voices = np.where(self.quotation[a] > 0, np.where(quoted, both, 2), quoted)
        values = (
            (_bucket(a - b, STEPS), is_voice[a]),
            (_bucket(gap, DISTANCES), is_voice[a], paragraphs == 0),
            (self.sort[a], self.sort[b], voices),
            (role[a], role[b], paragraphs + 2, quoted),
            (role[a], role[b], self.turn[a] - self.turn[b] + 2),
            (role[a], role[b], self.key[a] == self.key[b], self.opening[a] == self.opening[b]),
        )
        ids = [
            start + np.ravel_multi_index([np.asarray(part, int) for part in parts], sizes, mode="clip")
            for parts, sizes, start in zip(values, FEATURE_SIZES, FEATURE_STARTS, strict=False)
        ]
        return np.stack(ids, -1)

    def _far_candidates(self) -> np.ndarray:
        far, keys = np.full((len(self.sort), FAR), -1), self.key.tolist()
        is_word = np.isin(self.sort, [SORTS.index(NAME), SORTS.index(NOUN)])
        latest: dict[int, int] = {}
        for row in range(BEFORE + 1, len(keys)):
            if is_word[passed := row - BEFORE - 1]:
                latest.pop(keys[passed], None)
                latest[keys[passed]] = passed
            same = [latest[keys[row]]] if keys[row] in latest else []
            found = list(dict.fromkeys([*same, *itertools.islice(reversed(latest.values()), FAR - 1)]))
            far[row, : len(found)] = found
        return np.where(self.first[:, None] - self.last[far] <= FAR_WORDS, far, -1)


def _bucket(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return len(edges) + np.sign(values) * np.searchsorted(edges, np.abs(values), "right")
