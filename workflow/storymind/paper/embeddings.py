"""Do a node's neighbours share its label, or only its verb? (Lee et al., 2021, section 4.4.)"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE
from sklearn.metrics.cluster import contingency_matrix
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier

from storymind.annotate.syntax import SUBJECT
from storymind.core.errors import StorymindError
from storymind.core.labels import of_task
from storymind.core.records import Annotation, Cast, Graph, Story, Token
from storymind.nn.runtime import Runtime
from storymind.states.encoder_input import Script
from storymind.states.examples import Splits, passages
from storymind.states.manifest import EncoderWeights, Manifest
from storymind.states.network import load_network
from storymind.states.story_encoder import StoryEncoder

VERBS, CLUSTERS, NEIGHBOURS, FOLDS = 6, 5, 5, 10
MAX_EVENTS = 2000
# These say nothing of what happens.
EMPTY_VERBS = {"be", "have", "do"}


@dataclass(frozen=True)
class Event:
    """A node whose character is the subject of `verb`, and has just one label of the task."""

    passage: Graph
    node: int
    verb: Token
    label: str


def analyse_embeddings(*records: Any, model: Path, runtime: Runtime) -> pa.Table:
    """`records` are the stories, their annotations, casts and graphs."""
    task = next(iter(Manifest.load(model).architecture.labels))
    events = find_events(zip(*records, strict=True), task, Splits(records[0]))
    return analyse(events, embed_events(events, model, runtime))


def find_events(
    stories: Iterable[tuple[Story, Annotation, Cast, Graph]], task: str, splits: Splits
) -> list[Event]:
    """Those with the commonest verbs, outside the training split."""
    events = []
    for story, annotation, cast, graph in stories:
        tokens = {token.start: token for token in annotation.tokens}
        gold = {(s.sentence_number, s.character): of_task(s.labels, task) for s in story.states}
        verbs: dict[tuple[int, int], Token] = {}
        for mention in cast.mentions:
            subject = tokens[mention.head]
            if subject.relation in SUBJECT and (verb := annotation.tokens[subject.head]).pos.startswith("VB"):
                verbs.setdefault((mention.sentence_number, mention.character_id), verb)
        for _, passage in passages(graph):
            for place, node in enumerate(passage.nodes):
                labels = gold.get((node.sentence_number, graph.characters[node.character_id - 1].name), [])
                done = verbs.get((node.sentence_number, node.character_id))
                if done and len(labels) == 1 and splits.of(story.story_id, node.sentence_number) != "train":
                    events.append(Event(passage, place, done, labels[0]))
    counts = Counter(event.verb.lemma for event in events if event.verb.lemma not in EMPTY_VERBS)
    commonest = dict(counts.most_common(VERBS))
    events = [event for event in events if event.verb.lemma in commonest][:MAX_EVENTS]
    if len(events) < FOLDS:
        raise StorymindError(
            f"experiments.embeddings needs {FOLDS} held-out nodes with a common verb and one {task} label, "
            f"but the input has {len(events)}"
        )
    return events


@torch.inference_mode()
def embed_events(events: list[Event], model: Path, runtime: Runtime) -> dict[str, np.ndarray]:
    """The node after the graph, and the verb's own tokens as read in the story and in the sentence."""
    weights, network = EncoderWeights.of(model), load_network(model)
    encoder = weights.load(runtime)
    plain = encoder if isinstance(encoder, StoryEncoder) else StoryEncoder(weights, runtime)
    vectors = defaultdict(list)
    for event in events:
        passage, verb = event.passage, event.verb
        nodes = encoder([passage]).cpu()
        vectors["node in its graph"].append(network.contextualise(nodes, [passage])[event.node])
        own = [sentence for sentence in passage.sentences if sentence.number == verb.sentence_number]
        for name, sentences in (("verb in its story", passage.sentences), ("verb in its sentence", own)):
            before = " ".join(s.text[: verb.start - s.start] for s in sentences if s.start < verb.start)
            after = " ".join(s.text[max(verb.end - s.start, 0) :] for s in sentences if s.end > verb.end)
            script = Script([before.strip(), verb.word, after.strip()], [])
            vectors[name].append(plain.pool([plain.read(script)])[1].cpu())
    return {name: torch.stack(rows).numpy() for name, rows in vectors.items()}


def purity(clusters: np.ndarray, classes: np.ndarray) -> float:
    """Equation 6."""
    return float(contingency_matrix(classes, clusters).max(0).sum() / len(classes))


def _measures(vectors: np.ndarray, classes: dict[str, np.ndarray]) -> Iterator[tuple[str, float]]:
    for seen, held in KFold(FOLDS, shuffle=True, random_state=0).split(vectors):
        clusters = KMeans(CLUSTERS, random_state=0).fit_predict(vectors[seen])
        for name, values in classes.items():
            yield f"{name}_purity", purity(clusters, values[seen])
            neighbours = KNeighborsClassifier(NEIGHBOURS).fit(vectors[seen], values[seen])
            yield f"{name}_neighbours", neighbours.score(vectors[held], values[held])


def analyse(events: list[Event], spaces: dict[str, np.ndarray]) -> pa.Table:
    """A row for each kind of embedding: its scores in percent, and its events' places by t-SNE."""
    classes = {"label": np.array([e.label for e in events]), "verb": np.array([e.verb.lemma for e in events])}
    rows = []
    for name, vectors in spaces.items():
        measures = defaultdict(list)
        for measure, value in _measures(vectors, classes):
            measures[measure].append(value)
        x, y = TSNE(perplexity=min(30, len(events) / 3), random_state=0).fit_transform(vectors).T.tolist()
        rows.append(
            {"embedding": name, "nodes": len(events)}
            | {measure: round(100 * float(np.mean(values)), 1) for measure, values in measures.items()}
            | {"points": {"x": x, "y": y} | {kind: values.tolist() for kind, values in classes.items()}}
        )
    return pa.Table.from_pylist(rows)
