"""What a config comes to: its files, its model, and the labels and relations in force."""

from functools import cached_property
from pathlib import Path

from storymind.config import FREE_OF_WEIGHTS, Config, EncoderSettings, load_config
from storymind.errors import StorymindError
from storymind.files import locate, read_yaml
from storymind.graph.relations import Connectives, Relations
from storymind.ingest.sources import Source, download_path, find_sources
from storymind.labels import LabelSets, load_label_sets, normal
from storymind.model.manifest import PARTS, SHIPPED, Architecture, Manifest, find_model

RESULTS = Path("results")
# Each failed job adds a line, and the run ends by showing them.
FAILURES = RESULTS / "failures.txt"


class Setup:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.learns = config.learn if config.mode == "train" else None
        self.trains = self.learns == "states"
        objective = config.pretrain.objective if self.trains else "none"
        self.pretraining = {"none": None, "teacher": "pretrain"}.get(objective, f"pretrain_{objective}")

    def stage_after(self, phase: str) -> str | None:
        """The stage of this run whose model stands at the end of a phase, if there is one.

        `context` is the earliest model with a trained graph network.
        """
        config = self.config
        # The paper's encoder is made of the label sets, which only `tune` looks for.
        tunes = config.tune.epochs or self.encoder.reading == "node"
        stages = {
            "pretraining": self.pretraining,
            "encoder": "tune" if tunes else self.pretraining,
            "context": self.pretraining if config.pretrain.objective in ("link", "sentiment") else "train",
            "training": "train" if config.potentials.training == "none" else "potentials",
        }
        return stages[phase] if self.trains else None

    @property
    def downloads(self) -> dict[str, Path]:
        corpora = self.config.corpora.items()
        return {
            name: download_path(name, corpus) for name, corpus in corpora if corpus.url and not corpus.path
        }

    @cached_property
    def sources(self) -> list[Source]:
        return find_sources(self.config.input, self.config.corpora, [Path(self.config.output), RESULTS])

    @cached_property
    def unlabelled_sources(self) -> list[Source]:
        if not self.pretraining:
            return []
        if not self.config.pretrain.input:
            raise StorymindError("pre-training needs unlabelled stories; name them in pretrain.input")
        return find_sources(
            self.config.pretrain.input, self.config.corpora, [Path(self.config.output), RESULTS]
        )

    @cached_property
    def model(self) -> Path:
        return self._part("states")

    @cached_property
    def judge(self) -> Path:
        return self._part("desires")

    @cached_property
    def judge_start(self) -> Path | None:
        return self.judge if self.config.desires.tune.start == "model" else None

    def lexicon(self, name: str) -> Path:
        corpus = self.config.corpora[name]
        return locate(corpus.path) if corpus.path else download_path(name, corpus)

    def _part(self, part: str) -> Path:
        """A model that has only one part takes the other from the shipped model."""
        path = locate(self.config.model)
        if not any(find_model(path, name) for name in PARTS):
            raise StorymindError(f"no model in {path}; give the folder that `storymind train` wrote")
        return find_model(path, part) or SHIPPED / part

    @cached_property
    def manifest(self) -> Manifest:
        return Manifest.load(self.model)

    @cached_property
    def start(self) -> Path | None:
        """The model that training starts from."""
        return self.model if self.config.tune.start == "model" else None

    @cached_property
    def expected_labels(self) -> dict[str, list[str] | None]:
        if not self.trains:
            return dict(self.manifest.architecture.labels)
        sets = load_label_sets(self.config.ingest.labels)
        wanted = list(map(normal, self.config.ingest.label_columns)) or list(sets)
        return {task: sets.get(task) for task in [*sets, *wanted] if task in wanted}

    @cached_property
    def encoder(self) -> EncoderSettings:
        """The one that training uses."""
        settings = self.config.encoder
        if self.start and settings.fits(load_config().encoder):
            return self.manifest.architecture.encoder.model_copy(
                update=settings.model_dump(include=FREE_OF_WEIGHTS)
            )
        return settings

    def architecture(self, labels: LabelSets, encoder: EncoderSettings | None = None) -> Architecture:
        config = self.config
        return Architecture(
            encoder=encoder or self.encoder, network=config.network, labels=labels, relations=self.relations
        )

    @cached_property
    def relations(self) -> Relations:
        settings = self.config.graph
        if settings.connectives == "model":
            return self.manifest.architecture.relations.without(settings.without_relations)
        relations = Relations.of(read_yaml(locate(settings.connectives), Connectives)).without(
            settings.without_relations
        )
        if not self.trains and (
            new := set(relations.names) - set(self.manifest.architecture.relations.names)
        ):
            raise StorymindError(
                f"the model was not trained with the relation '{min(new)}'; train one that is"
            )
        return relations
