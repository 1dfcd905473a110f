"""What the model makes of each story: its spots, and the likely links between them."""

import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from storymind.characters.manifest import CharactersManifest
from storymind.core.cache import StoryCache
from storymind.core.parallel import Mapper
from storymind.core.records import Reading, Story
from storymind.nn.applying import apply, kept
from storymind.nn.runtime import Runtime


def read(stories: Iterable[Story], model: Path, runtime: Runtime, cache: StoryCache) -> Iterator[Reading]:
    def work(reader: Callable[[], Any], story: Story, mapper: Mapper) -> Reading:
        if story.skipped:
            return Reading(story.story_id)
        return cache.get(Reading, story.story_id, story.text, lambda: reader()(story, mapper))

    def load() -> Any:
        return kept(_reader, sorted(model.glob("*.*")), model, runtime)

    return apply(load, work, stories, lambda story: len(story.text), runtime)


def _reader(model: Path, runtime: Runtime) -> Callable[[Story, Mapper], Reading]:
    from storymind.characters.network import Reader  # transformers takes seconds to import
    from storymind.characters.reading import read_story

    reader = Reader(CharactersManifest.load(model).encoder, runtime, model, for_training=False)
    return functools.partial(read_story, reader.requires_grad_(False).eval())
