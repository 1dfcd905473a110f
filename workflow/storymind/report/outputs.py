"""Needs every stage's records; provides the tables, `report.html` and `run.json`."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow as pa

from storymind.files import file_digest, write_json
from storymind.model.manifest import PARTS, Manifest
from storymind.records import Story
from storymind.report.analysis import Analysis
from storymind.report.page import Report
from storymind.report.tables import Tables
from storymind.report.writer import table_writer, write_both


def write_outputs(
    folder: Path,
    stories: Iterable[Story],
    analyses: Iterable[Analysis],
    model: Path,
    judge: Path,
    metrics: Mapping[str, pa.Table],
    run: dict[str, Any],
    provenance: Mapping[str, str],
) -> None:
    """`stories` are read first, for their columns. No more than one of `analyses` is held at a time."""
    settings = run["settings"]["report"]
    stories = iter(stories)
    first = list(itertools.islice(stories, 2))
    columns = (column for story in itertools.chain(first, stories) for column in story.columns)
    tables = Tables(Manifest.load(model).architecture.labels, columns if settings["text"] else ())
    report = Report(model, judge, settings["title"], len(first) > 1, folder)
    counts = Counter(dict.fromkeys(tables.schemas, 0))
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(table_writer(folder / name, schema, provenance))
            for name, schema in tables.schemas.items()
        }
        for analysis in analyses if settings["text"] else map(Analysis.without_text, analyses):
            report.add(analysis)
            for name, rows in tables.rows(analysis).items():
                writers[name](rows)
                counts[name] += len(rows)
    for name, table in metrics.items():
        if table.num_rows:
            write_both(folder / name, table, provenance)
    run = run | {
        "model": {
            f"{part}/{path.name}": file_digest(path)
            for part, files in zip(PARTS, (model, judge), strict=True)
            for path in sorted(files.glob("[!.]*.*"))
        },
        "rows": dict(counts),
        "solver_ran_out_of_time": report.out_of_time,
    }
    write_json(folder / "run.json", run)
    with (folder / "report.html").open("w", encoding="utf-8") as page:
        page.writelines(report.page(metrics, run))
