"""Needs every stage's records; provides the tables, `report.html` and `run.json`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow as pa

from storymind.files import file_digest, write_json
from storymind.model.manifest import PARTS, Manifest
from storymind.report.page import render_page
from storymind.report.tables import Analysis, Tables
from storymind.report.writer import table_writer, write_both


def write_outputs(
    folder: Path,
    analyses: Callable[[], Iterator[Analysis]],
    model: Path,
    judge: Path,
    metrics: Mapping[str, pa.Table],
    run: dict[str, Any],
    provenance: Mapping[str, str],
) -> None:
    """`analyses` is called once for each pass, so that no pass holds more than one story."""
    manifest = Manifest.load(model)
    tables = Tables(manifest.architecture.labels, (analysis.story for analysis in analyses()))
    counts = Counter(dict.fromkeys(tables.schemas, 0))
    out_of_time = []
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(table_writer(folder / name, schema, provenance))
            for name, schema in tables.schemas.items()
        }
        for analysis in analyses():
            if not analysis.labelling.optimal:
                out_of_time.append(analysis.story.story_id)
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
            for path in sorted(files.glob("*.*"))
        },
        "rows": dict(counts),
        "solver_ran_out_of_time": out_of_time,
    }
    write_json(folder / "run.json", run)
    with (folder / "report.html").open("w", encoding="utf-8") as page:
        page.writelines(render_page(map(tables.rows, analyses()), manifest, metrics, run))
