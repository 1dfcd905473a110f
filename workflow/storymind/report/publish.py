"""Copies a run's outputs to the output folder, and never over a file that storymind did not write."""

import json
import shutil
from pathlib import Path

from storymind.errors import StorymindError
from storymind.files import atomic, file_digest, write_json
from storymind.model.manifest import ADAPTER, MANIFEST, NETWORK

TABLES = ("stories", "sentences", "characters", "mentions", "states", "skipped")
ALWAYS_PUBLISHED = [
    *(f"{table}.{suffix}" for table in TABLES for suffix in ("parquet", "csv")),
    "run.json",
    "report.html",
]
IF_LABELLED = ["metrics.parquet", "metrics.csv"]
MODEL_FILES = [f"model/states/{name}" for name in (ADAPTER, NETWORK, MANIFEST)]
# The hashes of all that was ever published to a folder, by file name.
LEDGER = ".storymind-files.json"


def check_nothing_is_lost(output: Path, with_model: bool) -> None:
    ledger = _read_ledger(output)
    for name in ALWAYS_PUBLISHED + IF_LABELLED + MODEL_FILES * with_model:
        if (path := output / name).exists() and (
            path.is_dir() or file_digest(path) not in ledger.get(name, [])
        ):
            raise StorymindError(
                f"{path.absolute()} was edited or is not storymind's, and this run would replace it; "
                "rename it, or choose another output folder"
            )


def publish(outputs: Path, model: Path | None, output: Path, receipt: Path) -> None:
    """Only the latest run keeps its receipt, so going back to earlier settings publishes again."""
    check_nothing_is_lost(output, model is not None)
    files = {name: outputs / name for name in IF_LABELLED + ALWAYS_PUBLISHED if (outputs / name).exists()}
    if model:
        files = {name: model / Path(name).name for name in MODEL_FILES} | files
    for earlier in receipt.parent.parent.glob(f"*/{receipt.name}"):
        earlier.unlink()
    ledger = _read_ledger(output)
    write_json(
        output / LEDGER,
        ledger | {name: sorted({*ledger.get(name, []), file_digest(path)}) for name, path in files.items()},
    )
    for name in set(IF_LABELLED) - set(files):
        (output / name).unlink(missing_ok=True)
    for name, path in files.items():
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
