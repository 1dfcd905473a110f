"""Needs graphs and an encoder; provides a vector for each node and each sentence."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch

from storymind.cache import StoryCache
from storymind.config import EncoderSettings
from storymind.files import file_digest
from storymind.model.encoder import Script, StoryEncoder, script_of
from storymind.model.manifest import ADAPTER, Manifest
from storymind.model.runtime import Runtime
from storymind.records import Embedding, Graph


def embed(graphs: Iterable[Graph], model: Path, runtime: Runtime, cache: StoryCache) -> Iterator[Embedding]:
    """A story is never batched with another: in bfloat16 a batch's shape changes the last digits."""
    settings = Manifest.load(model).architecture.encoder
    adapter = file_digest(model / ADAPTER)

    @torch.inference_mode()
    def encode(story_id: str, script: Script) -> Embedding:
        encoder = _load_encoder(settings, runtime, model / ADAPTER, adapter)
        pieces = encoder.pool([encoder.read(script)])[0].cpu()
        return Embedding(story_id, encoder.nodes(pieces, script).numpy(), pieces[script.sentences].numpy())

    for graph in graphs:
        if graph.skipped:
            yield Embedding(graph.story_id, np.empty((0, 0)), np.empty((0, 0)))
            continue
        script = script_of(graph)
        content = [settings.model_dump(), adapter, runtime, script.pieces, script.nodes]
        yield cache.get(Embedding, graph.story_id, content, functools.partial(encode, graph.story_id, script))


@functools.lru_cache(maxsize=1)
def _load_encoder(
    settings: EncoderSettings, runtime: Runtime, adapter: Path, adapter_digest: str
) -> StoryEncoder:
    return StoryEncoder(settings, runtime, adapter, for_training=False)
