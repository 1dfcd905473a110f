"""Needs stories; provides their annotations."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from storymind.annotate.corenlp import AnnotationError, load_corenlp
from storymind.annotate.language import foreign_language
from storymind.annotate.sentences import split_sentences
from storymind.cache import StoryCache
from storymind.config import Annotate
from storymind.records import Annotation, Sentence, Story

CHARACTERS_PER_TOKEN = 4.5


def annotate(
    stories: Iterable[Story], settings: Annotate, cache: StoryCache, threads: int
) -> Iterator[Annotation]:
    def cached(story: Story) -> Annotation:
        if story.skipped:
            return Annotation(story.story_id, story.skipped)
        try:
            content = [story.text, story.sentences, _desire_spans(story)]
            return cache.get(Annotation, story.story_id, content, lambda: annotate_story(story, settings))
        except AnnotationError as error:
            return Annotation(story.story_id, f"CoreNLP failed on it ({error})")

    # The queue is bounded, where `Executor.map` would read every story at once.
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Annotation]] = deque()
        for story in stories:
            pending.append(pool.submit(cached, story))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def annotate_story(story: Story, settings: Annotate) -> Annotation:
    if not any(map(str.isalnum, story.text)):
        return Annotation(story.story_id, "empty")
    if language := foreign_language(story.text):
        return Annotation(story.story_id, f"not English (nearest to {language})")
    corenlp = load_corenlp(settings)
    sentences = [
        Sentence(given.number, given.start, given.end, 1, 1, story.text[given.start : given.end])
        for given in story.sentences
    ] or split_sentences(story.text, corenlp.split, settings.max_sentence_tokens, _desire_spans(story))
    annotation = Annotation(story.story_id, sentences=sentences)
    for window in _windows(sentences, settings):
        tokens, coreferences = corenlp.parse(window, len(annotation.tokens))
        annotation.tokens += tokens
        annotation.coreferences += coreferences
    return annotation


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
    return [
        Sentence(
            sentence.number,
            sentence.start + part.start,
            sentence.start + part.end,
            sentence.chapter,
            sentence.paragraph,
            part.text,
        )
        for part in split_sentences(sentence.text, load_corenlp(settings).split, settings.max_sentence_tokens)
    ]
