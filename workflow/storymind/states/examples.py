"""Labelled stories as passages to train on, and the split that each passage belongs to."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.special import expit

from storymind.core.errors import StorymindError
from storymind.core.files import digest
from storymind.core.labels import WHOLE_STORY, ExpectedLabels, LabelSets, qualified
from storymind.core.records import Cue, Edge, Embedding, GivenState, Graph, Scores, Story

T = TypeVar("T")

PASSAGE_SENTENCES = 10
MAX_NODES = 60  # in one example, as in Lee et al.
VALIDATION_SHARE = 5  # one in five
HELD_OUT_EVERY = 50


def split_of(number: int) -> str:
    """Of unlabelled stories."""
    return "train" if number % HELD_OUT_EVERY else "validation"


def passage_of(sentence_number: int) -> int:
    return (sentence_number - 1) // PASSAGE_SENTENCES


class Splits:
    """The input's own splits. Where it names no validation stories, a fifth of the rest are held out."""

    def __init__(self, stories: Iterable[Story]) -> None:
        self._splits = {
            (story.story_id, passage_of(state.sentence_number)): story.split or "train"
            for story in stories
            for state in story.coded
        }
        training = [key for key, split in self._splits.items() if split == "train"]
        needed = 1 if "validation" in self._splits.values() else 2
        if len(training) < needed:
            raise StorymindError(
                "too few labelled stories to train on; it takes at least two outside the test split"
            )
        if needed == 2:
            # Whole stories if there are enough, as passages of one story resemble each other.
            by_story = len({story_id for story_id, _ in training}) >= VALIDATION_SHARE or any(
                passage == passage_of(WHOLE_STORY) for _, passage in training
            )
            unit = {key: key[0] if by_story else key for key in training}
            units = sorted(set(unit.values()), key=digest)
            held_out = set(units[: max(len(units) // VALIDATION_SHARE, 1)])
            self._splits |= {key: "validation" for key in training if unit[key] in held_out}

    def of(self, story_id: str, sentence_number: int) -> str | None:
        whole = self._splits.get((story_id, passage_of(WHOLE_STORY)))
        return self._splits.get((story_id, passage_of(sentence_number)), whole)


@dataclass(frozen=True)
class Example:
    """A passage. `rows` are its nodes' places in the story; `gold` and `coded` are `[nodes, labels]`."""

    graph: Graph
    split: str
    rows: list[int]
    gold: np.ndarray
    coded: np.ndarray
    cues: list[Cue] | None = None


Embedded = tuple[Example, np.ndarray]


def by_split(pairs: Iterable[tuple[Example, T]]) -> tuple[list[tuple[Example, T]], list[tuple[Example, T]]]:
    """Those for training, and those for validation."""
    splits = defaultdict(list)
    for pair in pairs:
        splits[pair[0].split].append(pair)
    if not splits["train"] or not splits["validation"]:
        raise StorymindError("after skipping, no stories are left for training or for validation")
    return splits["train"], splits["validation"]


def coded_rows(story: Story, graph: Graph) -> Iterator[tuple[GivenState, list[int]]]:
    """Each coded state, with the nodes that it is about."""
    rows = defaultdict(list)
    has_narrator = any(character.is_narrator for character in graph.characters)
    for row, node in enumerate(graph.nodes):
        character = graph.characters[node.character_id - 1]
        rows[node.sentence_number, character.name].append(row)
        rows[WHOLE_STORY, character.name].append(row)
        if character.is_narrator or not has_narrator:
            rows[WHOLE_STORY, ""].append(row)
    return ((state, rows[state.sentence_number, state.character]) for state in story.coded)


def gold_labels(story: Story, graph: Graph, labels: LabelSets) -> tuple[np.ndarray, np.ndarray]:
    """For each node and label: whether it holds, and whether anybody judged that."""
    names = qualified(labels)
    tasks = [task for task, of_task in labels.items() for _ in of_task]
    gold, coded = np.zeros((2, len(graph.nodes), len(names)), dtype=bool)
    for state, rows in coded_rows(story, graph):
        # A sentence's own codes come first, and say more than the whole story's.
        judged = np.array([task in state.coded for task in tasks]) & ~coded[rows]
        gold[rows] |= judged & [name in state.labels for name in names]
        coded[rows] |= judged
    return gold, coded


def labelled_examples(
    stories: Iterable[Story], graphs: Iterable[Graph], labels: LabelSets
) -> Iterator[Example]:
    splits = Splits(stories)
    for story, graph in zip(stories, graphs, strict=True):
        yield from examples_of(story, graph, labels, splits)


def embedded_examples(
    stories: Iterable[Story], graphs: Iterable[Graph], embeddings: Iterable[Embedding], labels: LabelSets
) -> Iterator[Embedded]:
    splits = Splits(stories)
    for story, graph, embedding in zip(stories, graphs, embeddings, strict=True):
        for example in examples_of(story, graph, labels, splits):
            yield example, embedding.vectors[example.rows]


def examples_of(story: Story, graph: Graph, labels: LabelSets, splits: Splits) -> Iterator[Example]:
    """The story's training and validation passages. Test passages never leave this function."""
    gold, coded = gold_labels(story, graph, labels)
    for rows, passage in passages(graph):
        split = splits.of(story.story_id, passage.nodes[0].sentence_number)
        if split in ("train", "validation") and coded[rows].any():
            yield Example(
                passage, split, rows, gold[rows], coded[rows], story.cues if story.cues_are_given else None
            )


def taught_examples(graphs: list[Graph], scores: Iterable[Scores]) -> Iterator[Example]:
    """`scores` are each teacher's of all `graphs`, in turn. The targets are their mean probabilities."""
    by_teacher = [expit(scored.logits) for scored in scores]
    usable = (place for place, graph in enumerate(graphs) if graph.nodes)
    for number, place in enumerate(usable):
        probabilities = np.mean(by_teacher[place :: len(graphs)], axis=0)
        for rows, passage in passages(graphs[place]):
            targets = probabilities[rows]
            yield Example(passage, split_of(number), rows, targets, np.ones(targets.shape, dtype=bool))


def length_of(graph: Graph) -> int:
    return sum(len(sentence.text) for sentence in graph.sentences)


def passages(graph: Graph) -> Iterator[tuple[list[int], Graph]]:
    """The graph in pieces that fit a batch, each with the places of its nodes in the whole."""
    sentences, rows, edges = defaultdict(list), defaultdict(list), defaultdict(list)
    for sentence in graph.sentences:
        sentences[passage_of(sentence.number)].append(sentence)
    for row, node in enumerate(graph.nodes):
        rows[passage_of(node.sentence_number)].append(row)
    for edge in graph.edges:
        edges[edge.target].append(edge)
    for passage, own in rows.items():
        for part in (own[start : start + MAX_NODES] for start in range(0, len(own), MAX_NODES)):
            inside = [
                Edge(edge.source - part[0], edge.target - part[0], edge.relation)
                for row in part
                for edge in edges[row]
                if edge.source >= part[0]
            ]
            nodes = graph.nodes[part[0] : part[-1] + 1]
            yield part, dataclasses.replace(graph, sentences=sentences[passage], nodes=nodes, edges=inside)


def label_sets_of(stories: Iterable[Story], expected: ExpectedLabels) -> LabelSets:
    """The expected label sets, with the open ones filled from the stories outside the test split."""
    found = {
        label for story in stories if story.split != "test" for state in story.coded for label in state.labels
    }
    sets = {
        task: known
        or sorted(label.removeprefix(f"{task}:") for label in found if label.startswith(f"{task}:"))
        for task, known in expected.items()
    }
    if empty := [task for task, labels in sets.items() if not labels]:
        raise StorymindError(f"the input has no labels in a column '{empty[0]}'")
    return sets
