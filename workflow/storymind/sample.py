"""A blind coding sheet: passages of a run, with their characters and none of the model's labels."""

import csv
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
import pyarrow.parquet as pq

from storymind.errors import StorymindError
from storymind.ingest.states import SHEET_MARK
from storymind.report.writer import spreadsheet_safe
from storymind.storage import open_parquet
from storymind.train.examples import passage_of

Passage = tuple[str, int]


def write_sheet(run: Path, sheet: Path, count: int, seed: int) -> str:
    """Each passage is a story of its own in the sheet, so that it is read and resampled alone."""
    if not (run / "states.parquet").is_file():
        raise StorymindError(f"{run} has no states.parquet; give the output folder of `storymind analyze`")
    if sheet.exists():
        raise StorymindError(f"{sheet} exists, and may hold someone's coding; choose another name")
    file = open_parquet(run / "states.parquet")
    names = file.schema_arrow.names
    tasks = names[
        names.index("appears") + 1 : next(place for place, name in enumerate(names) if name.startswith("p_"))
    ]
    places = file.read(["story_id", "sentence_number"]).to_pydict().values()
    passages = list(dict.fromkeys((story, passage_of(number)) for story, number in zip(*places, strict=True)))
    chosen = random.Random(seed).sample(passages, min(count, len(passages)))
    sentences = _rows(run / "sentences.parquet", chosen, "sentence")
    characters = _rows(run / "states.parquet", chosen, "character")
    if not any(texts[0] for passage in chosen for texts in sentences[passage].values()):
        raise StorymindError(f"the tables in {run} hold no text to code")
    long_stories = {story for story, part in passages if part}
    rows = []
    for story, part in chosen:
        numbers = list(sentences[story, part])
        name = f"{story} (sentences {numbers[0]} to {numbers[-1]})" if story in long_stories else story
        for number, [text] in sentences[story, part].items():
            for character in characters[story, part].get(number, [""]):
                rows.append(
                    [
                        name,
                        number,
                        " ".join(text.split()),
                        character,
                        bool(character),
                        *[""] * len(tasks),
                        "",
                        story,
                    ]
                )
    sheet.parent.mkdir(parents=True, exist_ok=True)
    with sheet.open("x", encoding="utf-8-sig", newline="") as output:
        header = [
            "story_id",
            "sentence_number",
            "sentence",
            "character",
            "appears",
            *tasks,
            "labelled",
            SHEET_MARK,
        ]
        csv.writer(output).writerows(map(spreadsheet_safe, row) for row in [header, *rows])
    return f"Passages drawn: {len(chosen):,}. Fill in {sheet}, then run `storymind evaluate` on it."


def _rows(path: Path, chosen: list[Passage], column: str) -> dict[Passage, dict[int, list[Any]]]:
    wanted = pc.field("story_id").isin([story for story, _ in chosen]) if chosen else None
    found: dict[Passage, dict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for row in pq.read_table(
        path, columns=["story_id", "sentence_number", column], filters=wanted
    ).to_pylist():
        found[row["story_id"], passage_of(row["sentence_number"])][row["sentence_number"]].append(row[column])
    return found
