"""DesireDB's labels, folds and evidence, as training and scoring use them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from storymind.core.errors import StorymindError
from storymind.core.files import digest
from storymind.core.records import Cast, Desires, GivenDesire, Story
from storymind.desires.passage import Passage, passages_of

STATUSES = ("fulfilled", "unfulfilled", "unknown")
TEST_FOLD = 0
VALIDATION_ONE_IN = 8
MIN_LABELLED = 20
SHARED_WORDS = 4


@dataclass(frozen=True)
class Case:
    story_id: str
    passage: Passage
    gold: GivenDesire

    @property
    def split(self) -> str:
        return split_of(self.gold, self.passage.sentence.text)


def cases_of(stories: Iterable[Story], casts: Iterable[Cast], desires: Iterable[Desires]) -> Iterator[Case]:
    """The labelled desires of the stories that were not skipped."""
    for story, cast, found in zip(stories, casts, desires, strict=True):
        for gold, passage in zip(story.desires, passages_of(story, cast, found), strict=False):
            if gold.status:
                yield Case(story.story_id, passage, gold)


def split_of(gold: GivenDesire, sentence: str) -> str:
    return "test" if gold.fold == TEST_FOLD else "validation" if validates(sentence) else "train"


def validates(sentence: str) -> bool:
    """Outside the test fold, these rows choose the epoch and calibrate."""
    return int(digest(sentence), 16) % VALIDATION_ONE_IN == 0


def check_trainable(labelled_stories: list[Story] | None) -> None:
    splits = [
        split_of(gold, story.text[gold.start : gold.end])
        for story in labelled_stories or []
        for gold in story.desires
        if gold.status
    ]
    if labelled_stories and (splits.count("train") < MIN_LABELLED or "validation" not in splits):
        raise StorymindError(
            f"too few labelled desires to train on ({len(splits)}); it takes about fifty in DesireDB's form"
        )


def is_evidence(sentence: str, evidence: str) -> bool:
    """Whether the annotators marked a part of the sentence. Their spans were published run together."""
    words, marked = (re.findall(r"\w+", text.lower()) for text in (sentence, evidence))
    size = min(SHARED_WORDS, len(words), len(set(marked)))
    haystack = f" {' '.join(marked)} "
    return size > 0 and any(
        f" {' '.join(words[start : start + size])} " in haystack for start in range(len(words) - size + 1)
    )
