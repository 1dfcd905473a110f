"""A blind coding sheet: stories of a run, with their characters and none of the model's labels."""

import itertools
import random
from collections import defaultdict
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq

from storymind.core.csv_tables import csv_writer
from storymind.core.errors import StorymindError
from storymind.core.labels import column_name, normal
from storymind.core.storage import open_parquet
from storymind.ingest.states import ALL_SENTENCES, COLUMNS, OWN_COLUMNS, SHEET_MARK

# A story of up to so many sentences is drawn whole. A longer one is cut into even passages.
WHOLE_SENTENCES, PASSAGE_SENTENCES = 30, 10


def write_sheet(run: Path, sheet: Path, count: int, seed: int, labels: list[str]) -> str:
    """Each passage is a story of its own in the sheet, so that it is read and resampled alone."""
    if not (run / "states.parquet").is_file():
        raise StorymindError(f"{run} has no states.parquet; give the output folder of `storymind analyze`")
    if sheet.exists():
        raise StorymindError(f"{sheet} exists, and may hold someone's coding; choose another name")
    names = open_parquet(run / "states.parquet").schema_arrow.names
    known = itertools.takewhile(lambda name: not name.startswith("p_"), names[names.index("appears") + 1 :])
    tasks = list(dict.fromkeys(column_name(normal(label)) for label in labels)) or list(known)
    if taken := set(tasks) & {*OWN_COLUMNS, SHEET_MARK, "split"}:
        raise StorymindError(f"a sheet already has a column '{min(taken)}'; give your labels another name")

    lengths = open_parquet(run / "stories.parquet").read(["story_id", "n_sentences"]).to_pydict().values()
    passages = [(story, part) for story, length in zip(*lengths, strict=True) for part in _parts(length)]
    chosen = random.Random(seed).sample(passages, min(count, len(passages)))
    stories = [story for story, _ in chosen]
    sentences = _by_sentence(run / "sentences.parquet", stories, "sentence")
    characters = _by_sentence(run / "states.parquet", stories, "character")
    if not any(text for story in sentences.values() for [text] in story.values()):
        raise StorymindError(f"the tables in {run} hold no text to code")
    rows: list[list[object]] = []
    for story, part in chosen:
        numbers = list(sentences[story])[part]
        is_whole = len(numbers) == len(sentences[story])
        name = story if is_whole else f"{story} (sentences {numbers[0]} to {numbers[-1]})"
        texts = [" ".join(sentences[story][number][0].split()) for number in numbers]
        own: list[list[object]] = [[ALL_SENTENCES, " ".join(texts), "", ""]]
        for number, text in zip(numbers, texts, strict=True):
            own += [[number, text, who, who and True] for who in characters[story].get(number, [""])]
        rows += [[name, *row, *[""] * len(tasks), "", story] for row in own]
    sheet.parent.mkdir(parents=True, exist_ok=True)
    with csv_writer(sheet, [*COLUMNS, "appears", *tasks, "labelled", SHEET_MARK]) as add:
        add(rows)
    return (
        f"Stories or passages drawn: {len(chosen):,}. Fill in {sheet}, then run `storymind evaluate` on it."
    )


def _parts(sentences: int) -> list[slice]:
    count = 1 if sentences <= WHOLE_SENTENCES else sentences // PASSAGE_SENTENCES
    return [slice(sentences * part // count, sentences * (part + 1) // count) for part in range(count)]


def _by_sentence(path: Path, stories: list[str], column: str) -> dict[str, dict[int, list[str]]]:
    wanted = pc.field("story_id").isin(stories) if stories else None
    found: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in pq.read_table(
        path, columns=["story_id", "sentence_number", column], filters=wanted
    ).to_pylist():
        found[row["story_id"]][row["sentence_number"]].append(row[column])
    return found
