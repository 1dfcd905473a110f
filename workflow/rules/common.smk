import os
import sys
from pathlib import Path

# In a checkout, the rules and their jobs run the library beside them, whatever else is installed.
LIBRARY = Path(workflow.basedir, "workflow")
if Path(LIBRARY, "storymind").is_dir():
    sys.path.insert(0, str(LIBRARY))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [str(LIBRARY), os.getenv("PYTHONPATH")])))

from storymind.dag.checks import check_before_work, one_line_errors, report_failures, report_success
from storymind.dag.variants import Plans
from storymind.parallel import MAX_THREADS
from storymind.report.publish import ALWAYS_PUBLISHED, COMPARISON, EXPERIMENTS, EXPORT

with one_line_errors():
    plans = Plans(config)
plan = plans.main

SMALL_INPUT_BYTES = 30_000


wildcard_constraints:
    shard=r"\d+",
    version=r"[0-9a-f]+",


onstart:
    with one_line_errors():
        check_before_work(plans)


onsuccess:
    report_success(plan)


onerror:
    report_failures()


def result(stage, name):
    """A file of a stage, as the config has it."""
    return os.path.join(plan.folder(stage), name)


def versioned(stage, name):
    """A file of a stage that teachers and experiments run in several versions."""
    return os.path.join("results", stage, "{version}", name)


def plan_of(wildcards):
    return plans.of(wildcards.get("version"))


def made(stage, name):
    return lambda wildcards: os.path.join(plan_of(wildcards).folder(stage), name)


def shard(stage):
    return lambda wildcards: made(stage, wildcards.shard)(wildcards)


def shards(stage):
    return lambda wildcards: [made(stage, shard)(wildcards) for shard in plan.shards]


def model_after(phase):
    """A model that this run makes. One from the config is known by its hash, not by its files' dates."""
    return lambda wildcards: plan_of(wildcards).model_after(phase)


def trained_judge():
    return result("tune_judge", "model") if plan.setup.learns == "desires" else []


def teachers(wildcards):
    return [os.path.join(teacher.folder("teacher"), "model") for teacher in plan_of(wildcards).teachers]


def taught(wildcards):
    return [
        os.path.join(teacher.folder("teach"), shard)
        for teacher in plan_of(wildcards).teachers
        for shard in plan.shards
    ]


def corpora(wildcards):
    return [ancient(str(path)) for path in plan_of(wildcards).corpora.values()]


def cache(stage):
    return lambda wildcards: plan_of(wildcards).cache(stage)


def variant(wildcards, threads):
    """Taking `threads` keeps Snakemake from rerunning a job for a setting that is not in its fingerprint."""
    return plan_of(wildcards).overrides


def encoder_threads():
    """With little to encode, `embed` and `judge` mostly load their models, which they can do side by side."""
    has_little = plan.input_bytes < SMALL_INPUT_BYTES or os.path.exists(os.path.join("results", "report"))
    cores = workflow.resource_settings.cores
    return (
        min(max(cores // 2, 1), MAX_THREADS)
        if cores and has_little and not plan.setup.learns
        else MAX_THREADS
    )


def needs(megabytes, minutes, gpu=False):
    """What a job asks of a cluster. Each retry asks for more."""
    return {
        "mem_mb": lambda wildcards, attempt: megabytes * attempt,
        "runtime": lambda wildcards, attempt: minutes * attempt,
    } | ({"gpu": lambda wildcards: 1 if plan_of(wildcards).config.device == "cuda" else None} if gpu else {})
