"""The declared stages under one config: what each gets, and running them in one process."""

import importlib
from collections.abc import Iterable, Mapping
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from storymind.config import load_config
from storymind.core.cache import StoryCache
from storymind.core.files import PACKAGE, digest
from storymind.core.parallel import MAX_THREADS, usable_cores
from storymind.core.stage import STAGES, Made, Stage, call, supplied
from storymind.report.stages import ANALYSED
from storymind.resolved import Resolved

if TYPE_CHECKING:
    from storymind.result import Result

for declarations in sorted(PACKAGE.glob("*/stages.py")):
    importlib.import_module(f"storymind.{declarations.parent.name}.stages")


class Pipeline:
    def __init__(self, *layers: Mapping[str, Any], threads: int = 1) -> None:
        """`layers` are laid over the default config in turn."""
        self.layers, self.threads = layers, threads
        self.resolved = Resolved(load_config(*layers), threads)
        self._variants: dict[str, Self] = {}

    def settings(self, stage: Stage) -> dict[str, Any]:
        """All that the stage sees of the config."""
        return {keyword: attrgetter(name)(self.resolved) for keyword, name in stage.settings.items()}

    def needs(self, stage: Stage) -> list[Made]:
        needs = stage.inputs
        supplied(self.settings(stage), needs.append)
        return needs

    def maker(self, made: Made) -> tuple[Self, Stage]:
        if made.overrides and (key := digest(made.overrides)) not in self._variants:
            self._variants[key] = type(self)(*self.layers, *made.overrides)
        return self._variants[key] if made.overrides else self, STAGES[made.stage]

    def upstream(self, *names: str) -> list[tuple[Self, Stage]]:
        """The stages and all that they need, each under its own config, in an order in which they can run."""
        found: dict[tuple[Self, Stage], None] = {}

        def visit(pipeline: Self, stage: Stage) -> None:
            if (pipeline, stage) not in found:
                for made in pipeline.needs(stage):
                    visit(*pipeline.maker(made))
                found[pipeline, stage] = None

        for name in names:
            visit(self, STAGES[name])
        return list(found)

    def call(self, stage: Stage, supply: Any, **services: Any) -> Any:
        """Runs a stage. `supply` gives what each `Made` stands for."""
        offered = supplied(self.settings(stage), supply) | {"threads": self.threads} | services
        return call(stage.run, list(map(supply, stage.inputs)), offered)

    def run(self, names: Iterable[str], **given: list[Any]) -> dict[str, list[Any]]:
        """The records of the stages, and of all before them that are not `given`. It writes nothing."""
        stages = [stage for _, stage in self.upstream(*names) if stage.name not in given]
        for stage in filter(attrgetter("check"), stages):
            call(stage.check, [], self.settings(stage), self.resolved)
        for stage in stages:
            given[stage.name] = list(self.call(stage, lambda made: given[made.stage], cache=StoryCache()))
            if stage.load:  # or a later call would wait for it, if this one had no use for it
                call(stage.load, [], self.settings(stage))
        return given


def analyze(
    texts: str | Path | Iterable[str] | Mapping[Any, str],
    *,
    text_column: str | list[str] | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
    collection: bool = False,
    model: str | Path | None = None,
    config: Mapping[str, Any] | None = None,
) -> "Result":
    """Analyses a story, a list of them (numbered from 1), a mapping from ids to them, a table or a `Path`.

    `config` changes settings of `config.yaml`. Nothing is written to disk, and CoreNLP and the
    encoders stay loaded for the next call.
    """
    from storymind.ingest.stories import Reader  # the jobs of a workflow need no pandas
    from storymind.ingest.values import read_values

    given = {"text_column": text_column, "id_column": id_column, "sheet": sheet}
    own = {"mode": "analyze", "ingest": {name: value for name, value in given.items() if value is not None}}
    own |= {"layout": {"collection": True}} if collection else {}
    own |= {"model": str(model)} if model else {}
    pipeline = Pipeline(config or {}, own, threads=min(usable_cores(), MAX_THREADS))
    resolved = pipeline.resolved
    stories = list(read_values(texts, Reader(resolved.ingest, resolved.expected_labels)))
    made = pipeline.run(ANALYSED, ingest=stories)
    return call(
        "result:Result",
        [[made[name] for name in ANALYSED], made["embed"]],
        pipeline.settings(STAGES["report"]),
    )
