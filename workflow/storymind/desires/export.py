"""The desires that were found, as a table in DesireDB's form, ready to be labelled."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from storymind.desires.passage import one_line, passages_of
from storymind.ingest.desiredb import LABEL, POST, PRIOR, SENTENCE
from storymind.records import Desires, Graph, Story

COLUMNS = (SENTENCE, PRIOR, POST, LABEL, "Desire-Verbal-Pattern", "Source-Story", "Source-Sentence")
EXPORT = pa.schema(dict.fromkeys(COLUMNS, pa.string()))


def export_rows(
    stories: Iterable[Story], graphs: Iterable[Graph], desires: Iterable[Desires], first_person_past: bool
) -> Iterator[dict[str, str]]:
    for story, graph, found in zip(stories, graphs, desires, strict=True):
        for passage in passages_of(story, graph, found):
            desire, sentence = passage.desire, passage.sentence
            if first_person_past and not (desire.first_person and desire.past):
                continue
            pattern = story.text[desire.start : desire.end]
            lead, rest = story.text[sentence.start : desire.start], story.text[desire.end : sentence.end]
            marked = f"{lead}[{pattern}]{rest}" if pattern else sentence.text
            values = (
                " ".join(marked.split()),
                one_line(passage.before),
                one_line(passage.after),
                "",
                " ".join(pattern.split()),
                story.story_id,
                str(sentence.number),
            )
            yield dict(zip(COLUMNS, values, strict=True))
