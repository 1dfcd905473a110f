"""`report.html`, and on a shelf a page for each book. The pages hold the data, and their scripts draw it."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import expit

from storymind.core.files import locate, read_yaml
from storymind.core.labels import LABEL, qualified
from storymind.nn.stored import SHIPPED
from storymind.report.analysis import Analysis
from storymind.report.html import render, write_page
from storymind.report.overview import Overview
from storymind.report.publish import BOOKS
from storymind.states.manifest import Manifest

TASK_TITLES = {"plutchik": "Emotions", "maslow": "Needs", "reiss": "Motives"}
# Among other stories, one of more sentences than this gets a page of its own.
BOOK_SENTENCES = 500
# Past these, a page would be slow to open. The totals and the tables still cover every story.
MAX_SENTENCES, MAX_LISTED = 60_000, 12_000
MAX_OMITTED = 2000  # characters of each piece that was left out
CHOSEN = 128


class Report:
    """With no `folder`, books stay in the one page."""

    def __init__(self, model: Path, judge: Path, title: str, is_corpus: bool, folder: Path | None) -> None:
        manifest = Manifest.load(model)
        labels = manifest.architecture.labels
        self._columns = {name: column for column, name in enumerate(qualified(labels))}
        self._relations = manifest.architecture.relations.names
        self._overview = Overview(len(self._columns))
        self._title, self._is_corpus, self._folder = title, is_corpus, folder
        self._stories: list[dict[str, Any]] = []
        self._skipped: list[list[str]] = []
        self._counts: Counter[str] = Counter()
        self.out_of_time: list[str] = []
        order = sorted(labels, key=lambda task: task != "plutchik")
        self._tasks = [
            {
                "title": TASK_TITLES.get(task, task.capitalize()),
                "labels": [[label, self._columns[f"{task}:{label}"]] for label in labels[task]],
            }
            for task in order
        ]
        shipped = read_yaml(locate("resources/accuracy.yaml"), dict[str, str])
        self._accuracy = [
            shipped["states"] if model == SHIPPED / "states" else _own_accuracy(manifest),
            shipped["desires"]
            if judge == SHIPPED / "desires"
            else "Desires are judged by a model of your own.",
        ]

    def add(self, analysis: Analysis) -> None:
        story, graph = analysis.story, analysis.graph
        if graph.skipped:
            self._counts["skipped"] += 1
            if len(self._skipped) < MAX_LISTED:
                self._skipped.append([story.story_id, graph.skipped])
            return
        chosen = np.zeros((len(graph.nodes), len(self._columns)), dtype=bool)
        for row, state in zip(chosen, analysis.labelling.states, strict=True):
            row[[self._columns[label] for label in state.after]] = True
        self._overview.add(analysis, chosen)
        self._counts.update(
            stories=1,
            sentences=len(graph.sentences),
            characters=len(graph.characters),
            desires=sum(len(desire.holders) for desire in analysis.desires.found),
        )
        late = [] if analysis.labelling.optimal else [story.story_id]
        self.out_of_time += late
        if len(self._stories) >= MAX_LISTED:
            return
        if self._folder and self._is_corpus and len(graph.sentences) > BOOK_SENTENCES:
            whole = self._story(analysis, chosen)
            link = f"{BOOKS}/{len(self._stories) + 1:04d}.html"
            data = {"stories": [whole], "index": "../report.html"}
            write_page(
                self._folder / link, "report.html", **self._values(story.story_id, data), out_of_time=late
            )
            cast = sorted(whole["characters"], key=lambda character: -character["mentions"])[:30]
            self._stories.append(
                {key: whole[key] for key in ("id", "columns", "words")} | {"link": link, "characters": cast}
            )
        elif self._counts["shown sentences"] < MAX_SENTENCES:
            self._counts["shown sentences"] += len(graph.sentences)
            self._stories.append(self._story(analysis, chosen))

    def page(self, metrics: Mapping[str, pa.Table], run: Mapping[str, Any]) -> Iterator[str]:
        scores: dict[tuple[str, str, str], dict[str, Any]] = defaultdict(dict)
        for row in metrics["metrics"].to_pylist() if metrics else []:
            scores[row["split"], row["task"], row["label"]][row["inference"]] = row
        data = {
            "stories": self._stories,
            "groupings": self._overview.groupings() if self._is_corpus else None,
        }
        return render(
            "report.html",
            **self._values(self._title, data),
            counts=self._counts,
            listed=len(self._stories),
            skipped=self._skipped,
            out_of_time=self.out_of_time,
            scores=scores,
            desire_scores=metrics["desire_metrics"].to_pylist() if metrics else [],
            run=run,
        )

    def _values(self, title: str, data: dict[str, Any]) -> dict[str, Any]:
        shared = {"tasks": self._tasks, "width": len(self._columns), "relations": self._relations}
        return {"title": title, "accuracy": self._accuracy, "data": data | shared}

    def _story(self, analysis: Analysis, chosen: np.ndarray) -> dict[str, Any]:
        """Sentences and characters are known by their places, from 0. Long lists are flat, to stay small."""
        graph = analysis.graph
        places = {sentence.number: place for place, sentence in enumerate(graph.sentences)}
        starts = {sentence.number: sentence.start for sentence in graph.sentences}
        mentions = Counter(mention.character_id for mention in analysis.cast.mentions)
        percent = np.round(100 * expit(analysis.scores.logits)).reshape(chosen.shape)
        return {
            "id": analysis.story.story_id,
            "columns": [[column.name, column.value] for column in analysis.story.columns],
            "words": analysis.words,
            "headings": {chapter.number: chapter.title for chapter in analysis.story.chapters},
            "omitted": [
                [one.kind, one.text[:MAX_OMITTED]]
                for one in analysis.story.omissions
                if one.kind not in (LABEL, "markup")
            ],
            "speakers": _flat(
                (places[one.sentence_number], one.speaker_id - 1)
                for one in analysis.cast.quotations
                if one.confidence == 1
            ),
            "sentences": [[s.number, s.chapter, s.text] for s in graph.sentences],
            "characters": [
                {
                    "name": c.name,
                    "aliases": c.aliases,
                    "pronouns": c.pronouns,
                    "role": c.role,
                    "narrator": c.is_narrator,
                    "mentions": mentions[c.character_id],
                }
                for c in graph.characters
            ],
            "mentions": _flat(
                (
                    places[m.sentence_number],
                    m.start - starts[m.sentence_number],
                    m.end - m.start,
                    m.character_id - 1,
                )
                for m in analysis.cast.mentions
            ),
            "nodes": _flat((places[node.sentence_number], node.character_id - 1) for node in graph.nodes),
            "states": base64.b64encode((percent + CHOSEN * chosen).astype(np.uint8)).decode(),
            "edges": _flat(
                (e.source, e.target - e.source, self._relations.index(e.relation)) for e in graph.edges
            ),
            "desires": [
                {
                    "sentence": places[desire.sentence_number],
                    "holders": [holder - 1 for holder in desire.holders if holder],
                    "wanted": desire.wanted,
                    "hypothetical": desire.hypothetical,
                    "status": verdict.status,
                    "percent": round(100 * max(verdict.p_fulfilled, 1 - verdict.p_fulfilled)),
                    "evidence": None if verdict.status == "unknown" else places[verdict.evidence],
                }
                for desire, verdict in zip(analysis.desires.found, analysis.verdicts.verdicts, strict=True)
            ],
        }


def _flat(rows: Iterable[tuple[int, ...]]) -> list[int]:
    return [value for row in rows for value in row]


def _own_accuracy(manifest: Manifest) -> str:
    record = manifest.training.get("train")
    if not record or max(record["validation"]) < 0:
        return "States come from a model of your own, whose accuracy was not measured."
    return (
        f"States come from a model of your own, trained on {record.get('passages', 'your')} passages. "
        f"Its mean F1 was {max(record['validation']):.0f} on the held-out ones that it was chosen by, "
        "and may be lower on other text."
    )
