"""What the Snakefile's rules ask of the plan."""

import functools
import os
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from storymind.core.errors import StorymindError
from storymind.core.files import RESULTS
from storymind.core.parallel import MAX_THREADS
from storymind.core.stage import STAGES, Made, Stage, call
from storymind.dag.failures import FAILURES, ending_the_run
from storymind.dag.fingerprints import Hashes
from storymind.dag.ledger import record_run
from storymind.dag.lock import follow, lead, lock_folder
from storymind.dag.plan import Plan
from storymind.dag.stages import PUBLISHED
from storymind.nn.runtime import FOUND, best_precision
from storymind.report.summary import summary

SMALL_INPUT_BYTES = 30_000


class Rules:
    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        self._workflow = workflow
        self._checked: set[Path] = set()
        Plan.hashes = Hashes(RESULTS / "cache" / "digests.json")
        with ending_the_run():
            self.plan = Plan(config)
            self.resolved = self.plan.resolved
            self.shards = self.resolved.shard_names
            self.plan.version(STAGES["publish"])
        for device in ["cpu"] if self.resolved.device == "cpu" else FOUND:
            os.environ[FOUND[device]] = best_precision(device)
            workflow.register_envvars(FOUND[device])

    def folder(self, name: str) -> str:
        """A stage's, by the config. If that does not suit it, `needs` says so once it is asked for."""
        with suppress(StorymindError):
            return str(self.plan.version(STAGES[name]).folder)
        return str(RESULTS / name / "unplanned")

    def published(self, target: str) -> list[str]:
        return [str(Path(self.resolved.output, name)) for name in PUBLISHED[target]]

    def plan_of(self, wildcards: Any) -> Plan:
        return Plan.by_version.get(wildcards.get("version"), self.plan)

    def needs(self, name: str, ancient: Callable[[str], str]) -> Callable[[Any], dict[str, list[str]]]:
        """A rule's inputs. The user's files are none: they count by content, not by date."""

        def inputs(wildcards: Any) -> dict[str, list[str]]:
            with ending_the_run():
                plan, stage = self.plan_of(wildcards), STAGES[name]
                version = plan.version(stage)
                if wildcards.get("version") not in (None, version.folder.name):
                    raise StorymindError(
                        f"{version.folder.with_name(wildcards.version)} is not of these settings"
                    )
                if self._is_running:
                    self._prepare(plan, stage)
            shards = self.shards if stage.parts or stage.splits else [wildcards.part]

            def folders(made: Made) -> list[str]:
                parts = [made.part] if made.part else STAGES[made.stage].parts or shards
                return [str(plan.version_of(made).folder / part) for part in parts]

            corpora = {"corpora": [ancient(str(path)) for path in version.corpora]}
            return {made.name: folders(made) for made in plan.needs(stage)} | corpora

        return inputs

    def job(self, name: str) -> Callable[[Any, int], dict[str, Any]]:
        def job(wildcards: Any, threads: int) -> dict[str, Any]:
            """Taking `threads` keeps Snakemake from rerunning a job for what is not in its fingerprint."""
            plan = self.plan_of(wildcards)
            return {"overrides": plan.layers[1:], "cache": str(plan.version(STAGES[name]).cache)}

        return job

    def resources(self, megabytes: int, minutes: int, gpu: bool = False) -> dict[str, Any]:
        """What a job asks of a cluster. Each retry asks for more."""
        asked: dict[str, Any] = {
            "mem_mb": lambda wildcards, attempt: megabytes * attempt,
            "runtime": lambda wildcards, attempt: minutes * attempt,
        }
        if gpu:
            asked["gpu"] = lambda wildcards: (
                1 if self.plan_of(wildcards).resolved.runtime.kind == "cuda" else None
            )
        return asked

    def encoder_threads(self) -> int:
        """With little to read, the costly stages mostly load models, which they do side by side."""
        cores, has_little = (
            self._workflow.resource_settings.cores,
            self.resolved.input_bytes < SMALL_INPUT_BYTES,
        )
        is_downloaded = any(source.corpus for source in self.resolved.sources)
        shares = cores and has_little and not is_downloaded
        return min(max(cores // 2, 1), MAX_THREADS) if shares else MAX_THREADS

    def say_summary(self) -> None:
        if Path(self.folder("publish"), "published").exists():  # not after a run up to some stage
            with ending_the_run():
                print(summary(Path(self.resolved.output)), file=sys.stderr)

    @functools.cached_property
    def _is_running(self) -> bool:
        """Takes the lock if so. That is while Snakemake finds the jobs, as users can replace its hooks."""
        workflow = self._workflow
        if not workflow.is_main_process or workflow.execution_settings is None or workflow.dryrun:
            return False
        follow()
        lock_folder(RESULTS)
        lead()
        shutil.rmtree(FAILURES, ignore_errors=True)
        Plan.hashes.save()
        return True

    def _prepare(self, plan: Plan, stage: Stage) -> None:
        if (folder := plan.version(stage).folder) in self._checked:
            return
        self._checked.add(folder)
        if stage.name in PUBLISHED:
            record_run(RESULTS, self.resolved.output, stage.name, plan.content(), plan.folders(stage.name))
        if stage.check and not all((folder / part).exists() for part in stage.parts or self.shards):
            # Variants read the same stories, so those are read once.
            call(stage.check, [], plan.settings(stage), self.resolved)
