"""The words that show an emotion."""

from collections.abc import Sequence

import numpy as np

from storymind.states.lines import Line

LONGEST_CUE = 3  # words
POSSIBLE = 0.03
# A neighbour joins a cue if it has this share of the likeliest word's chance.
JOINS = 0.5


def likely_cues(lines: Sequence[Line], chances: np.ndarray) -> np.ndarray:
    """From `[words, emotions]`, each line's best for each emotion, as the rows of `Pieces.cues`."""
    rows, parts = [], np.split(chances, np.cumsum([len(line.words) for line in lines])[:-1])
    for place, (line, part) in enumerate(zip(lines, parts, strict=True)):
        of_words = part * np.array([[word[-1:].isalnum()] for word in line.words])
        of_words[line.names] = 0
        for emotion in np.flatnonzero(of_words.max(0) > POSSIBLE):
            own = np.pad(of_words[:, emotion], 1)
            first = last = best = int(own.argmax())
            while last - first + 1 < LONGEST_CUE and max(own[first - 1], own[last + 1]) > JOINS * own[best]:
                first, last = (first - 1, last) if own[first - 1] > own[last + 1] else (first, last + 1)
            rows.append((place, first - 1, last - 1, emotion, own[best]))
    return np.array(rows, np.float32).reshape(-1, 5)
