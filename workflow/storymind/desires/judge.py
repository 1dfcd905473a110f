"""A verdict on each desire. With no desire, no model is loaded."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from storymind.core.cache import StoryCache
from storymind.core.parallel import Mapper
from storymind.core.progress import advance
from storymind.core.records import Cast, Desires, Story, Verdict, Verdicts
from storymind.desires.manifest import JudgeManifest
from storymind.desires.passage import Passage, passages_of
from storymind.nn.applying import apply, kept
from storymind.nn.runtime import Runtime

MANY_DESIRES = 10

Decide = Callable[[Passage], Verdict]


def judge(
    stories: Iterable[Story],
    casts: Iterable[Cast],
    desires: Iterable[Desires],
    model: Path,
    runtime: Runtime,
    cache: StoryCache,
) -> Iterator[Verdicts]:
    """Each desire is read alone, never in a batch."""

    def work(decide: Callable[[], Decide], records: tuple[Story, Cast, Desires], mapper: Mapper) -> Verdicts:
        def verdicts() -> Verdicts:
            for verdict in mapper(decide(), passages):
                found.verdicts.append(verdict)
                advance((len(passages) > MANY_DESIRES) / len(passages))
            return found

        found, passages = Verdicts(records[0].story_id), list(passages_of(*records))
        return cache.get(Verdicts, found.story_id, passages, verdicts) if passages else found

    together = zip(stories, casts, desires, strict=True)
    return apply(lambda: load(model, runtime), work, together, lambda records: len(records[0].text), runtime)


def load(model: Path, runtime: Runtime) -> Decide:
    return kept(_decider, sorted(model.glob("*.*")), model, runtime)


def _decider(model: Path, runtime: Runtime) -> Decide:
    from storymind.desires.network import Judge  # transformers takes seconds to import

    manifest = JudgeManifest.load(model)
    network = Judge(manifest.encoder, runtime, model, for_training=False).requires_grad_(False).eval()

    def decide(passage: Passage) -> Verdict:
        question = network.ask(passage)
        status, evidence = network([question])
        fulfilled, unknown = status[0].tolist()
        return manifest.verdict(fulfilled, unknown, question.numbers[int(evidence[0].argmax())])

    return decide
