"""The output tables: their columns, and the rows that each story gives them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import expit

from storymind.labels import LabelSets, column_name, of_task, qualified
from storymind.records import Character, Column
from storymind.report.analysis import Analysis
from storymind.report.carried import Carried, column_types

Rows = dict[str, list[dict[str, Any]]]

TEXT, WHOLE, FLAG, REAL = pa.string(), pa.int64(), pa.bool_(), pa.float64()
DIGITS = 4


class Tables:
    def __init__(self, labels: LabelSets, columns: Iterable[Column]) -> None:
        """`columns` are all the cells that the stories carry."""
        self.labels = labels
        self.probabilities = [f"p_{column_name(label)}" for label in qualified(labels)]
        probabilities = dict.fromkeys(self.probabilities, REAL)
        size = {"n_words": WHOLE, "n_sentences": WHOLE}
        voice = {
            "character_id": WHOLE,
            "character": TEXT,
            "n_sentences": WHOLE,
            "n_words": WHOLE,
        } | probabilities
        types = column_types(columns)
        self._in_stories = Carried(dict.fromkeys(types, TEXT), size)
        self._in_narrators = Carried(types, voice)
        fields = {
            "stories": size | self._in_stories.fields,
            "sentences": {
                "sentence_number": WHOLE,
                "chapter": WHOLE,
                "start": WHOLE,
                "end": WHOLE,
                "sentence": TEXT,
            },
            "characters": {"character_id": WHOLE, "character": TEXT, "aliases": TEXT, "is_narrator": FLAG}
            | {"pronouns": TEXT, "mentions": WHOLE, "n_sentences": WHOLE, "n_desires": WHOLE}
            | probabilities,
            "mentions": dict.fromkeys(("character_id", "sentence_number", "start", "end"), WHOLE),
            "states": {
                "sentence_number": WHOLE,
                "sentence": TEXT,
                "character_id": WHOLE,
                "character": TEXT,
                "appears": FLAG,
            }
            | dict.fromkeys(map(column_name, labels), TEXT)
            | probabilities
            | {"changed_by_inference": TEXT},
            "desires": {
                "desire_id": WHOLE,
                "sentence_number": WHOLE,
                "character_id": WHOLE,
                "character": TEXT,
                "desire": TEXT,
                "pattern": TEXT,
            }
            | {
                "negated": FLAG,
                "hypothetical": FLAG,
                "in_dialogue": FLAG,
                "status": TEXT,
                "p_fulfilled": REAL,
            }
            | {"evidence": TEXT, "evidence_start": WHOLE, "evidence_end": WHOLE, "p_unknown": REAL},
            "narrators": voice | self._in_narrators.fields,
            "skipped": {"reason": TEXT},
        }
        self.schemas = {name: pa.schema({"story_id": TEXT} | own) for name, own in fields.items()}

    def rows(self, analysis: Analysis) -> Rows:
        story, graph = analysis.story, analysis.graph
        rows: Rows = {"skipped": [{"reason": graph.skipped}]} if graph.skipped else self._analysed(analysis)
        voices = rows.get("narrators") or [{}] * story.is_row
        rows["narrators"] = [voice | self._in_narrators.cells(story.columns) for voice in voices]
        return {
            name: [{"story_id": story.story_id} | row for row in rows.get(name, [])] for name in self.schemas
        }

    def _analysed(self, analysis: Analysis) -> Rows:
        story, graph = analysis.story, analysis.graph
        probabilities = expit(analysis.scores.logits.astype(float))
        size = {"n_words": analysis.words, "n_sentences": len(graph.sentences)}
        return {
            "stories": [size | self._in_stories.cells(story.columns)],
            "sentences": [
                {
                    "sentence_number": s.number,
                    "chapter": s.chapter,
                    "start": s.start,
                    "end": s.end,
                    "sentence": s.text,
                }
                for s in graph.sentences
            ],
            "characters": self._characters(analysis, probabilities),
            "mentions": [
                {
                    "character_id": m.character_id,
                    "sentence_number": m.sentence_number,
                    "start": m.start,
                    "end": m.end,
                }
                for m in graph.mentions
            ],
            "states": self._states(analysis, probabilities),
            "desires": self._desires(analysis),
            "narrators": [
                self._voice(analysis, one, probabilities) for one in graph.characters if one.is_narrator
            ],
        }

    def _voice(self, analysis: Analysis, character: Character, probabilities: np.ndarray) -> dict[str, Any]:
        nodes = analysis.graph.nodes
        own = [place for place, node in enumerate(nodes) if node.character_id == character.character_id]
        return {
            "character_id": character.character_id,
            "character": character.name,
            "n_sentences": len(own),
            "n_words": sum(analysis.lengths[nodes[place].sentence_number] for place in own),
        } | self._named(probabilities[own].mean(0))

    def _characters(self, analysis: Analysis, probabilities: np.ndarray) -> list[dict[str, Any]]:
        graph = analysis.graph
        mentions = Counter(mention.character_id for mention in graph.mentions)
        desires = Counter(holder for desire in analysis.desires.found for holder in desire.holders)
        nodes = defaultdict(list)
        for place, node in enumerate(graph.nodes):
            nodes[node.character_id].append(place)
        return [
            {
                "character_id": character.character_id,
                "character": character.name,
                "aliases": "|".join(character.aliases),
                "is_narrator": character.is_narrator,
                "pronouns": character.pronouns,
                "mentions": mentions[character.character_id],
                "n_sentences": len(nodes[character.character_id]),
                "n_desires": desires[character.character_id],
            }
            | self._named(probabilities[nodes[character.character_id]].mean(0))
            for character in graph.characters
        ]

    def _states(self, analysis: Analysis, probabilities: np.ndarray) -> list[dict[str, Any]]:
        graph = analysis.graph
        texts = {sentence.number: sentence.text for sentence in graph.sentences}
        rows = []
        for node, state, values in zip(graph.nodes, analysis.labelling.states, probabilities, strict=True):
            changes = [f"added {label}" for label in state.after if label not in state.before]
            changes += [f"removed {label}" for label in state.before if label not in state.after]
            rows.append(
                {
                    "sentence_number": node.sentence_number,
                    "sentence": texts[node.sentence_number],
                    "character_id": node.character_id,
                    "character": graph.characters[node.character_id - 1].name,
                    "appears": node.appears,
                    "changed_by_inference": "|".join(changes),
                }
                | {column_name(task): "|".join(of_task(state.after, task)) for task in self.labels}
                | self._named(values)
            )
        return rows

    @staticmethod
    def _desires(analysis: Analysis) -> list[dict[str, Any]]:
        graph = analysis.graph
        sentences = {sentence.number: sentence for sentence in graph.sentences}
        rows = []
        judged = zip(analysis.desires.found, analysis.verdicts.verdicts, strict=True)
        held = ((desire, verdict, holder) for desire, verdict in judged for holder in desire.holders)
        for number, (desire, verdict, holder) in enumerate(held, 1):
            evidence = None if verdict.status == "unknown" else sentences[verdict.evidence]
            rows.append(
                {
                    "desire_id": number,
                    "sentence_number": desire.sentence_number,
                    "character_id": holder or None,
                    "character": graph.characters[holder - 1].name if holder else "",
                    "desire": desire.wanted,
                    "pattern": desire.pattern,
                    "negated": desire.negated,
                    "hypothetical": desire.hypothetical,
                    "in_dialogue": desire.in_dialogue,
                    "status": verdict.status,
                    # Rounded down, so that it stays on the same side of one half as `status`.
                    "p_fulfilled": math.floor(verdict.p_fulfilled * 10**DIGITS) / 10**DIGITS,
                    "evidence": evidence.text if evidence else "",
                    "evidence_start": evidence and evidence.start,
                    "evidence_end": evidence and evidence.end,
                    "p_unknown": round(verdict.p_unknown, DIGITS),
                }
            )
        return rows

    def _named(self, values: np.ndarray) -> dict[str, float]:
        return dict(zip(self.probabilities, values.round(DIGITS).tolist(), strict=True))
