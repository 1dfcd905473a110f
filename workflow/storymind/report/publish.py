"""Copies a run's outputs to the output folder, and never over a file that storymind did not write."""

import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from storymind.errors import StorymindError
from storymind.files import atomic, file_digest, write_json
from storymind.model.manifest import ADAPTER, MANIFEST, NETWORK


def _both(*tables: str) -> list[str]:
    return [f"{table}.{suffix}" for table in tables for suffix in ("parquet", "csv")]


TABLES = ("stories", "sentences", "characters", "mentions", "states", "desires", "skipped")
ALWAYS_PUBLISHED = [*_both(*TABLES), "run.json", "report.html"]
IF_LABELLED = _both("metrics", "desire_metrics")
EXPORT = _both("desires_for_labelling")
COMPARISON = _both("desire_systems", "desire_features")
# The hashes of all that was ever published to a folder, by file name.
LEDGER = ".storymind-files.json"


def run_files(learns: str | None) -> list[str]:
    """All that a run may replace. `learns` is the part of the model that it trains."""
    model = [f"model/{learns}/{name}" for name in (ADAPTER, NETWORK, MANIFEST)] if learns else []
    return model + IF_LABELLED + ALWAYS_PUBLISHED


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


def publish(files: Mapping[str, Path], output: Path, receipt: Path) -> None:
    """Copies `files` to their names in `output`, and removes the old copy of any that this run did not make.

    Only the latest run keeps its receipt, so going back to earlier settings publishes again.
    """
    check_nothing_is_lost(output, files)
    for earlier in receipt.parent.parent.glob(f"*/{receipt.name}"):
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
    receipt.touch()


def summary(output: Path) -> str:
    """What a finished run says last. A run that analysed nothing has failed."""
    rows = json.loads((output / "run.json").read_bytes())["rows"]
    if not rows["stories"]:
        raise StorymindError(f"every story was skipped; {(output / 'skipped.csv').absolute()} says why")
    report = (output / "report.html").absolute()
    return f"Stories analysed: {rows['stories']:,}; skipped: {rows['skipped']:,}. Report: {report}"


def _read_ledger(output: Path) -> dict[str, list[str]]:
    return json.loads((output / LEDGER).read_bytes()) if (output / LEDGER).exists() else {}
