"""Finds what would make a run fail before any long work starts, and says it in one line."""

import sys
from pathlib import Path

from storymind.annotate.java import find_jvm
from storymind.dag.guard import follow, lead, lock_folder
from storymind.dag.ledger import record_run
from storymind.dag.plan import Plan
from storymind.dag.variants import Plans
from storymind.desires.manifest import JudgeManifest
from storymind.desires.patterns import load_patterns
from storymind.errors import PREFIX, StorymindError, one_line_errors
from storymind.graph.aliases import load_aliases
from storymind.graph.people import load_people
from storymind.labels import LabelSets
from storymind.report.publish import check_nothing_is_lost, run_files, summary
from storymind.setup import FAILURES, RESULTS, Setup


def check_before_work(plans: Plans) -> None:
    # Imported here, as only a run with work to do needs the solvers and readers.
    from storymind.infer.stage import check_rules

    plan = plans.main
    config, setup = plan.config, plan.setup
    follow()
    lock_folder(RESULTS)
    lead()
    FAILURES.unlink(missing_ok=True)
    for name, folders in plans.folders_in_use.items():
        record_run(RESULTS, [config.output, name], plan.content, folders)
    check_nothing_is_lost(Path(config.output), run_files(setup.learns))
    if not all(Path(plan.folder("annotate"), shard).exists() for shard in plan.shards):
        find_jvm()
    load_people(config.graph.people)
    load_aliases(config.graph.aliases)
    load_patterns(config.desires.patterns)
    if setup.learns != "desires":
        JudgeManifest.load(setup.judge)
    labels: LabelSets = {task: known for task, known in setup.expected_labels.items() if known}
    at_hand = all(path.exists() for path in plan.corpora.values())
    # Without labels to check, `ingest` finds any mistake as soon as this would.
    if config.mode != "analyze" and at_hand and not Path(plan.folder("report")).exists():
        labels = _check_input(setup) or labels
    for settings in {
        used.config.infer.model_dump_json(): used.config.infer for used in plans.in_use
    }.values():
        check_rules(settings, labels)


def _check_input(setup: Setup) -> LabelSets | None:
    """Reads the input through. Gives the label sets that training would find in it."""
    from storymind.desires.gold import check_trainable
    from storymind.ingest.stories import Reader
    from storymind.train.examples import Splits, label_sets_of

    stories = Reader(setup.config.ingest, setup.expected_labels, reads_codes=True).read(setup.sources)
    labelled = [story for story in stories if story.coded or any(desire.status for desire in story.desires)]
    if setup.config.mode != "analyze" and not labelled:
        raise StorymindError(
            f"the input has no labels ({', '.join(setup.expected_labels)}) to {setup.config.mode} on; "
            "to apply a model to it, use `storymind analyze` or set mode to analyze"
        )
    if setup.learns == "desires":
        check_trainable(labelled)
    if not setup.trains:
        return None
    if not any(story.coded for story in labelled):
        raise StorymindError("the input's labels are of desires; to train on them, set learn to desires")
    Splits(labelled)
    return label_sets_of(labelled, setup.expected_labels)


def report_success(plan: Plan) -> None:
    if Path(plan.folder("publish"), "published").exists():  # not after a run up to some stage
        with one_line_errors():
            print(summary(Path(plan.config.output)), file=sys.stderr)


def report_failures() -> None:
    if FAILURES.exists():
        for message in dict.fromkeys(FAILURES.read_text(encoding="utf-8").splitlines()):
            print(PREFIX + message, file=sys.stderr)
