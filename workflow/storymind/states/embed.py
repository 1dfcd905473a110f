"""A vector for each node and each sentence."""

import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from storymind.core.cache import StoryCache
from storymind.core.labels import EMOTIONS
from storymind.core.parallel import Mapper
from storymind.core.progress import advance
from storymind.core.records import Cue, Embedding, Graph, Pieces
from storymind.nn.applying import apply, kept
from storymind.nn.runtime import Runtime
from storymind.states.encoder_input import script_of
from storymind.states.lines import text_of
from storymind.states.manifest import EncoderWeights

LONG_SCRIPT = 100
# A long story is read and cached in parts.
BLOCK_SENTENCES = 64


def embed(
    graphs: Iterable[Graph], encoder: EncoderWeights | Path, runtime: Runtime, cache: StoryCache
) -> Iterator[Embedding]:
    """A story is never batched with another: in bfloat16 a batch's shape changes the last digits."""
    weights = EncoderWeights.of(encoder) if isinstance(encoder, Path) else encoder

    def load() -> Any:
        return kept(EncoderWeights.load, filter(None, [weights.adapter]), weights, runtime)

    def work(model: Callable[[], Any], graph: Graph, mapper: Mapper) -> Embedding:
        if graph.skipped:
            return Embedding(graph.story_id, np.empty((0, 0)), np.empty((0, 0)))
        return (_pooled if weights.settings.reading == "mentions" else _scripted)(model, graph, mapper, cache)

    return apply(load, work, graphs, lambda graph: sum(len(one.text) for one in graph.sentences), runtime)


def _pooled(model: Callable[[], Any], graph: Graph, mapper: Mapper, cache: StoryCache) -> Embedding:
    count = -(-len(graph.sentences) // BLOCK_SENTENCES)

    def of_block(places: np.ndarray) -> Embedding:
        sentences = graph.sentences[places[0] : places[-1] + 1]
        low, high = (
            bisect.bisect_left(graph.nodes, number, key=lambda node: node.sentence_number)
            for number in (sentences[0].number, sentences[-1].number + 1)
        )
        text = text_of(replace(graph, sentences=sentences, nodes=graph.nodes[low:high]))
        pieces = cache.get(Pieces, "", text.lines, lambda: model().pieces(text.lines))
        cues = [
            Cue(EMOTIONS[int(emotion)], int(spans[int(first), 0]), int(spans[int(last), 1]), chance)
            for line, first, last, emotion, chance in pieces.cues.tolist()
            for spans in [text.spans[int(line)]]
        ]
        advance((count > 1) / count)
        nodes = (text.nodes @ pieces.vectors).reshape(-1, 2 * pieces.vectors.shape[1])
        return Embedding("", nodes, text.sentences @ pieces.vectors, cues)

    blocks = list(
        (mapper if count > 1 else map)(of_block, np.array_split(range(len(graph.sentences)), count))
    )
    return Embedding(
        graph.story_id,
        np.concatenate([block.vectors for block in blocks]),
        np.concatenate([block.sentence_vectors for block in blocks]),
        sorted((cue for block in blocks for cue in block.cues), key=lambda cue: cue.start),
    )


def _scripted(model: Callable[[], Any], graph: Graph, mapper: Mapper, cache: StoryCache) -> Embedding:
    def encode() -> Embedding:
        nodes, sentences = model().embed(script, mapper if len(script.pieces) > LONG_SCRIPT else map)
        return Embedding(graph.story_id, nodes.cpu().numpy(), sentences.cpu().numpy())

    script = script_of(graph)
    return cache.get(Embedding, graph.story_id, script, encode)
