"""The commands that act on a folder: `init` and `clean`."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from storymind.core.errors import StorymindError
from storymind.core.files import RESULTS, ROOT
from storymind.dag.ledger import RUNS, remove, unused_versions
from storymind.dag.lock import lock_folder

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
    versions = list(unused_versions(results))
    sizes = [sum(file.lstat().st_size for file in version.files) for version in versions]
    for version, size in zip(versions, sizes, strict=True):
        yield f"{tqdm.format_sizeof(size, 'B'):>8}  {version.folder}"
        if not dry_run:
            remove(version)
    total = tqdm.format_sizeof(sum(sizes), "B")
    yield f"{'Would remove' if dry_run else 'Removed'} {total} that no current run uses."
