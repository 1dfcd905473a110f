"""Copies a run's outputs to the output folder, and never over a file that storymind did not write."""

import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from storymind.errors import StorymindError
from storymind.files import atomic, file_digest, write_json
from storymind.model.manifest import ADAPTER, MANIFEST, NETWORK, POTENTIALS
from storymind.records import TableReading


def _both(*tables: str) -> list[str]:
    return [f"{table}.{suffix}" for table in tables for suffix in ("parquet", "csv")]


BOOKS = "books"
MAX_LISTED = 10
TABLES = ("stories", "sentences", "characters", "mentions", "states", "desires", "narrators", "skipped")
ALWAYS_PUBLISHED = [*_both(*TABLES), "run.json", "report.html"]
IF_LABELLED = _both("metrics", "desire_metrics")
EXPORT = _both("desires_for_labelling")
COMPARISON = _both("desire_systems", "desire_features")
EXPERIMENTS = [*_both("experiments", "experiment_runs", "embedding_analysis"), "experiments.html"]
# The hashes of all that was ever published to a folder, by file name.
LEDGER = ".storymind-files.json"


def run_files(learns: str | None) -> list[str]:
    """All that a run may replace. `learns` is the part of the model that it trains."""
    model = [f"model/{learns}/{name}" for name in (ADAPTER, NETWORK, POTENTIALS, MANIFEST)] if learns else []
    return model + IF_LABELLED + ALWAYS_PUBLISHED


def book_pages(made: Path, output: Path) -> list[str]:
    """Those of this run, and those of earlier runs, which must not outlast it."""
    names = {path.relative_to(made).as_posix() for path in made.glob(f"{BOOKS}/*.html")}
    return sorted(names | {name for name in _read_ledger(output) if name.startswith(f"{BOOKS}/")})


def check_nothing_is_lost(output: Path, names: Iterable[str]) -> None:
    ledger = _read_ledger(output)
    for name in names:
        if (path := output / name).exists() and (
            path.is_dir() or file_digest(path) not in ledger.get(name, [])
        ):
            raise StorymindError(
                f"{path.absolute()} was edited or is not storymind's, and this run would replace it; "
                "rename it, or choose another output folder"
            )


def publish(files: Mapping[str, Path], output: Path, receipt: Path | None = None) -> None:
    """Copies `files` to their names in `output`, and removes the old copy of any that this run did not make.

    Only the latest run keeps its receipt, so going back to earlier settings publishes again.
    """
    check_nothing_is_lost(output, files)
    for earlier in receipt.parent.parent.glob(f"*/{receipt.name}") if receipt else ():
        earlier.unlink()
    ledger = _read_ledger(output)
    made = {name: path for name, path in files.items() if path.exists()}
    write_json(
        output / LEDGER,
        ledger | {name: sorted({*ledger.get(name, []), file_digest(path)}) for name, path in made.items()},
    )
    for name in files.keys() - made.keys():
        (output / name).unlink(missing_ok=True)
    for name, path in made.items():
        with atomic(output / name) as scratch:
            shutil.copyfile(path, scratch)
    if receipt:
        receipt.touch()


def summary(output: Path) -> str:
    """What a finished run says last. A run that analysed nothing has failed."""
    run = json.loads((output / "run.json").read_bytes())
    rows, late = run["rows"], len(run["solver_ran_out_of_time"])
    if not rows["stories"]:
        raise StorymindError(f"every story was skipped; {(output / 'skipped.csv').absolute()} says why")
    report = (output / "report.html").absolute()
    tables = [source for source in run["inputs"] if "table" in source]
    lines = [
        _how_read(source.get("name", "The table"), TableReading(**source["table"]))
        for source in tables[:MAX_LISTED]
    ]
    lines += [f"run.json says the same of {len(tables) - MAX_LISTED:,} more."] * (len(tables) > MAX_LISTED)
    lines += [f"The solver ran out of time on {late:,} of the stories; run.json names them."] if late else []
    lines += [
        f"Sentences: {rows['sentences']:,}; characters: {rows['characters']:,}; desires: {rows['desires']:,}."
    ]
    lines += (
        [f"{(output / 'skipped.csv').absolute()} says why stories were skipped."] if rows["skipped"] else []
    )
    return "\n".join(
        [*lines, f"Stories analysed: {rows['stories']:,}; skipped: {rows['skipped']:,}. Report: {report}"]
    )


def _how_read(name: str, table: TableReading) -> str:
    def listed(values: Iterable[object]) -> str:
        shown = [f"'{value[:60]}'" if isinstance(value, str) else str(value) for value in values]
        return ", ".join(shown[:MAX_LISTED]) + " and more" * (len(shown) > MAX_LISTED)

    rows = table.header_rows
    parts = [
        table.sheet and f"sheet '{table.sheet}'",
        f"header in row{'s' * (len(rows) > 1)} {listed(rows)}" if rows else "no header",
        f"text in {listed(table.text_columns)}",
        f"ids in {listed(table.id_columns)}" if table.id_columns else "the ids are row numbers",
        f"rows read: {table.rows:,}",
        table.rows_left_out and f"left out as notes or headers: row {listed(table.rows_left_out)}",
    ]
    return f"{name}: {'; '.join(str(part) for part in parts if part)}."


def _read_ledger(output: Path) -> dict[str, list[str]]:
    return json.loads((output / LEDGER).read_bytes()) if (output / LEDGER).exists() else {}
