"""Each story's annotation."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from storymind.annotate.corenlp import AnnotationError, load_corenlp
from storymind.annotate.language import foreign_language
from storymind.annotate.sentences import split_sentences
from storymind.config import Annotate
from storymind.core.cache import StoryCache
from storymind.core.parallel import Mapper, in_order
from storymind.core.progress import advance
from storymind.core.records import Annotation, Sentence, Story

CHARACTERS_PER_TOKEN = 4.5
# A long story is parsed, shared among threads and cached in blocks of this many windows.
WINDOWS_PER_BLOCK = 12


def annotate(
    stories: Iterable[Story], settings: Annotate, cache: StoryCache, threads: int
) -> Iterator[Annotation]:
    def cached(story: Story, mapper: Mapper) -> Annotation:
        if story.skipped:
            return Annotation(story.story_id, story.skipped)
        try:
            content = [story.text, story.sentences, _desire_spans(story), story.chapters]
            return cache.get(
                Annotation, story.story_id, content, lambda: _annotate(story, settings, cache, mapper)
            )
        except AnnotationError as error:
            return Annotation(story.story_id, f"CoreNLP {error}")

    return in_order(cached, stories, lambda story: len(story.text), threads)


def _annotate(story: Story, settings: Annotate, cache: StoryCache, mapper: Mapper) -> Annotation:
    if not any(map(str.isalnum, story.text)):
        return Annotation(story.story_id, "empty")
    if language := foreign_language(story.text):
        return Annotation(story.story_id, f"not English (nearest to {language})")
    paragraphs = itertools.accumulate(
        int(not given.start or story.text[given.start - 1] == "\n") for given in story.sentences
    )
    sentences = [
        Sentence(given.number, given.start, given.end, 1, paragraph, story.text[given.start : given.end])
        for given, paragraph in zip(story.sentences, paragraphs, strict=True)
    ] or split_sentences(
        story.text,
        load_corenlp(settings).split,
        settings.max_sentence_tokens,
        _desire_spans(story),
        story.chapters,
    )
    windows = list(_windows(sentences, settings))
    blocks = [
        windows[start : start + WINDOWS_PER_BLOCK] for start in range(0, len(windows), WINDOWS_PER_BLOCK)
    ]

    def parse(block: list[list[Sentence]]) -> Annotation:
        return _joined(map(load_corenlp(settings).parse, block))

    def kept(block: list[list[Sentence]]) -> Annotation:
        parsed = cache.get(Annotation, "", block, functools.partial(parse, block))
        advance(1 / len(blocks))
        return parsed

    whole = _joined(mapper(kept, blocks) if len(blocks) > 1 else map(parse, blocks))
    whole.story_id, whole.sentences = story.story_id, sentences
    return whole


def _joined(parts: Iterable[Annotation]) -> Annotation:
    """Each part counts its tokens from 0, and the whole counts on through them all."""
    whole = Annotation("")
    for part in parts:
        if base := len(whole.tokens):
            for token in part.tokens:
                token.head += base * (token.head >= 0)
            for link in part.coreferences:
                link.chain, link.head = base + link.chain, base + link.head
        whole.tokens += part.tokens
        whole.coreferences += part.coreferences
    return whole


def _desire_spans(story: Story) -> list[tuple[int, int]]:
    return [(desire.start, desire.end) for desire in story.desires]


def _windows(sentences: list[Sentence], settings: Annotate) -> Iterator[list[Sentence]]:
    """Runs of sentences, which end with a paragraph where they can."""
    size = settings.window_tokens * CHARACTERS_PER_TOKEN
    window: list[Sentence] = []
    for sentence in itertools.chain.from_iterable(_parsable(sentence, settings) for sentence in sentences):
        if window:
            limit = size * (1 if sentence.paragraph == window[-1].paragraph else 0.6)
            if sentence.end - window[0].start > limit or sentence.chapter != window[-1].chapter:
                yield window
                window = []
        window.append(sentence)
    if window:
        yield window


def _parsable(sentence: Sentence, settings: Annotate) -> list[Sentence]:
    """A given "sentence" can be pages long. It is parsed in parts, which keep its number."""
    if len(sentence.text) <= 3 * settings.max_sentence_tokens * CHARACTERS_PER_TOKEN:
        return [sentence]
    parts = split_sentences(sentence.text, load_corenlp(settings).split, settings.max_sentence_tokens)
    base = sentence.start
    return [replace(sentence, start=base + part.start, end=base + part.end, text=part.text) for part in parts]
