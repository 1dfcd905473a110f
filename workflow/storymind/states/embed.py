"""A vector for each node and each sentence."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from storymind.core.cache import StoryCache
from storymind.core.parallel import Mapper
from storymind.core.records import Embedding, Graph
from storymind.nn.applying import apply, kept
from storymind.nn.runtime import Runtime
from storymind.states.encoder_input import script_of
from storymind.states.manifest import EncoderWeights

LONG_SCRIPT = 100


def embed(
    graphs: Iterable[Graph], encoder: EncoderWeights | Path, runtime: Runtime, cache: StoryCache
) -> Iterator[Embedding]:
    """A story is never batched with another: in bfloat16 a batch's shape changes the last digits."""
    weights = EncoderWeights.of(encoder) if isinstance(encoder, Path) else encoder

    def load() -> Any:
        return kept(EncoderWeights.load, filter(None, [weights.adapter]), weights, runtime)

    def work(model: Callable[[], Any], graph: Graph, mapper: Mapper) -> Embedding:
        def encode() -> Embedding:
            nodes, sentences = model().embed(script, mapper if len(script.pieces) > LONG_SCRIPT else map)
            return Embedding(graph.story_id, nodes.cpu().numpy(), sentences.cpu().numpy())

        if graph.skipped:
            return Embedding(graph.story_id, np.empty((0, 0)), np.empty((0, 0)))
        script = script_of(graph)
        return cache.get(Embedding, graph.story_id, script, encode)

    return apply(load, work, graphs, lambda graph: sum(len(one.text) for one in graph.sentences), runtime)
