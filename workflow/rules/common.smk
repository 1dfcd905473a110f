import os
import sys
from pathlib import Path

# In a checkout, the rules and their jobs run the library beside them, whatever else is installed.
LIBRARY = Path(workflow.basedir, "workflow")
if Path(LIBRARY, "storymind").is_dir():
    sys.path.insert(0, str(LIBRARY))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [str(LIBRARY), os.getenv("PYTHONPATH")])))

from storymind.dag.checks import check_before_work, one_line_errors, report_failures, report_success
from storymind.dag.plan import Plan
from storymind.report.publish import ALWAYS_PUBLISHED, COMPARISON, EXPORT

with one_line_errors():
    plan = Plan(config)

MAX_THREADS = 8


wildcard_constraints:
    shard=r"\d+",


onstart:
    with one_line_errors():
        check_before_work(plan)


onsuccess:
    report_success(plan)


onerror:
    report_failures()


def shard(stage):
    return os.path.join(plan.folder(stage), "{shard}")


def shards(stage):
    return expand(shard(stage), shard=plan.shards)


def result(stage, name):
    return os.path.join(plan.folder(stage), name)


def trained(stage):
    """A model that this run makes. One from the config is known by its hash, not by its files' dates."""
    return result(stage, "model") if plan.setup.trains else []


def trained_judge():
    return result("tune_judge", "model") if plan.setup.learns == "desires" else []


def memory(megabytes):
    return lambda wildcards, attempt: megabytes * attempt
