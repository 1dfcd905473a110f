"""Copies a run's outputs to the output folder, and never over a file that storymind did not write."""

import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from storymind.core.errors import StorymindError
from storymind.core.files import atomic, file_digest, write_json
from storymind.core.migrations import ADAPTER, MANIFEST, NETWORK
from storymind.states.manifest import POTENTIALS


def _both(*tables: str) -> list[str]:
    return [f"{table}.{suffix}" for table in tables for suffix in ("parquet", "csv")]


BOOKS = "books"
TABLES: tuple[str, ...] = (
    "stories",
    "sentences",
    "characters",
    "mentions",
    "states",
    "desires",
    "narrators",
    "skipped",
)
TABLES += ("chapters", "quotations", "left_out")
ALWAYS_PUBLISHED = [*_both(*TABLES), "run.json", "report.html"]
IF_LABELLED = _both("metrics", "desire_metrics")
EXPORT = _both("desires_for_labelling")
COMPARISON = _both("desire_systems", "desire_features")
EXPERIMENTS = [*_both("experiments", "experiment_runs", "embedding_analysis"), "experiments.html"]
READER = [f"model/characters/{name}" for name in (ADAPTER, NETWORK, MANIFEST)]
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


def publish(files: Mapping[str, Path], output: Path) -> None:
    """Copies `files` to their names in `output`, and removes the old copy of any that was not made."""
    check_nothing_is_lost(output, files)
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


def _read_ledger(output: Path) -> dict[str, list[str]]:
    return json.loads((output / LEDGER).read_bytes()) if (output / LEDGER).exists() else {}
