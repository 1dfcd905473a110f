"""The systems that need no encoder: random labels, the commonest ones, and TF-IDF (Rashkin et al., 2018)."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from torch import Tensor, nn

from storymind.config import Config
from storymind.infer.stage import threshold_logits
from storymind.labels import LabelSets, qualified, task_columns
from storymind.records import Graph, Labelling, State
from storymind.train.examples import Example, by_split
from storymind.train.loop import fit
from storymind.train.objective import chosen_thresholds, stacked, state_loss, validation_score

VOCABULARY, HIDDEN, DROPOUT = 5000, 128, 0.5


def baseline_labellings(
    kind: str,
    graphs: list[Graph],
    examples: list[Example],
    labels: LabelSets,
    config: Config,
    checkpoint: Path,
) -> Iterator[Labelling]:
    names = np.array(qualified(labels))
    shape = sum(len(graph.nodes) for graph in graphs), len(names)
    if kind == "random":
        chosen = np.random.default_rng(config.train.seed).random(shape) < 0.5
    elif kind == "frequent":
        chosen = np.broadcast_to(most_frequent([e for e in examples if e.split == "train"], labels), shape)
    else:
        chosen = _tfidf(graphs, examples, labels, config, checkpoint)
    rows = (names[row].tolist() for row in chosen)
    for graph in graphs:
        yield Labelling(
            graph.story_id, states=[State(said, said) for _, said in zip(graph.nodes, rows, strict=False)]
        )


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
    graphs: list[Graph], examples: list[Example], labels: LabelSets, config: Config, checkpoint: Path
) -> np.ndarray:
    words = TfidfVectorizer(max_features=VOCABULARY, dtype=np.float32)
    words.fit(sentence.text for e in examples if e.split == "train" for sentence in e.graph.sentences)

    def features(some: list[Graph]) -> sparse.csr_matrix:
        return sparse.hstack([words.transform(texts) for texts in zip(*_texts(some), strict=True)], "csr")

    torch.manual_seed(config.train.seed)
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
        config.train,
        checkpoint,
        "tfidf",
    )
    with torch.no_grad():
        tuned = chosen_thresholds(logits(held_out_features).numpy(), held_out, labels, {})
        return logits([features(graphs)]).numpy() > threshold_logits(tuned, labels, config.infer)
