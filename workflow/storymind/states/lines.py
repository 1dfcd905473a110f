"""What the default encoder reads of a graph, and how nodes are pooled from it. Nothing here imports torch.

A line has pieces: itself, its voice, and each of its mentions. The lines depend on no cast, so a corrected
cast only pools the same pieces anew.
"""

import bisect
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from storymind.annotate.placeholders import as_names
from storymind.characters.words import PLAIN, WORD
from storymind.core.labels import HEAD, PROPER, SPEECH
from storymind.core.records import Graph, Sentence, Stretch

# A sentence of more words and marks is read as several lines.
LONGEST_LINE = 125
OWN_PIECES = 2


@dataclass(frozen=True)
class Line:
    """Each word opens with any space or line feed before it. The rest are indices of words."""

    words: list[str]
    names: list[int]
    spoken: list[int]
    heads: list[int]


class Text(NamedTuple):
    """`spans` has each line's words' offsets. `nodes` and `sentences` are weights over all the pieces.

    A node has two rows: its sentence, and its own mentions and speech.
    """

    lines: list[Line]
    spans: list[np.ndarray]
    nodes: sparse.csr_array
    sentences: sparse.csr_array


def text_of(graph: Graph) -> Text:
    lines, spans, count = [], [], 0
    firsts: dict[int, list[int]] = defaultdict(list)
    voices: dict[int, list[int]] = defaultdict(list)
    heads: dict[int, int] = {}
    for place, sentence in enumerate(graph.sentences):
        opens = bool(place) and graph.sentences[place - 1].paragraph != sentence.paragraph
        words, where = _words(sentence, opens)
        low, high = (
            bisect.bisect_left(graph.stretches, at, key=lambda one: one.start)
            for at in (sentence.start, sentence.end)
        )
        covered = [(one, _covered(one, where)) for one in graph.stretches[low:high]]
        for part in np.array_split(np.arange(len(words)), -(-len(words) // LONGEST_LINE)):
            start, stop = int(part[0]), int(part[-1]) + 1
            inside: dict[str, set[int]] = defaultdict(set)
            for one, indices in covered:
                inside[one.kind].update(index - start for index in indices if start <= index < stop)
            line = Line(words[start:stop], *(sorted(inside[kind]) for kind in (PROPER, SPEECH, HEAD)))
            heads |= {
                one.start: count + OWN_PIECES + line.heads.index(indices[0] - start)
                for one, indices in covered
                if one.kind == HEAD and start <= indices[0] < stop
            }
            firsts[sentence.number].append(count)
            voices[sentence.number] += [count + 1] * bool(line.spoken)
            lines.append(line)
            spans.append(where[start:stop])
            count += OWN_PIECES + len(line.heads)
    rows = []
    for node in graph.nodes:
        whole = firsts[node.sentence_number]
        own = [heads[at] for at in node.heads if at in heads]
        voice = voices[node.sentence_number] or [first + 1 for first in whole]
        rows += [whole, own + voice if node.speaks or not own else own]
    return Text(lines, spans, _means(rows, count), _means(list(firsts.values()), count))


def _words(sentence: Sentence, opens_paragraph: bool) -> tuple[list[str], np.ndarray]:
    text = as_names(sentence.text).translate(PLAIN)
    spans = [found.span() for found in WORD.finditer(text)] or [(0, len(text))]
    ends = [-1, *(end for _, end in spans)]
    words = [
        " " * (start > before) + text[start:end] for (start, end), before in zip(spans, ends, strict=False)
    ]
    words[0] = "\n" * opens_paragraph + words[0]
    return words, np.array(spans) + sentence.start


def words_within(start: int, end: int, spans: np.ndarray) -> range:
    return range(int(spans[:, 1].searchsorted(start, "right")), int(spans[:, 0].searchsorted(end)))


def _covered(stretch: Stretch, spans: np.ndarray) -> range:
    """A mention that opens with a mark, as "_you_" does, is the word after it."""
    first = min((within := words_within(stretch.start, stretch.end, spans)).start, len(spans) - 1)
    return range(first, first + 1) if stretch.kind == HEAD else within


def _means(rows: list[list[int]], count: int) -> sparse.csr_array:
    weights = np.array([1 / len(row) for row in rows for _ in row], np.float32)
    columns = np.array([column for row in rows for column in row], int)
    return sparse.csr_array((weights, columns, np.cumsum([0, *map(len, rows)])), (len(rows), count))
