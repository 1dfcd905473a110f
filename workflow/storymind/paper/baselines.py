"""The systems that need no encoder: random labels, the commonest ones, and TF-IDF (Rashkin et al., 2018)."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from torch import Tensor, nn

from storymind.config import Schedule
from storymind.core.labels import ExpectedLabels, LabelSets, qualified, task_columns
from storymind.core.records import Graph, Labelling, State, Story
from storymind.nn.training import fit
from storymind.states.evaluate import evaluate
from storymind.states.examples import Example, Splits, by_split, label_sets_of, labelled_examples
from storymind.states.infer.run import threshold_logits
from storymind.states.objective import chosen_thresholds, stacked, state_loss, validation_score

VOCABULARY, HIDDEN, DROPOUT = 5000, 128, 0.5


def score_baseline(
    stories: Iterable[Story],
    graphs: Iterable[Graph],
    expected: ExpectedLabels,
    schedule: Schedule,
    threshold: str | float,
    part: str,
    checkpoint: Path,
) -> pa.Table:
    graphs, labels = list(graphs), label_sets_of(stories, expected)
    names, examples = np.array(qualified(labels)), list(labelled_examples(stories, graphs, labels))
    shape = sum(len(graph.nodes) for graph in graphs), len(names)
    if part == "random":
        chosen = np.random.default_rng(schedule.seed).random(shape) < 0.5
    elif part == "frequent":
        chosen = np.broadcast_to(most_frequent([e for e in examples if e.split == "train"], labels), shape)
    else:
        logits, tuned = _tfidf(graphs, examples, labels, schedule, checkpoint)
        chosen = logits > threshold_logits(tuned, labels, threshold)
    states = (State(said := names[row].tolist(), said) for row in chosen)
    labellings = (Labelling("", states=list(itertools.islice(states, len(graph.nodes)))) for graph in graphs)
    return evaluate(stories, graphs, labellings, labels, Splits(stories))


def most_frequent(examples: list[Example], labels: LabelSets) -> np.ndarray:
    """Of each task, as many of the commonest labels as give the best F1 when every node gets them."""
    gold, coded = stacked(examples)
    chosen = np.zeros(gold.shape[1], dtype=bool)
    for columns in task_columns(labels).values():
        counts, nodes = gold[:, columns].sum(0), coded[:, columns].sum(0)
        order = np.argsort(-counts, kind="stable")
        f1 = counts[order].cumsum() / np.maximum(nodes[order].cumsum() + counts.sum(), 1)
        chosen[columns.start + order[: f1.argmax() + 1]] = True
    return chosen


def _texts(graphs: list[Graph]) -> Iterator[tuple[str, str]]:
    """Each node's sentence, and the sentences that its character appears in."""
    for graph in graphs:
        texts = {sentence.number: sentence.text for sentence in graph.sentences}
        contexts: dict[int, str] = defaultdict(str)
        for node in graph.nodes:
            contexts[node.character_id] += f" {texts[node.sentence_number]}"
        yield from ((texts[node.sentence_number], contexts[node.character_id]) for node in graph.nodes)


def _tfidf(
    graphs: list[Graph], examples: list[Example], labels: LabelSets, schedule: Schedule, checkpoint: Path
) -> tuple[np.ndarray, dict[str, float]]:
    words = TfidfVectorizer(max_features=VOCABULARY, dtype=np.float32)
    words.fit(sentence.text for e in examples if e.split == "train" for sentence in e.graph.sentences)

    def features(some: list[Graph]) -> sparse.csr_matrix:
        return sparse.hstack([words.transform(texts) for texts in zip(*_texts(some), strict=True)], "csr")

    torch.manual_seed(schedule.seed)
    first = nn.EmbeddingBag(2 * len(words.vocabulary_), HIDDEN, mode="sum", include_last_offset=True)
    nn.init.normal_(first.weight, std=0.05)
    rest = nn.Sequential(nn.ReLU(), nn.Dropout(DROPOUT), nn.Linear(HIDDEN, len(qualified(labels))))

    def logits(matrices: list[sparse.csr_matrix]) -> Tensor:
        rows = sparse.vstack(matrices, "csr")
        return rest(first(*map(torch.from_numpy, (rows.indices, rows.indptr, rows.data))))

    training, validation = by_split((example, features([example.graph])) for example in examples)
    held_out, held_out_features = map(list, zip(*validation, strict=True))
    fit(
        nn.ModuleList([first, rest]),
        training,
        lambda _: 1,
        lambda batch: state_loss(logits([rows for _, rows in batch]), [example for example, _ in batch]),
        lambda: validation_score(logits(held_out_features), held_out, labels),
        schedule,
        checkpoint,
        "tfidf",
    )
    with torch.no_grad():
        tuned = chosen_thresholds(logits(held_out_features).numpy(), held_out, labels, {})
        return logits([features(graphs)]).numpy(), tuned
