"""What the targets do."""

import shutil
from pathlib import Path

from storymind.core.files import RESULTS
from storymind.dag.ledger import forget_other_inputs
from storymind.report.publish import READER, book_pages, check_nothing_is_lost, publish, run_files


def publish_run(made: Path, output: str, learns: str | None, model: Path | None, folder: Path) -> None:
    files = {
        name: model / Path(name).name if model and name.startswith("model/") else made / name
        for name in (*run_files(learns), *book_pages(made, Path(output)))
    }
    _publish(files, Path(output), folder)
    forget_other_inputs(RESULTS, output)


def check_run(output: str, learns: str | None) -> None:
    check_nothing_is_lost(Path(output), run_files(learns))


def publish_all(made: Path, output: str, folder: Path) -> None:
    _publish({path.name: path for path in made.glob("[!.]*")}, Path(output), folder)


def publish_reader(made: Path, output: str, folder: Path) -> None:
    _publish({name: made / Path(name).name for name in READER}, Path(output), folder)


def _publish(files: dict[str, Path], output: Path, receipt: Path) -> None:
    """Only the latest run keeps its receipt, so going back to earlier settings publishes again."""
    for earlier in receipt.parents[1].glob("*/published/"):
        shutil.rmtree(earlier, ignore_errors=True)
    publish(files, output)
