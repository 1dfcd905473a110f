"""The output tables: their columns, and the rows that each story gives them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import expit

from storymind.core.labels import column_name, of_task, qualified
from storymind.core.offsets import Offsets
from storymind.core.records import Chapter, Story
from storymind.report.analysis import Analysis
from storymind.report.carried import Carried, column_types
from storymind.states.manifest import Manifest

Rows = dict[str, list[dict[str, Any]]]

TEXT, WHOLE, FLAG, REAL = pa.string(), pa.int64(), pa.bool_(), pa.float64()
DIGITS = 4


class Tables:
    def __init__(self, model: Path, stories: Iterable[Story]) -> None:
        """`stories` give the carried columns."""
        self.labels = labels = Manifest.load(model).architecture.labels
        probabilities = {f"p_{column_name(label)}": REAL for label in qualified(labels)}
        size, who = _columns(WHOLE, "n_words n_sentences"), {"character_id": WHOLE, "character": TEXT}
        voice = who | _columns(WHOLE, "n_sentences n_words") | probabilities
        types = column_types(column for story in stories for column in story.columns)
        self._in_stories = Carried(dict.fromkeys(types, TEXT), size)
        self._in_narrators = Carried(types, voice)
        self._own = {
            "stories": size,
            "sentences": _columns(WHOLE, "sentence_number chapter start end") | {"sentence": TEXT},
            "characters": who
            | {"aliases": TEXT, "is_narrator": FLAG, "pronouns": TEXT}
            | _columns(WHOLE, "mentions n_sentences n_desires")
            | probabilities
            | {"role": TEXT},
            "mentions": _columns(WHOLE, "character_id sentence_number start end"),
            "states": {"sentence_number": WHOLE, "sentence": TEXT, **who, "appears": FLAG}
            | dict.fromkeys(map(column_name, labels), TEXT)
            | probabilities
            | {"changed_by_inference": TEXT, "speaks": FLAG, "cues": TEXT},
            "desires": {"desire_id": WHOLE, "sentence_number": WHOLE, **who, "desire": TEXT, "pattern": TEXT}
            | _columns(FLAG, "negated hypothetical in_dialogue")
            | {"status": TEXT, "p_fulfilled": REAL, "evidence": TEXT}
            | {"evidence_start": WHOLE, "evidence_end": WHOLE, "p_unknown": REAL},
            "narrators": voice,
            "chapters": {"chapter": WHOLE, "title": TEXT, "start": WHOLE, "end": WHOLE},
            "quotations": _columns(WHOLE, "quotation_id sentence_number start end")
            | who
            | {"addressee_id": WHOLE, "addressee": TEXT, "confidence": REAL, "quotation": TEXT},
            "left_out": {"start": WHOLE, "end": WHOLE, "kind": TEXT, "text": TEXT},
            "skipped": {"reason": TEXT},
        }
        carried = {"stories": self._in_stories.fields, "narrators": self._in_narrators.fields}
        self.schemas = {
            name: pa.schema({"story_id": TEXT} | own | carried.get(name, {}))
            for name, own in self._own.items()
        }

    def rows(self, analysis: Analysis) -> Rows:
        story, skipped = analysis.story, analysis.graph.skipped
        rows: Rows = {name: [] for name in self.schemas}
        omitted = (("left_out", one.start, one.end, one.kind, one.text) for one in story.omissions)
        for name, *values in (*omitted, *([("skipped", skipped)] if skipped else self._values(analysis))):
            rows[name].append({"story_id": story.story_id, **dict(zip(self._own[name], values, strict=True))})
        rows["narrators"] = rows["narrators"] or [{"story_id": story.story_id}] * story.is_row
        for name, carried in (("stories", self._in_stories), ("narrators", self._in_narrators)):
            rows[name] = [row | carried.cells(story.columns) for row in rows[name]]
        return rows

    def _values(self, analysis: Analysis) -> Iterator[tuple[Any, ...]]:
        """Each row's table, and its values in the order of the columns."""
        cast, probabilities = analysis.cast, expit(analysis.scores.logits.astype(float))
        sentences = {sentence.number: sentence for sentence in cast.sentences}
        names = {0: ""} | {character.character_id: character.name for character in cast.characters}
        story, span = analysis.story, Offsets(analysis.story.shifts).span
        yield "stories", analysis.words, len(sentences)
        for one in story.chapters or [Chapter(1, "", cast.sentences[0].start, cast.sentences[-1].end)]:
            yield "chapters", one.number, one.title, *span(one.start, one.end)
        for number, said in enumerate(cast.quotations, 1):
            voices = (
                value for one in (said.speaker_id, said.addressee_id) for value in (one or None, names[one])
            )
            words = story.text[said.start : said.end]
            yield (
                "quotations",
                number,
                said.sentence_number,
                *span(said.start, said.end),
                *voices,
                said.confidence,
                words,
            )
        yield from (("sentences", s.number, s.chapter, *span(s.start, s.end), s.text) for s in cast.sentences)
        yield from (
            ("mentions", m.character_id, m.sentence_number, *span(m.start, m.end)) for m in cast.mentions
        )
        yield from _people(analysis, probabilities)
        for node, state, values in zip(cast.nodes, analysis.labelling.states, probabilities, strict=True):
            changes = [f"added {label}" for label in state.after if label not in state.before]
            changes += [f"removed {label}" for label in state.before if label not in state.after]
            labels = ["|".join(of_task(state.after, task)) for task in self.labels]
            place = node.sentence_number, sentences[node.sentence_number].text
            cues = analysis.cues(sentences[node.sentence_number], state)
            who = node.character_id, names[node.character_id], node.appears
            yield (
                "states",
                *place,
                *who,
                *labels,
                *values.round(DIGITS).tolist(),
                "|".join(changes),
                node.speaks,
                "|".join(f"{cue.emotion}:{story.text[cue.start : cue.end]}" for cue in cues),
            )
        judged = zip(analysis.desires.found, analysis.verdicts.verdicts, strict=True)
        held = ((desire, verdict, holder) for desire, verdict in judged for holder in desire.holders)
        for number, (desire, verdict, holder) in enumerate(held, 1):
            shown = sentences[verdict.evidence]
            evidence = (
                ("", None, None)
                if verdict.status == "unknown"
                else (shown.text, *span(shown.start, shown.end))
            )
            wish = (
                number,
                desire.sentence_number,
                holder or None,
                names[holder],
                desire.wanted,
                desire.pattern,
            )
            marks = desire.negated, desire.hypothetical, desire.in_dialogue
            # Rounded down, so that it stays on the same side of one half as `status`.
            chance = math.floor(verdict.p_fulfilled * 10**DIGITS) / 10**DIGITS
            yield (
                "desires",
                *wish,
                *marks,
                verdict.status,
                chance,
                *evidence,
                round(verdict.p_unknown, DIGITS),
            )


def _people(analysis: Analysis, probabilities: np.ndarray) -> Iterator[tuple[Any, ...]]:
    cast, places = analysis.cast, defaultdict(list)
    mentions = Counter(mention.character_id for mention in cast.mentions)
    desires = Counter(holder for desire in analysis.desires.found for holder in desire.holders)
    for place, node in enumerate(cast.nodes):
        places[node.character_id].append(place)
    for one in cast.characters:
        own, who = places[one.character_id], (one.character_id, one.name)
        means = probabilities[own].mean(0).round(DIGITS).tolist() if own else [None] * probabilities.shape[1]
        counts = mentions[one.character_id], len(own), desires[one.character_id]
        yield (
            "characters",
            *who,
            "|".join(one.aliases),
            one.is_narrator,
            one.pronouns,
            *counts,
            *means,
            one.role,
        )
        if one.is_narrator:
            words = sum(analysis.lengths[cast.nodes[place].sentence_number] for place in own)
            yield "narrators", *who, len(own), words, *means


def _columns(kind: pa.DataType, names: str) -> dict[str, pa.DataType]:
    return dict.fromkeys(names.split(), kind)
