"""The stage that trains the characters' model."""

import itertools
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor

from storymind.characters.manifest import CharactersManifest
from storymind.characters.network import Reader
from storymind.characters.people import load_people
from storymind.characters.training.corpora import SPLITS, read_corpus
from storymind.characters.training.lessons import Course, Lesson
from storymind.characters.training.objective import Objective
from storymind.config import CharacterCorpus, CharacterEncoder, Tune
from storymind.core.files import locate
from storymind.nn.applying import one_thread
from storymind.nn.runtime import Runtime
from storymind.nn.training import fit

VALIDATION_LESSONS = 24


def train_reader(
    corpora: list[CharacterCorpus],
    encoder: CharacterEncoder,
    start: Path | None,
    schedule: Tune,
    people: str,
    runtime: Runtime,
    folder: Path,
    checkpoint: Path,
) -> None:
    words = load_people(people)
    texts = [[read_corpus(locate(one.path), split, words) for split in SPLITS] for one in corpora]
    torch.manual_seed(schedule.seed)
    fits = start and CharactersManifest.load(start).encoder == encoder
    reader = Reader(encoder, runtime, start if fits else None, for_training=True)
    objective, epochs = Objective(reader), [list[Lesson]() for _ in range(max(schedule.epochs, 1))]
    for corpus, (taught, _) in zip(corpora, texts, strict=True):
        lessons = Course(taught, reader.cutter, schedule.seed).lessons()
        for epoch in epochs:
            epoch += itertools.islice(lessons, corpus.lessons)
    held_out = [Course(own, reader.cutter, 0).once(random.Random(0))[:VALIDATION_LESSONS] for _, own in texts]

    def loss(lessons: list[Lesson]) -> Tensor:
        return torch.stack([objective(lesson, Counter()) for lesson in lessons]).mean()

    @torch.no_grad()
    def marks(lesson: Lesson) -> Counter[str]:
        objective(lesson, counts := Counter[str]())
        return counts

    def validate() -> float:
        """The mean, over corpora and kinds of spot, of the share that link to their own character."""
        means = []
        for corpus, lessons in zip(corpora, held_out, strict=True):
            counts = sum(pool.map(marks, lessons), Counter[str]())
            kinds = sorted(name[4:] for name in counts if name.startswith("all "))
            shares = {kind: round(100 * counts[kind] / counts[f"all {kind}"], 1) for kind in kinds}
            print(f"Validation on {Path(corpus.path).name}: {shares}", flush=True)
            means.append(fmean(shares.values()) if shares else 0)
        return fmean(means)

    # Two lessons side by side are quicker than each on two cores, and their gradients add up in either order.
    side_by_side = 2 if runtime.kind == "cpu" and runtime.threads == 2 == schedule.accumulate else 1
    with one_thread(max(runtime.threads // side_by_side, 1)), ThreadPoolExecutor(side_by_side) as pool:
        history = fit(
            reader, epochs.__getitem__, _cost, loss, validate, schedule, checkpoint, "characters", pool.map
        )
    reader.save(folder)
    sizes = {Path(corpus.path).name: corpus.lessons for corpus in corpora}
    training = history.record(schedule, len(epochs[0])) | {"corpora": sizes, "from_model": bool(fits)}
    CharactersManifest(encoder=encoder, training=training).save(folder)


def _cost(lesson: Lesson) -> int:
    return lesson.cost
