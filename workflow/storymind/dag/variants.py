"""The plan of the config, and those of its experiments. A result is shared wherever fingerprints agree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from storymind.config import Variant, read_settings
from storymind.dag.identity import FileDigests, code_digest
from storymind.dag.plan import Plan
from storymind.errors import StorymindError, one_line_errors, suggest
from storymind.files import PACKAGE, ROOT, digest
from storymind.setup import RESULTS

PRESETS = ROOT / "workflow" / "presets"
# All variants read the same stories.
SHARED_SETTINGS = {"input", "output", "mode", "learn", "shards", "corpora", "experiments"}


@dataclass(frozen=True)
class Run:
    variant: str
    seed: int
    plan: Plan
    metrics: str


class Plans:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings = settings
        self._digests = FileDigests(RESULTS / "cache" / "digests.json")
        self.main = Plan(settings, [], self._digests)
        self._by_version: dict[str | None, Plan] = {None: self.main}
        self._register(self.main)
        self._runs: list[Run] | None = None

    def of(self, version: str | None) -> Plan:
        if version not in self._by_version:
            _ = self.runs
        return self._by_version[version]

    @property
    def in_use(self) -> list[Plan]:
        """The experiments are planned only when a target asks for them."""
        return [self.main, *(run.plan for run in self._runs or [])]

    @property
    def folders_in_use(self) -> dict[str, list[str]]:
        def of(plans: list[Plan]) -> list[str]:
            return [folder for plan in plans for member in plan.teachers for folder in member.folders]

        if self._runs is None:
            return {"run": of([self.main])}
        return {"experiments": [*of(self.in_use), str(Path(self.comparison).parent)]}

    @property
    def runs(self) -> list[Run]:
        if self._runs is None:
            with one_line_errors():
                self._runs = list(self._plan_runs())
            self._by_version[Path(self.comparison).parent.name] = self.main
        return self._runs

    @cached_property
    def analyses(self) -> dict[str, str]:
        first = {run.variant: run.plan for run in reversed(self.runs)}
        return {
            name: str(Path(first[name].folder("embedding_analysis"), "analysis.parquet"))
            for name in self.main.config.experiments.embeddings
        }

    @property
    def comparison(self) -> str:
        templates = self._digests.of(sorted((PACKAGE / "report" / "templates").glob("*.*")))
        runs = [(run.variant, run.seed, run.metrics) for run in self.runs]
        version = digest([code_digest("comparison"), templates, runs, self.analyses])[:12]
        return str(RESULTS / "comparison" / version / "outputs")

    def _plan_runs(self) -> Iterator[Run]:
        experiments = self.main.config.experiments
        if not self.main.setup.trains:
            raise StorymindError("experiments train on a labelled states table, so mode must be train")
        variants = experiments.variants or {"as configured": Variant()}
        for name in experiments.embeddings:
            if name not in variants or variants[name].baseline:
                raise StorymindError(
                    f"experiments.embeddings: no network called '{name}'; {suggest(name, variants)}"
                )
        for name, variant in variants.items():
            try:
                overrides = overrides_of(variant)
                if shared := SHARED_SETTINGS & {key for override in overrides for key in override}:
                    raise StorymindError(f"a variant cannot change '{min(shared)}'")
                for seed in variant.seeds or experiments.seeds:
                    seeds = {section: {"seed": seed} for section in ("tune", "train", "potentials")}
                    self._register(plan := Plan(self._settings, [*overrides, seeds], self._digests))
                    stage, file = (
                        ("baseline", variant.baseline) if variant.baseline else ("evaluate", "metrics")
                    )
                    yield Run(name, seed, plan, str(Path(plan.folder(stage), f"{file}.parquet")))
            except StorymindError as error:
                raise StorymindError(f"the variant '{name}': {error}") from error

    def _register(self, plan: Plan) -> None:
        for member in (plan, *plan.teachers):
            for version in member.versions:
                self._by_version.setdefault(version, member)


def overrides_of(variant: Variant) -> list[dict[str, Any]]:
    return [*map(_preset, variant.presets), variant.settings]


def _preset(name: str) -> dict[str, Any]:
    presets = {path.stem: path for path in PRESETS.glob("*.yaml")}
    if name not in presets:
        raise StorymindError(f"unknown preset '{name}'; {suggest(name, presets)}")
    return read_settings(presets[name])
