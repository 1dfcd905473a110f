"""Stories whose sentences, and perhaps characters and labels, come with the input."""

import re
from collections.abc import Collection, Iterable, Mapping

from storymind.core.errors import StorymindError, suggest
from storymind.core.labels import ExpectedLabels, normal
from storymind.core.records import GivenSentence, Story
from storymind.ingest.table import Row

NO_LABEL = {"", "none", "na", "n/a", "-"}
SPELLINGS = {"indep": "independence", "tranquility": "safety", "honour": "honor"}


def story_of_sentences(story_id: str, sentences: Mapping[int, str], openings: Collection[int] = ()) -> Story:
    """The story's text is its sentences, joined by single spaces. `openings` begin paragraphs."""
    spans, parts, end = [], list[str](), 0
    for number, text in sorted(sentences.items()):
        if text:
            parts.append(("\n\n" if number in openings else " ") * bool(parts) + text)
            end += len(parts[-1])
            spans.append(GivenSentence(number, end - len(text), end))
    return Story(story_id, "".join(parts), sentences=spans)


def checked_labels(task: str, written: Iterable[str], known: list[str] | None, where: str) -> list[str]:
    """The labels as `task:label`, each once."""
    labels = []
    for label in map(normal, written):
        if known is not None and label not in known:
            label = SPELLINGS.get(label, label)
        if label in NO_LABEL and label not in (known or []):
            continue
        if known is not None and label not in known:
            raise StorymindError(f"{where}: unknown {task} label '{label}'; {suggest(label, known)}")
        labels.append(f"{task}:{label}")
    return list(dict.fromkeys(labels))


def row_labels(row: Row, tasks: ExpectedLabels) -> list[str]:
    return [
        label
        for task, known in tasks.items()
        for label in checked_labels(task, split_cell(row[task]), known, row.where)
    ]


def split_cell(cell: str) -> list[str]:
    return re.split(r"[|,;\n]", cell) if normal(cell) not in NO_LABEL else []
