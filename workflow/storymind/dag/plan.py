"""Where each stage's results go: `results/<stage>/<fingerprint>/`.

Planning must stay quick and import no torch, as every cluster job repeats it.
"""

import dataclasses
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from storymind.config import INCIDENTAL, UNCACHED, Pretrained
from storymind.core.errors import StorymindError
from storymind.core.files import RESULTS, ROOT, digest
from storymind.core.migrations import TABLE_FORMAT
from storymind.core.stage import UNLABELLED, Made, Stage
from storymind.core.storage import arrow_type
from storymind.dag.fingerprints import Hashes, library_version
from storymind.dag.stages import PUBLISHED
from storymind.ingest.sources import Source
from storymind.pipeline import Pipeline

NAMES_FILES: dict[str, Any] = {"input": True, "ingest": {"metadata", "sheet"}, "graph": {"aliases"}}


class Version(NamedTuple):
    """`cache` depends on no need, as its keys hold what a story's result is made from."""

    folder: Path
    cache: Path
    named: list[Any]  # the files, sources and encoders in its settings

    @property
    def corpora(self) -> list[Path]:
        return [one.path for one in self.named if isinstance(one, Source) and one.corpus]


class Plan(Pipeline):
    hashes: ClassVar[Hashes]
    # A result is shared wherever fingerprints agree, so any plan with that version can make it.
    by_version: ClassVar[dict[str, "Plan"]] = {}

    def __init__(self, *layers: Mapping[str, Any]) -> None:
        super().__init__(*layers)
        self._versions: dict[str, Version] = {}

    def version(self, stage: Stage) -> Version:
        if stage.name not in self._versions:
            self._versions[stage.name] = version = self._planned(stage)
            self.by_version.setdefault(version.folder.name, self)
        return self._versions[stage.name]

    def version_of(self, made: Made) -> Version:
        plan, stage = self.maker(made)
        return plan.version(stage)

    def _planned(self, stage: Stage) -> Version:
        def seen(value: Any) -> Any:
            if isinstance(value, Path | Source | Pretrained):
                named.append(value)
            return [self.version_of(value).folder.name, value.part] if isinstance(value, Made) else value

        named: list[Any] = []
        own = [
            stage.run,
            list(map(self.hashes.of_code, (stage.run, *stage.code))),
            list(map(library_version, stage.libraries)),
            [TABLE_FORMAT, dataclasses.is_dataclass(stage.provides) and str(arrow_type(stage.provides))],
        ]
        whole = self.hashes.of_setting([self.settings(stage), stage.inputs], [INCIDENTAL], seen)
        cached = self.hashes.of_setting(self.settings(stage), [INCIDENTAL, UNCACHED], seen)
        folder, cache = (Path(stage.name, digest([own, settings])[:12]) for settings in (whole, cached))
        return Version(RESULTS / folder, RESULTS / "cache" / cache, list(dict.fromkeys(named)))

    def versions(self, target: str) -> list[Version]:
        return [plan.version(stage) for plan, stage in self.upstream(target)]

    def folders(self, target: str) -> list[Path]:
        """All under `results/` that a target uses, as it may a model that an earlier run left there."""
        versions = self.versions(target)
        files = (
            Path(os.path.relpath(one)) for each in versions for one in each.named if isinstance(one, Path)
        )
        kept = [Path(*file.parts[:3]) for file in files if file.is_relative_to(RESULTS)]
        return kept + [folder for version in versions for folder in (version.folder, version.cache)]

    def downloads(self) -> dict[str, list[Any]]:
        """The encoders, and the functions that fetch the rest, for every target that the config suits."""
        stages = []
        for target in PUBLISHED:
            with suppress(StorymindError):
                stages += [(plan.version(stage), stage) for plan, stage in self.upstream(target)]
        named = (one for version, _ in stages for one in version.named if isinstance(one, Pretrained))
        encoders = list(dict.fromkeys((one.name, one.revision) for one in named))
        return {"encoders": encoders, "functions": list({stage.fetch for _, stage in stages} - {""})}

    def content(self) -> str:
        """Stands for the input, whatever is done with it."""
        stored = [self.resolved.sources, self.resolved.ingest.metadata]
        return digest(self.hashes.of_setting(stored, (), lambda value: value))[:12]

    def record(self) -> dict[str, Any]:
        """What `run.json` says of the run before it starts."""
        resolved, stages = self.resolved, self.upstream("report")
        with_text, runtime = resolved.report.text, resolved.runtime
        libraries = sorted(
            {"storymind", "snakemake", "torch-geometric"}.union(*(one.libraries for _, one in stages))
        )
        pretrains = resolved.trains and (resolved.pretrained or resolved.rehearsal)

        def described(source: Source, is_named: bool = True) -> dict[str, Any]:
            name = {"name": source.name, "in_folder": source.in_folder} if is_named else {}
            if source.corpus:
                return name | resolved.corpora[source.corpus].model_dump()
            return name | {"sha256": None if source.refusal else self.hashes.of_path(source.path)}

        return {
            "versions": {name: library_version(name) for name in libraries} | {"corenlp": resolved.corenlp},
            "settings": resolved.config.model_dump(mode="json", exclude=None if with_text else NAMES_FILES),
            "runtime": {"device": runtime.kind, "precision": runtime.precision},
            "inputs": [described(source, with_text) for source in resolved.sources],
            "unlabelled_inputs": list(
                map(described, self.maker(UNLABELLED)[0].resolved.sources if pretrains else [])
            ),
            "input_is_sample": all(
                one.path.is_relative_to(ROOT / "resources" / "sample") for one in resolved.sources
            ),
            "fingerprints": {one.name: self.version(one).folder.name for plan, one in stages if plan is self},
        }
