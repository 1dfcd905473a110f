"""The targets. Each copies what a stage made to the output folder, and leaves a receipt."""

from storymind.core.stage import Stage
from storymind.report import publish

RECEIPT = ("published",)
PUBLISHED = {
    "publish": publish.ALWAYS_PUBLISHED,
    "experiments": publish.EXPERIMENTS,
    "export_desires": publish.EXPORT,
    "compare_desires": publish.COMPARISON,
    "train_characters": publish.READER,
}

Stage(
    "publish",
    "dag.publishing:publish_run",
    needs=("report",),
    settings={"output": "output", "learns": "learns", "model": "trained_model"},
    parts=RECEIPT,
    check="dag.publishing:check_run",
)
Stage(
    "train_characters",
    "dag.publishing:publish_reader",
    needs=("tune_reader",),
    settings={"output": "output"},
    parts=RECEIPT,
)
for target, maker in (
    ("experiments", "score_variants"),
    ("export_desires", "labelling_table"),
    ("compare_desires", "score_desire_systems"),
):
    Stage(target, "dag.publishing:publish_all", (maker,), settings={"output": "output"}, parts=RECEIPT)
