"""How far two coders of the same sheet agree."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from storymind.config import Config
from storymind.core.csv_tables import write_both
from storymind.core.errors import StorymindError
from storymind.core.labels import load_label_sets, normal, of_task
from storymind.core.records import GivenState
from storymind.ingest.sources import find_sources
from storymind.ingest.states import OWN_COLUMNS, SHEET_MARK
from storymind.ingest.stories import Reader
from storymind.ingest.table import read_table
from storymind.report.publish import publish
from storymind.states.evaluate import MICRO, Judgement, score

NOT_LABELS = {*map(normal, (*OWN_COLUMNS, SHEET_MARK)), "split", "coder"}
NOT_LABELS |= {"note", "notes", "comment", "comments"}

Codes = dict[tuple[str, int, str], GivenState]


def write_agreement(sheets: list[Path], out: Path, config: Config) -> str:
    """Over the rows and columns that both coded. The first coder stands where the gold does in `metrics`."""
    known = load_label_sets(config.ingest.labels)
    tasks = list(map(normal, config.ingest.label_columns)) or _own_columns(sheets[0], config) or list(known)
    reader = Reader(config.ingest, {task: known.get(task) for task in tasks}, reads_codes=True)
    first, second = (
        {
            (story.story_id, state.sentence_number, state.character): state
            for story in reader.read(find_sources([str(sheet.absolute())], {}))
            for state in story.coded
        }
        for sheet in sheets
    )
    judgements = list(_judgements(first, second))
    if not judgements:
        raise StorymindError(f"{sheets[0]} and {sheets[1]} have no row and column that both coded")
    used = {label for state in (*first.values(), *second.values()) for label in state.labels}
    labels = {task: known.get(task) or sorted(of_task(used, task)) for task in tasks}
    table = score(judgements, {task: names for task, names in labels.items() if names}, ["second"])
    table = table.drop_columns(["split", "inference"])
    with tempfile.TemporaryDirectory() as scratch:
        write_both(Path(scratch, "agreement"), table)
        publish({path.name: path for path in Path(scratch).iterdir()}, out)
    lines = [
        f"{row['task']}: kappa {row['kappa']:.0f} ({row['kappa_low']:.0f} to {row['kappa_high']:.0f}), "
        f"F1 {row['f1']:.0f}"
        for row in table.to_pylist()
        if row["label"] == MICRO
    ]
    alone = len(first.keys() ^ second.keys())
    closing = f"Rows that both coded: {len(judgements):,}; only one: {alone:,}."
    return "\n".join([*lines, f"{closing} Each label: {(out / 'agreement.csv').absolute()}"])


def _own_columns(sheet: Path, config: Config) -> list[str]:
    table = read_table(sheet, sheet=config.ingest.sheet, needs_header=True)
    return [name for name in map(normal, table.names) if name not in NOT_LABELS and table.has(SHEET_MARK)]


def _judgements(first: Codes, second: Codes) -> Iterator[Judgement]:
    for key, state in first.items():
        if key in second and (tasks := [task for task in state.coded if task in second[key].coded]):
            yield Judgement("all", key[0], key[1], tasks, state.labels, [second[key].labels])
