"""The commands that act on a folder: `init` and `clean`."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from storymind.dag.guard import lock_folder
from storymind.dag.ledger import RUNS, remove, unused_versions
from storymind.errors import StorymindError
from storymind.files import ROOT
from storymind.setup import RESULTS

SNAKEFILE = """# The installed workflow, on the settings in config.yaml. Your own rules can follow it.
from storymind.files import ROOT


include: ROOT / "Snakefile"


rule results:
    default_target: True
    input:
        rules.all.input,
"""
COPIED = ("config.yaml", "profiles", "workflow/profiles", "workflow/presets", "workflow/schemas")


def init(folder: Path) -> str:
    files = [
        file.relative_to(ROOT)
        for name in COPIED
        for file in (ROOT / name, *(ROOT / name).rglob("*"))
        if file.is_file()
    ]
    for name in (Path("Snakefile"), *files):
        if (folder / name).exists():
            raise StorymindError(f"{folder / name} exists already; choose another folder")
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, folder / name)
    (folder / "Snakefile").write_text(SNAKEFILE, encoding="utf-8")
    return f"Edit {folder / 'config.yaml'}, then run `snakemake --cores 2` in that folder."


def clean(folder: Path, dry_run: bool) -> Iterator[str]:
    """Yields a line for each version, and one for the total."""
    results = folder / RESULTS
    if not (results / RUNS).is_dir():
        raise StorymindError(f"{folder} holds no run; give an output folder, or the folder of a workflow")
    lock_folder(results)
    total = 0
    for version in list(unused_versions(results)):
        total += version.size
        yield f"{_size(version.size):>8}  {version.folder}"
        if not dry_run:
            remove(version)
    yield f"{'Would remove' if dry_run else 'Removed'} {_size(total)} that no current run uses."


def _size(count: int) -> str:
    return tqdm.format_sizeof(count, "B")
