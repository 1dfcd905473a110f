"""What a finished run says last."""

import json
from collections.abc import Iterable
from pathlib import Path

from storymind.core.errors import StorymindError
from storymind.core.records import TableReading

MAX_LISTED = 10


def summary(output: Path) -> str:
    """A run that analysed nothing has failed."""
    run = json.loads((output / "run.json").read_bytes())
    rows, late = run["rows"], len(run["solver_ran_out_of_time"])
    if not rows["stories"]:
        raise StorymindError(f"every story was skipped; {(output / 'skipped.csv').absolute()} says why")
    report = (output / "report.html").absolute()
    tables = [source for source in run["inputs"] if "table" in source]
    lines = [
        _how_read(source.get("name", "The table"), TableReading(**source["table"]))
        for source in tables[:MAX_LISTED]
    ]
    lines += [f"run.json says the same of {len(tables) - MAX_LISTED:,} more."] * (len(tables) > MAX_LISTED)
    if omitted := run["words_left_out"]:
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in omitted.items())
        lines.append(
            f"Words left out as no part of a story: {sum(omitted.values()):,} ({kinds}); see left_out.csv."
        )
    for name in run["seem_collections"][:MAX_LISTED]:
        lines.append(
            f"The chapters of '{name}' share almost no names. If they are separate tales, add --collection."
        )
    if unmatched := run["corrections_unmatched"]:
        listed = "".join(f"\n  {entry}" for entry in unmatched[:MAX_LISTED] if entry)
        lines.append(
            f"Entries of the aliases file that matched nothing: {len(unmatched):,} (see run.json){listed}"
        )
    lines += [f"The solver ran out of time on {late:,} of the stories; run.json names them."] if late else []
    lines += [
        f"Sentences: {rows['sentences']:,}; characters: {rows['characters']:,}; desires: {rows['desires']:,}."
    ]
    lines += (
        [f"{(output / 'skipped.csv').absolute()} says why stories were skipped."] if rows["skipped"] else []
    )
    return "\n".join(
        [*lines, f"Stories analysed: {rows['stories']:,}; skipped: {rows['skipped']:,}. Report: {report}"]
    )


def _how_read(name: str, table: TableReading) -> str:
    def listed(values: Iterable[object]) -> str:
        shown = [f"'{value[:60]}'" if isinstance(value, str) else str(value) for value in values]
        return ", ".join(shown[:MAX_LISTED]) + " and more" * (len(shown) > MAX_LISTED)

    rows = table.header_rows
    parts = [
        table.sheet and f"sheet '{table.sheet}'",
        f"header in row{'s' * (len(rows) > 1)} {listed(rows)}" if rows else "no header",
        f"text in {listed(table.text_columns)}",
        f"ids in {listed(table.id_columns)}" if table.id_columns else "the ids are row numbers",
        f"rows read: {table.rows:,}",
        table.rows_left_out and f"left out as notes or headers: row {listed(table.rows_left_out)}",
    ]
    return f"{name}: {'; '.join(str(part) for part in parts if part)}."
