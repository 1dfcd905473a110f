"""The official StoryCommonsense archive (Rashkin et al., 2018), with the raters' votes counted."""

import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from storymind.core.errors import StorymindError
from storymind.core.files import digest
from storymind.core.labels import ExpectedLabels
from storymind.core.records import Column, GivenState, Story
from storymind.ingest.given import checked_labels, story_of_sentences
from storymind.ingest.unpacking import check_unpacked

MEMBER = "json_version/annotations.json"
MOTIVE_VOTES = 2
EMOTION_RATING = 2


def read_archive(path: Path, expected: ExpectedLabels, unselected_rating: int) -> Iterator[Story]:
    try:
        for story_id, entry in json.loads(_annotations(path)).items():
            yield _story(story_id, entry, expected, unselected_rating, f"{path}, story {story_id}")
    except (zipfile.BadZipFile, ValueError, KeyError, TypeError, AttributeError) as error:
        raise StorymindError(f"{path} is not a readable StoryCommonsense archive ({error!r})") from error


def is_archive(path: Path) -> bool:
    """Its JSON is an object of stories, each with `lines` or a `partition` near its start."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() == ".zip"
    with path.open("rb") as file:
        return bool(re.match(rb'(?s)\s*{\s*"[^"]*"\s*:\s*{.*"(lines|partition)"\s*:', file.read(10_000)))


def _annotations(path: Path) -> bytes:
    if path.suffix.lower() == ".json":
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(MEMBER)]
        if not members:
            raise StorymindError(f"{path} has no {MEMBER}; if it holds your own stories, unpack it first")
        check_unpacked(path, members[0].file_size)
        return archive.read(members[0])


def _story(story_id: str, entry: Any, expected: ExpectedLabels, unselected_rating: int, where: str) -> Story:
    lines = {int(number): line for number, line in entry["lines"].items()}
    story = story_of_sentences(story_id, {number: line["text"].strip() for number, line in lines.items()})
    story.cast_is_given = True
    story.split = _split(story_id, entry["partition"])
    story.columns = [Column("split", story.split), Column("title", entry.get("title", ""))]
    # The official training partition has free-text explanations only.
    tasks = [task for task in ("maslow", "reiss", "plutchik") if task in expected and story.split]
    for sentence in story.sentences:
        for name, character in lines[sentence.number]["characters"].items():
            if not character["app"]:
                continue
            labels = []
            for task in tasks:
                if task == "plutchik":
                    labels += _emotions(
                        character.get("emotion") or {}, expected[task], unselected_rating, where
                    )
                else:
                    labels += _motives(task, character.get("motiv") or {}, expected[task], where)
            story.states.append(GivenState(sentence.number, name, tasks, labels))
    return story


def _split(story_id: str, partition: str) -> str:
    """Lee et al. train on 80% of the official development partition and validate on the rest."""
    if partition == "dev":
        return "validation" if int(digest(story_id), 16) % 5 == 0 else "train"
    return "test" if partition == "test" else ""


def _motives(task: str, raters: Mapping[str, Any], known: list[str] | None, where: str) -> list[str]:
    votes = Counter(
        label
        for rater in raters.values()
        for label in checked_labels(task, rater.get(task, []), known, where)
    )
    return [label for label, count in votes.items() if count >= MOTIVE_VOTES]


def _emotions(raters: Mapping[str, Any], known: list[str] | None, unselected: int, where: str) -> list[str]:
    ratings = []
    for rater in raters.values():
        written = (rated.partition(":") for rated in rater.get("plutchik", []))
        ratings.append(
            {
                label: int(value)
                for name, _, value in written
                for label in checked_labels("plutchik", [name], known, where)
            }
        )
    return [
        label
        for label in dict.fromkeys(label for rating in ratings for label in rating)
        if sum(rating.get(label, unselected) for rating in ratings) >= EMOTION_RATING * len(ratings)
    ]
