"""Times storymind against the recipe of Lee et al. (2021), and prints the tables of docs/speed.md.

    python benchmarks/speed.py rocstories.csv --books FOLDER

Every run starts in an empty folder, so start-up counts. Run nothing else meanwhile.
"""

import contextlib
import csv
import itertools
import json
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import psutil
import typer

from storymind.core.files import ROOT
from storymind.core.parallel import usable_cores

STAGES = (
    "layout",
    "annotate",
    "read",
    "characters",
    "graph",
    "embed",
    "predict",
    "infer",
    "find",
    "judge",
    "report",
)
LOGS = "results/*/*/*.log"
RECIPE_STORIES = 24
POLL_SECONDS = 0.2
PYTHON_CALL = """
import sys, time, pathlib, storymind
storymind.analyze(pathlib.Path(sys.argv[1])).save_report(sys.argv[2])
start = time.perf_counter()
storymind.analyze("Leila hoped to win the cup. She trained all year. But she lost in the final.")
print(time.perf_counter() - start)
"""


@dataclass
class Timing:
    seconds: float = 0
    megabytes: float = 0  # of all its processes together
    output: str = ""
    stages: dict[str, float] = field(default_factory=lambda: defaultdict(float))


def timed(*command: object) -> Timing:
    timing, start = Timing(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                used = sum(
                    member.memory_info().rss for member in [process, *process.children(recursive=True)]
                )
                timing.megabytes = max(timing.megabytes, used / 1e6)
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(POLL_SECONDS)
        timing.seconds = time.perf_counter() - start
        log.seek(0)
        timing.output = log.read()
    if process.returncode:
        sys.exit(timing.output)
    return timing


def run(interface: str, source: Path, folder: Path) -> Timing:
    folder.mkdir(exist_ok=True)
    earlier = set(folder.glob(LOGS))
    if interface == "python":
        timing = timed(sys.executable, "-c", PYTHON_CALL, source, folder / "report.html")
        timing.stages["second call"] = float(timing.output.split()[-1])
        timing.seconds -= timing.stages["second call"]
        return timing
    if interface == "cli":
        timing = timed(Path(sys.executable).with_name("storymind"), "analyze", source, "--out", folder)
    else:
        settings = ["--config", f"input={source}", "mode=analyze"]
        timing = timed(
            sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-d", folder, "-c", "all", *settings
        )
    for log in set(folder.glob(LOGS)) - earlier:
        for line in log.read_text(errors="replace").splitlines():
            if line.startswith("seconds: "):
                timing.stages[log.parts[-3]] += float(line.split()[1])
    return timing


def recipe_seconds(folder: Path) -> dict[str, float]:
    """A story's encoder passes alone, as the paper makes them; and the processor's rate of arithmetic."""
    import torch

    from storymind.config import load_config, read_settings
    from storymind.core.labels import load_label_sets
    from storymind.core.records import Graph
    from storymind.core.storage import read_records
    from storymind.nn.runtime import Runtime
    from storymind.states.encoder_input import script_of
    from storymind.states.manifest import EncoderWeights

    config = load_config(read_settings(ROOT / "workflow" / "presets" / "paper.yaml"))
    labels = load_label_sets(config.ingest.labels)
    torch.set_num_threads(usable_cores())
    paper = EncoderWeights(config.encoder, labels, None).load(Runtime.choose("cpu", "float32"))
    graphs = [graph for graph in read_records(folder.glob("results/graph/*/0000"), Graph) if graph.nodes]
    stories = [[window.ids for window in paper.read(script_of(graph)).windows] for graph in graphs]
    timed_stories = stories[:RECIPE_STORIES]
    results = {}
    for name, length in (("warm-up", 0), ("padded", config.encoder.window_tokens), ("unpadded", 0)):
        start = time.perf_counter()
        for rows in timed_stories[: 1 if name == "warm-up" else None]:
            width = length or max(map(len, rows))
            ids = torch.tensor([row + [paper.tokenizer.pad_token_id] * (width - len(row)) for row in rows])
            paper.backbone(input_ids=ids, attention_mask=ids != paper.tokenizer.pad_token_id)
        # Scaled by inputs, as the timed stories may have more or fewer characters than the rest.
        per_input = (time.perf_counter() - start) / sum(map(len, timed_stories))
        results[name] = per_input * sum(map(len, stories)) / len(stories)

    ours = EncoderWeights(load_config().encoder, labels, None).load(Runtime.choose("cpu", "auto"))
    weights = sum(w.numel() for name, w in paper.backbone.named_parameters() if name.startswith("encoder."))
    texts = [" ".join(sentence.text for sentence in graph.sentences) for graph in graphs]
    # Twice: for who is who, and for the states.
    results["operations"] = 2 * 2 * weights * sum(map(len, ours.tokenizer(texts)["input_ids"])) / len(graphs)
    matrix, rates = torch.randn(2048, 2048).to(ours.backbone.dtype), []
    for _ in range(20):
        start = time.perf_counter()
        torch.mm(matrix, matrix)
        rates.append(2 * 2048**3 / (time.perf_counter() - start))
    return results | {"best rate": max(rates)}


def first_stories(source: Path, count: int, path: Path) -> Path:
    with (
        source.open(newline="", encoding="utf-8-sig") as file,
        path.open("w", newline="", encoding="utf-8") as copy,
    ):
        csv.writer(copy).writerows(itertools.islice(csv.reader(file), count + 1))
    return path


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def report(name: str, interface: str, timing: Timing, baseline: dict[str, float]) -> None:
    is_comparable = baseline and name.isdigit()
    ratios = [
        baseline[kind] * int(name) / timing.seconds if is_comparable else ""
        for kind in ("padded", "unpadded")
    ]
    stages = [timing.stages.get(stage, "") for stage in (*STAGES, "second call")]
    row(name, interface, timing.seconds, round(timing.megabytes), *ratios, *stages)


def inputs(
    rocstories: Path, sizes: list[int], books: Path | None, scratch: Path
) -> Iterator[tuple[str, Path]]:
    yield from ((f"{size}", first_stories(rocstories, size, scratch / f"{size}.csv")) for size in sizes)
    yield from ((book.stem, book.absolute()) for book in sorted(books.glob("*.txt") if books else []))


def main(
    rocstories: Path,
    books: Path | None = None,
    sizes: str = "1,100,1000,10000",
    interfaces: str = "cli,snakemake,python",
    recipe: Annotated[bool, typer.Option(help="Time the paper's recipe too.")] = True,
    rebuild: Annotated[int, typer.Option(help="Time adding a story to this many; 0 does not.")] = 2000,
    keep: Annotated[Path | None, typer.Option(help="An empty folder to leave the runs in.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (keep or Path(temporary)).absolute()
        counts = [int(size) for size in sizes.split(",") if size]
        baseline = {}
        if recipe:
            run("cli", first_stories(rocstories, 200, scratch / "recipe.csv"), scratch / "recipe")
            baseline = recipe_seconds(scratch / "recipe")
            print("A story in the recipe:", json.dumps(baseline), flush=True)
        row(
            "Input",
            "Interface",
            "Seconds",
            "Peak MB",
            "Times padded",
            "Times unpadded",
            *STAGES,
            "second call",
        )
        for (name, source), interface in itertools.product(
            inputs(rocstories, counts, books, scratch), interfaces.split(",")
        ):
            report(name, interface, run(interface, source, scratch / f"{name}-{interface}"), baseline)
        if rebuild:
            for name, size in (
                (f"{rebuild}", rebuild),
                ("one added", rebuild + 1),
                ("nothing to do", rebuild + 1),
            ):
                timing = run(
                    "cli", first_stories(rocstories, size, scratch / "growing.csv"), scratch / "growing"
                )
                report(name, "cli", timing, {})
        row("--help", "cli", f"{timed(Path(sys.executable).with_name('storymind'), '--help').seconds:.2f}")


if __name__ == "__main__":
    typer.run(main)
