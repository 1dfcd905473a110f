"""Tables in the form of DesireDB (Rahimtoroghi et al., 2017): a desire's sentence between its contexts."""

import hashlib
import re
from collections.abc import Iterator

from storymind.core.errors import StorymindError, suggest
from storymind.core.labels import normal
from storymind.core.records import Column, GivenDesire, Story
from storymind.ingest.table import Row, Table

SENTENCE, PRIOR, POST = "Desire-Expression-Sentence", "Prior-Context", "Post-Context"
LABEL, AGREEMENT, EVIDENCE = "Fulfillment-Label", "Fulfillment-Agreement-Score", "Evidence"
FOLDS = 5
# "None" is DesireDB's word for a row on which no two annotators agreed.
STATUSES = {"fulfilled": "fulfilled", "unfulfilled": "unfulfilled", "none": "", "": ""} | dict.fromkeys(
    ["unknown", "unknown from the context"], "unknown"
)


def read_desiredb(table: Table) -> Iterator[Story]:
    if not table.has(POST):
        raise StorymindError(f"{table.path} looks like a DesireDB table, but has no column '{POST}'")
    own = [table.find(column) for column in (PRIOR, SENTENCE, POST, EVIDENCE)]
    table.reading.text_columns = list(filter(None, own[:3]))
    for row in table.rows:
        story = _story(str(row.position), row)
        story.columns = [Column(name, row[name]) for name in table.names if name not in own]
        yield story


def _story(story_id: str, row: Row) -> Story:
    prior, sentence, post = (_unmarked(row[column]) for column in (PRIOR, SENTENCE, POST))
    if not sentence:
        return Story(story_id, "", skipped="its desire sentence is empty")
    if (label := normal(row[LABEL])) not in STATUSES:
        raise row.fault(
            f"unknown label '{row[LABEL]}'; {suggest(label, ['fulfilled', 'unfulfilled', 'unknown'])}"
        )
    # No split was published. This one puts repeats of a sentence in the same fold.
    fold = int(hashlib.sha256(row.cells[row.table.find(SENTENCE)].encode()).hexdigest(), 16) % FOLDS
    start = len(prior) + 2 if prior else 0
    agreement = row.whole_number(AGREEMENT) if STATUSES[label] and row[AGREEMENT] else 0
    desire = GivenDesire(
        start, start + len(sentence), fold, STATUSES[label], agreement, _unmarked(row[EVIDENCE])
    )
    return Story(story_id, "\n\n".join(filter(None, (prior, sentence, post))), desires=[desire])


def _unmarked(text: str) -> str:
    """On one line, and without the brackets that DesireDB puts around a pattern and real text lacks."""
    return " ".join(re.sub(r"[\[\]]", "", text).split())
