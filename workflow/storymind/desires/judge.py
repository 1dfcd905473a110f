"""Needs desires and the desire model; provides a verdict on each. With no desire, no model is loaded."""

import functools
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scipy.special import expit

from storymind.cache import StoryCache
from storymind.desires.manifest import JudgeManifest
from storymind.desires.passage import Passage, passages_of
from storymind.files import digest, file_digest
from storymind.model.runtime import Runtime
from storymind.parallel import in_order
from storymind.progress import advance
from storymind.records import Desires, Graph, Story, Verdict, Verdicts

MANY_DESIRES = 10

_loading = threading.Lock()


def judge(
    stories: Iterable[Story],
    graphs: Iterable[Graph],
    desires: Iterable[Desires],
    model: Path,
    runtime: Runtime,
    cache: StoryCache,
) -> Iterator[Verdicts]:
    """Each desire is read alone, never in a batch."""
    identity = _identity(model, runtime)

    def verdicts(story_id: str, passages: list[Passage]) -> Verdicts:
        with _loading:
            decide = _load(model, identity, runtime)
        found = Verdicts(story_id)
        for verdict in helpers.map(decide, passages):
            found.verdicts.append(verdict)
            advance((len(passages) > MANY_DESIRES) / len(passages))
        return found

    def cached(records: tuple[Story, Graph, Desires]) -> Verdicts:
        story_id = records[0].story_id
        if passages := list(passages_of(*records)):
            return cache.get(
                Verdicts, story_id, [identity, passages], functools.partial(verdicts, story_id, passages)
            )
        return Verdicts(story_id)

    with runtime.one_story_a_thread() as threads, ThreadPoolExecutor(threads) as helpers:
        yield from in_order(
            cached, zip(stories, graphs, desires, strict=True), lambda records: len(records[0].text), threads
        )


def keep_loaded(model: Path, runtime: Runtime) -> None:
    _load(model, _identity(model, runtime), runtime)


def _identity(model: Path, runtime: Runtime) -> str:
    return digest([[file_digest(path) for path in sorted(model.glob("*.*"))], runtime])


def verdict_of(fulfilled: float, unknown: float, evidence: int, model: JudgeManifest) -> Verdict:
    """From the two logits."""
    p_fulfilled = float(expit(model.fulfilled.slope * fulfilled + model.fulfilled.offset))
    p_unknown = float(expit(model.unknown.slope * unknown + model.unknown.offset))
    known = "fulfilled" if p_fulfilled >= 0.5 else "unfulfilled"
    return Verdict(
        "unknown" if p_unknown > model.unknown_threshold else known, p_fulfilled, p_unknown, evidence
    )


@functools.lru_cache(maxsize=1)
def _load(model: Path, identity: str, runtime: Runtime) -> Callable[[Passage], Verdict]:
    from storymind.desires.network import Judge  # transformers takes seconds to import

    manifest = JudgeManifest.load(model)
    network = Judge(manifest.encoder, runtime, model, for_training=False).requires_grad_(False).eval()

    def decide(passage: Passage) -> Verdict:
        question = network.ask(passage)
        status, evidence = network([question])
        fulfilled, unknown = status[0].tolist()
        return verdict_of(fulfilled, unknown, question.numbers[int(evidence[0].argmax())], manifest)

    return decide
