"""Where each stage's results go: `results/<stage>/<fingerprint>/`.

A fingerprint covers the stage's settings, its code, the files that it reads and the fingerprints
upstream of it. Planning must stay quick and import no torch, as every cluster job repeats it.
"""

import math
import os
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from storymind.annotate.install import CORENLP, installed_jars
from storymind.config import Backbone, load_config
from storymind.dag.identity import FileDigests, code_digest
from storymind.errors import StorymindError
from storymind.files import PACKAGE, ROOT, digest, locate
from storymind.ingest.sources import CORPUS_PREFIX, TABLE_SUFFIXES, Source, find_sources
from storymind.model.manifest import ADAPTER
from storymind.setup import RESULTS, Setup

BYTES_PER_SHARD = 20_000_000
NAMES_FILES: dict[str, Any] = {"input": True, "ingest": {"metadata", "sheet"}, "graph": {"aliases"}}
LEXICONS = ("wordnet", "connotation")
LIBRARIES = ("storymind", "snakemake", "torch", "transformers", "torch-geometric", "gurobipy", "scipy")


def _is_table(source: Mapping[str, Any]) -> bool:
    return not source["in_folder"] and Path(source["name"]).suffix.lower() in TABLE_SUFFIXES


class Plan:
    def __init__(
        self, settings: Mapping[str, Any], overrides: list[dict[str, Any]], digests: FileDigests
    ) -> None:
        self.overrides = overrides
        self.config = load_config(settings, *overrides)
        self.setup = Setup(self.config)
        self._digests = digests
        self._recipes: dict[str, str] = {}
        self._fingerprints: dict[str, str] = {}
        self._lineage: dict[str, list[str]] = {}
        others = self.config.teacher.others if self.setup.pretraining == "pretrain" else []
        self.teachers = [
            self,
            *(Plan(settings, [*overrides, {"teacher": other | {"others": []}}], digests) for other in others),
        ]

        sources = self.setup.sources + self.setup.unlabelled_sources
        self.corpora = {source.corpus: source.path for source in sources if source.corpus}
        self.lexicons = {
            name: self.setup.lexicon(name) for name in LEXICONS if not self.config.corpora[name].path
        }
        size = sum(
            source.path.stat().st_size
            for source in self.setup.sources
            if not (source.corpus or source.refusal)
        )
        self.input_bytes = size
        size = 0 if self.config.ingest.limit else size
        count = (
            max(math.ceil(size / BYTES_PER_SHARD), 1) if self.config.shards == "auto" else self.config.shards
        )
        self.shards = [f"{shard:04d}" for shard in range(count)]
        files = self._described(self.setup.sources)
        metadata = self.config.ingest.metadata and self._file(self.config.ingest.metadata)
        # Only a text file's name becomes an id; of a table's, only the suffix matters.
        unnamed = [one | {"name": Path(one["name"]).suffix} if _is_table(one) else one for one in files]
        self.content = digest([unnamed, metadata])[:12]
        self._add_states()
        self._add_desires()
        self._add_outputs()

    def folder(self, stage: str) -> str:
        return str(RESULTS / stage / self._fingerprints[stage])

    @property
    def versions(self) -> list[str]:
        return list(self._fingerprints.values())

    @property
    def folders(self) -> list[str]:
        """All under `results/` that it uses, as may a model that an earlier run left there."""
        models = (model.parent for model in (self.setup.model, self.setup.judge))
        kept = [os.path.relpath(folder) for folder in models if folder.is_relative_to(RESULTS.absolute())]
        return kept + [folder(stage) for stage in self._fingerprints for folder in (self.folder, self.cache)]

    def model_after(self, phase: str) -> str | list[str]:
        stage = self.setup.stage_after(phase)
        return str(Path(self.folder(stage), "model")) if stage else []

    def published(self, names: list[str]) -> list[str]:
        return [str(Path(self.config.output, name)) for name in names]

    def cache(self, stage: str) -> str:
        """Depends on nothing upstream: its keys hold all that a story's result is made from."""
        return str(RESULTS / "cache" / stage / self._recipes[stage])

    def record(self) -> dict[str, Any]:
        """What `run.json` says of the run before it starts."""
        with_text = self.config.report.text
        sample = ROOT / "resources" / "sample"
        return {
            "versions": {name: version(name) for name in LIBRARIES} | {"corenlp": self._corenlp()},
            "settings": self.config.model_dump(mode="json", exclude=None if with_text else NAMES_FILES),
            "inputs": [
                source if with_text else {"sha256": source["sha256"]}
                for source in self._described(self.setup.sources)
            ],
            "unlabelled_inputs": self._described(self.setup.unlabelled_sources),
            "input_is_sample": all(source.path.is_relative_to(sample) for source in self.setup.sources),
            "fingerprints": {stage: self._fingerprints[stage] for stage in self._lineage["report"]},
        }

    def _add_states(self) -> None:
        config, setup = self.config, self.setup
        runtime = [config.device, config.precision]
        reading = config.ingest.model_dump(exclude={"labels", "label_columns", "metadata"})
        reading["codes"] = config.mode != "analyze"
        annotating = [
            config.annotate.model_dump(exclude={"java_heap_mb", "time_limit_seconds"}),
            self._corenlp(),
        ]
        linking = [self._file(config.graph.people), setup.relations.model_dump()]
        start = self._folder(setup.start) if setup.trains and setup.start else None
        network = [config.network, runtime]

        self._add(
            "ingest",
            [],
            reading,
            list(setup.expected_labels.items()),
            self.content,
            self.shards,
        )
        # A story that stalled is not cached, so another time limit tries it again, and no other.
        self._add("annotate", ["ingest"], annotating, beside_cache=config.annotate.time_limit_seconds)
        self._add("graph", ["annotate"], linking, config.graph.aliases and self._file(config.graph.aliases))

        self._add(
            "ingest_unlabelled",
            ["ingest"],
            self._described(setup.unlabelled_sources),
            config.pretrain.stories,
        )
        self._add("annotate_unlabelled", ["ingest_unlabelled"], annotating, script="annotate")
        self._add("graph_unlabelled", ["annotate_unlabelled"], linking, script="graph")
        teacher = config.teacher
        self._add(
            "teacher",
            ["graph"],
            self._encoder(teacher.encoder),
            teacher.tune,
            network,
        )
        # The teacher is a setting too, so that each has a cache of its own.
        self._add("teach", ["graph_unlabelled", "teacher"], self._fingerprints["teacher"])
        encoder = self._encoder(setup.encoder)
        if setup.pretraining:
            taught = setup.pretraining == "pretrain"
            self._add(
                setup.pretraining,
                ["teach" if taught else "graph_unlabelled"],
                [member.folder("teach") for member in self.teachers if taught],
                encoder,
                config.pretrain.model_dump(exclude={"input"}),
                start,
                network,
                script="pretrain" if taught else "pretrain_unsupervised",
            )
        self._add("tune", [setup.pretraining or "graph"], encoder, config.tune, start, network)

        if setup.trains:
            source = setup.stage_after("encoder")
            self._add("embed", [source or "graph"], runtime, None if source else [encoder, start])
        else:
            encoder = self._encoder(setup.manifest.architecture.encoder)
            self._add("embed", ["graph"], runtime, encoder, self._digests.of([setup.model / ADAPTER]))
        self._add("train", ["embed"], config.train, start, network)
        rules = [config.infer.model_dump(include={"enable", "disable"}), self._file(config.infer.rules)]
        self._add(
            "potentials",
            ["train"],
            config.potentials,
            rules if config.potentials.training == "hinge" else None,
        )
        self._add(
            "predict",
            [setup.stage_after("training") or "embed"],
            None if setup.trains else self._folder(setup.model),
        )
        self._add(
            "infer", ["predict"], config.infer.model_dump(exclude={"rules"}), self._file(config.infer.rules)
        )

    def _add_desires(self) -> None:
        config, setup = self.config, self.setup
        runtime, desires, baselines = [config.device, config.precision], config.desires, config.baselines
        learns = setup.learns == "desires"
        start = self._folder(setup.judge_start) if learns and setup.judge_start else None
        self._add("find", ["graph"], self._file(desires.patterns))
        self._add("tune_judge", ["find"], self._encoder(desires.encoder), desires.tune, start, runtime)
        self._add(
            "judge",
            ["tune_judge" if learns else "find"],
            runtime,
            None if learns else self._folder(setup.judge),
        )
        self._add("desire_export", ["find"], desires.export_first_person_past)
        lexicons = [
            self._described(find_sources([f"{CORPUS_PREFIX}{name}"], config.corpora)) for name in LEXICONS
        ]
        self._add("desire_features", ["find"], self._file(baselines.markers), baselines.sentiment, lexicons)
        self._add(
            "desire_baseline",
            ["desire_features", "embed"],
            baselines.sentence_encoder,
            baselines.train,
            runtime,
        )
        self._add("desire_comparison", ["desire_baseline", "judge"])

    def _add_outputs(self) -> None:
        config = self.config
        self._add("evaluate", ["infer"])
        self._add("baseline", ["graph"], config.train, config.infer.threshold)
        self._add("embedding_analysis", [self.setup.stage_after("context") or "graph"], config.precision)
        self._add("evaluate_desires", ["judge"])
        self._add(
            "report",
            ["evaluate", "evaluate_desires"],
            config.report,
            self._described(self.setup.sources),
            self._folder(PACKAGE / "report" / "templates"),
            self._file("resources/accuracy.yaml"),
        )
        self._add("publish", ["report"], config.output)
        self._add("download", [], config.corpora, script="download_all")
        self._add("experiments", ["graph"], config, script="publish_extra")
        self._add("export_desires", ["desire_export"], config.output, script="publish_extra")
        self._add("compare_desires", ["desire_comparison"], config.output, script="publish_extra")

    def _add(
        self,
        stage: str,
        upstream: list[str],
        *settings: Any,
        script: str | None = None,
        beside_cache: Any = None,
    ) -> None:
        self._lineage[stage] = [*(earlier for name in upstream for earlier in self._lineage[name]), stage]
        self._recipes[stage] = digest([code_digest(script or stage), settings])[:12]
        self._fingerprints[stage] = digest(
            [self._recipes[stage], beside_cache, [self._fingerprints[name] for name in upstream]]
        )[:12]

    def _described(self, sources: list[Source]) -> list[dict[str, Any]]:
        local = [source.path for source in sources if not (source.corpus or source.refusal)]
        hashes = dict(zip(local, self._digests.of(local), strict=True))
        return [
            {"name": source.name, "in_folder": source.in_folder}
            | (
                self.config.corpora[source.corpus].model_dump()
                if source.corpus
                else {"sha256": hashes.get(source.path)}
            )
            for source in sources
        ]

    def _encoder(self, settings: Backbone) -> list[Any]:
        """An encoder in a folder has no revision, so its files stand for it."""
        return [settings.model_dump(), self._folder(locate(settings.name))]

    def _file(self, setting: str) -> str:
        if not (path := locate(setting)).is_file():
            raise StorymindError(f"no such file: {path}")
        return self._digests.of([path])[0]

    def _folder(self, folder: Path) -> list[str]:
        return self._digests.of(
            sorted(path for path in folder.glob("*") if path.is_file() and path.name[0] != ".")
        )

    @staticmethod
    def _corenlp() -> str:
        jars = installed_jars()
        return " ".join(jar.name for jar in jars if "corenlp" in jar.name) if jars else CORENLP[2]
