"""Needs graphs and an encoder; provides a vector for each node and each sentence."""

import functools
import json
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from storymind.cache import StoryCache
from storymind.config import EncoderSettings
from storymind.files import digest, file_digest
from storymind.labels import LabelSets
from storymind.model.encoder import Encoder, new_encoder
from storymind.model.manifest import ADAPTER, Manifest
from storymind.model.runtime import Runtime
from storymind.model.script import Script, script_of
from storymind.parallel import in_order
from storymind.records import Embedding, Graph

LONG_SCRIPT = 100

_loading = threading.Lock()


def embed(graphs: Iterable[Graph], model: Path, runtime: Runtime, cache: StoryCache) -> Iterator[Embedding]:
    architecture = Manifest.load(model).architecture
    return embed_with(graphs, architecture.encoder, architecture.labels, model / ADAPTER, runtime, cache)


def embed_with(
    graphs: Iterable[Graph],
    settings: EncoderSettings,
    labels: LabelSets,
    adapter: Path | None,
    runtime: Runtime,
    cache: StoryCache,
) -> Iterator[Embedding]:
    """A story is never batched with another: in bfloat16 a batch's shape changes the last digits."""
    identity = settings, json.dumps(labels), runtime, file_digest(adapter) if adapter else ""
    key = digest(identity)

    def encode(story_id: str, script: Script) -> Embedding:
        with _loading:
            encoder = _load_encoder(*identity, adapter)
        nodes, sentences = encoder.embed(script, helpers.map if len(script.pieces) > LONG_SCRIPT else map)
        return Embedding(story_id, nodes.cpu().numpy(), sentences.cpu().numpy())

    def cached(graph: Graph) -> Embedding:
        if graph.skipped:
            return Embedding(graph.story_id, np.empty((0, 0)), np.empty((0, 0)))
        script = script_of(graph)
        content = [key, script.pieces, script.nodes]
        return cache.get(
            Embedding, graph.story_id, content, functools.partial(encode, graph.story_id, script)
        )

    with runtime.one_story_a_thread() as threads, ThreadPoolExecutor(threads) as helpers:
        yield from in_order(
            cached, graphs, lambda graph: sum(len(sentence.text) for sentence in graph.sentences), threads
        )


@functools.lru_cache(maxsize=1)
def _load_encoder(
    settings: EncoderSettings, labels: str, runtime: Runtime, adapter_digest: str, adapter: Path | None
) -> Encoder:
    return new_encoder(settings, json.loads(labels), runtime, adapter, for_training=False)
