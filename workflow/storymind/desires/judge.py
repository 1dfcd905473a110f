"""Needs desires and the desire model; provides a verdict on each. With no desire, no model is loaded."""

import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from scipy.special import expit

from storymind.cache import StoryCache
from storymind.desires.manifest import JudgeManifest
from storymind.desires.passage import Passage, passages_of
from storymind.files import file_digest
from storymind.records import Desires, Graph, Story, Verdict, Verdicts


def judge(
    stories: Iterable[Story],
    graphs: Iterable[Graph],
    desires: Iterable[Desires],
    model: Path,
    hardware: tuple[str, str, int | None],
    cache: StoryCache,
) -> Iterator[Verdicts]:
    """`hardware` is the device, precision and threads. Each desire is read alone, never in a batch."""
    identity = functools.cache(lambda: tuple(file_digest(path) for path in sorted(model.glob("*.*"))))

    def verdicts(story_id: str, passages: list[Passage]) -> Verdicts:
        return Verdicts(story_id, list(map(_load(model, identity(), hardware), passages)))

    for story, graph, found in zip(stories, graphs, desires, strict=True):
        if passages := list(passages_of(story, graph, found)):
            content = [identity(), hardware[:2], passages]
            yield cache.get(
                Verdicts, story.story_id, content, functools.partial(verdicts, story.story_id, passages)
            )
        else:
            yield Verdicts(story.story_id)


def verdict_of(fulfilled: float, unknown: float, evidence: int, model: JudgeManifest) -> Verdict:
    """From the two logits."""
    p_fulfilled = float(expit(model.fulfilled.slope * fulfilled + model.fulfilled.offset))
    p_unknown = float(expit(model.unknown.slope * unknown + model.unknown.offset))
    known = "fulfilled" if p_fulfilled >= 0.5 else "unfulfilled"
    return Verdict(
        "unknown" if p_unknown > model.unknown_threshold else known, p_fulfilled, p_unknown, evidence
    )


@functools.lru_cache(maxsize=1)
def _load(
    model: Path, identity: tuple[str, ...], hardware: tuple[str, str, int | None]
) -> Callable[[Passage], Verdict]:
    from storymind.desires.network import Judge
    from storymind.model.runtime import Runtime

    manifest = JudgeManifest.load(model)
    network = (
        Judge(manifest.encoder, Runtime.choose(*hardware), model, for_training=False)
        .requires_grad_(False)
        .eval()
    )

    def decide(passage: Passage) -> Verdict:
        question = network.ask(passage)
        status, evidence = network([question])
        fulfilled, unknown = status[0].tolist()
        return verdict_of(fulfilled, unknown, question.numbers[int(evidence[0].argmax())], manifest)

    return decide
