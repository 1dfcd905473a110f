"""Writes the tables, `report.html` and `run.json`."""

import json
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from storymind.characters.aliases import load_aliases
from storymind.config import Report as ReportSettings
from storymind.core.csv_tables import table_writer, write_both
from storymind.core.files import file_digest, write_json
from storymind.core.progress import by_story
from storymind.nn.stored import PARTS
from storymind.report.analysis import analyses_of
from storymind.report.page import Report
from storymind.report.tables import Tables


def write_outputs(
    *records: Any,
    model: Path,
    judge: Path,
    reader: Path,
    aliases: str | None,
    settings: ReportSettings,
    run: dict[str, Any],
    folder: Path,
) -> None:
    """`records` are those of an `Analysis`, the two tables of scores, and the stories as they were read."""
    *analysed, scores, desire_scores, read = records
    stories, metrics = analysed[0], {"metrics": scores, "desire_metrics": desire_scores}
    for place, table in json.loads(read.folders[0].with_name("tables.json").read_bytes()).items():
        run["inputs"][int(place)]["table"] = table if settings.text else table | {"sheet": ""}
    tables = Tables(model, stories if settings.text else ())
    report = Report(model, judge, settings.title, len(stories) > 1, folder)
    counts = Counter(dict.fromkeys(tables.schemas, 0))
    omitted: Counter[str] = Counter()
    collections, matched = [], set()
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(table_writer(folder / name, schema))
            for name, schema in tables.schemas.items()
        }
        for analysis in by_story(analyses_of(analysed, settings.text), "Writing the report", len(stories)):
            report.add(analysis)
            omitted.update(analysis.omitted_words)
            matched |= {one.entry for one in analysis.cast.corrections}
            collections += [analysis.story.story_id] * analysis.story.seems_collection
            for name, rows in tables.rows(analysis).items():
                writers[name](rows)
                counts[name] += len(rows)
    for name, table in metrics.items():
        if table.num_rows:
            write_both(folder / name, table)
    unmatched = load_aliases(aliases).unmatched(matched)
    run = run | {
        "model": {
            f"{part}/{path.name}": file_digest(path)
            for part, files in zip(PARTS, (model, judge, reader), strict=True)
            for path in sorted(files.glob("[!.]*.*"))
        },
        "rows": dict(counts),
        "words_left_out": dict(omitted.most_common()),
        "corrections_unmatched": [entry if settings.text else "" for entry in unmatched],
        "seem_collections": collections,
        "solver_ran_out_of_time": report.out_of_time,
    }
    write_json(folder / "run.json", run)
    with (folder / "report.html").open("w", encoding="utf-8") as page:
        page.writelines(report.page(metrics, run))
