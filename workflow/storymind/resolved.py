"""What a config comes to. A stage declares these names, or those of the config, as its settings."""

import math
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from storymind.annotate.install import corenlp_version
from storymind.characters.manifest import CharactersManifest
from storymind.config import (
    FREE_OF_WEIGHTS,
    CharacterCorpus,
    CharacterEncoder,
    Config,
    EncoderSettings,
    NetworkSettings,
    Variant,
    load_config,
    preset,
)
from storymind.core.errors import StorymindError, suggest
from storymind.core.files import RESULTS, locate, read_yaml
from storymind.core.labels import ExpectedLabels, LabelSets, load_label_sets, normal
from storymind.core.records import Story
from storymind.core.stage import UNLABELLED, Made
from storymind.desires.manifest import JudgeManifest
from storymind.graph.relations import Connectives, Relations
from storymind.ingest.sources import Source, corpus_source, find_sources
from storymind.nn.runtime import Runtime
from storymind.nn.stored import PARTS, find_model
from storymind.states.manifest import EncoderWeights, Manifest, Recipe

BYTES_PER_SHARD = 20_000_000
GRAPH_LAYERS, OF_GRAPH = 2, ("link", "sentiment")
# All variants read the same stories.
SHARED_SETTINGS = {"input", "output", "mode", "learn", "shards", "corpora", "experiments"}


class Resolved:
    def __init__(self, config: Config, threads: int = 1) -> None:
        self.config, self.corenlp = config, corenlp_version()
        self.runtime = Runtime.choose(config.device, config.precision, threads)
        self.learns = config.learn if config.mode == "train" else None
        self.trains = self.learns == "states"
        self.hinge_inference = config.infer if config.potentials.training == "hinge" else None
        self.sentiment_parser = config.annotate if config.baselines.sentiment == "corenlp" else None

        is_input = not config.ingest.for_pretraining
        self.reading = config.ingest if is_input else load_config().ingest
        self.reads_codes = is_input and config.mode != "analyze"
        labelled = Made("ingest", overrides=({"ingest": {"for_pretraining": False}},))
        self.labelled_input = None if is_input else (labelled, config.pretrain.stories)

        # The models: those that the config names, and those that stages of this run make.
        stored = (find_model(locate(config.model), part) for part in PARTS)
        self.stored_states, stored_judge, self.stored_reader = stored
        self.reader_start = self.stored_reader if config.characters.tune.start == "model" else None
        self.manifest, objective = Manifest.load(self.stored_states), config.pretrain.objective
        rehearses = objective == "rehearsal"
        self.teacher_model = self.stored_states if rehearses else Made("tune_teacher")
        rehearsal = UNLABELLED, Made("teach"), config.pretrain.epochs
        self.rehearsal = rehearsal if rehearses and config.tune.epochs else None
        others: list[Any] = [({"teacher": other | {"others": []}},) for other in config.teacher.others]
        self.teachers = [Made("tune_teacher"), *(Made("tune_teacher", overrides=other) for other in others)]
        self.taught = [Made("teach", overrides=teacher.overrides) for teacher in self.teachers]
        first = {"none": None, "rehearsal": None, "teacher": Made("distil")}
        self.pretrained = first.get(objective, Made("pretrain"))
        # The paper's encoder is made of the label sets, which only `tune` looks for.
        tunes = config.tune.epochs or self.encoder_in_use.reading == "node"
        self.tuned = Made("tune") if tunes else self.pretrained
        trained = Made("train" if config.potentials.training == "none" else "potentials")
        self.states_model = trained if self.trains else self.stored_states
        self.first_graph_model = Made("pretrain" if objective in OF_GRAPH else "train")
        self.trained_model = {"states": trained, "desires": Made("tune_judge"), None: None}[self.learns]
        self.judge_start = stored_judge if config.desires.tune.start == "model" else None
        self.judge_model = Made("tune_judge") if self.learns == "desires" else stored_judge
        self.judge_encoder = None if self.learns == "desires" else JudgeManifest.load(stored_judge).encoder

    def __getattr__(self, name: str) -> Any:
        return getattr(self.config, name)

    @cached_property
    def sources(self) -> list[Source]:
        if not (names := self.config.pretrain.input if self.labelled_input else self.config.input):
            raise StorymindError("pre-training needs unlabelled stories; name them in pretrain.input")
        return find_sources(names, self.config.corpora, [Path(self.config.output), RESULTS])

    @property
    def input_names(self) -> list[str]:
        return [source.name for source in self.sources]

    @cached_property
    def input_bytes(self) -> int:
        return sum(one.path.stat().st_size for one in self.sources if not (one.corpus or one.refusal))

    @cached_property
    def shard_names(self) -> list[str]:
        if self.labelled_input:  # cut as the input is, whose fingerprint is in its own
            return []
        enough = 1 if self.config.ingest.limit else max(math.ceil(self.input_bytes / BYTES_PER_SHARD), 1)
        return [f"{n:04d}" for n in range(enough if self.config.shards == "auto" else self.config.shards)]

    @cached_property
    def reader_encoder(self) -> CharacterEncoder:
        return CharactersManifest.load(self.stored_reader).encoder

    @property
    def reader_corpora(self) -> list[CharacterCorpus]:
        if not self.config.characters.corpora:
            raise StorymindError("train_characters needs labelled texts; name them in characters.corpora")
        return self.config.characters.corpora

    @property
    def wordnet(self) -> Source:
        return corpus_source("wordnet", self.config.corpora)

    @property
    def connotation(self) -> Source:
        return corpus_source("connotation", self.config.corpora)

    @cached_property
    def expected_labels(self) -> ExpectedLabels:
        if not self.trains:
            return self.manifest.architecture.labels
        sets = load_label_sets(self.config.ingest.labels)
        wanted = list(map(normal, self.config.ingest.label_columns)) or list(sets)
        return {task: sets.get(task) for task in [*sets, *wanted] if task in wanted}

    @cached_property
    def labelled_stories(self) -> list[Story] | None:
        """For early checks. It reads the input through, if that must have labels and is at hand."""
        if not self.reads_codes or not all(source.path.exists() for source in self.sources):
            return None
        from storymind.ingest.stories import Reader  # planning needs no readers

        stories = Reader(self.config.ingest, self.expected_labels, True).read(self.sources)
        if labelled := [one for one in stories if one.coded or any(desire.status for desire in one.desires)]:
            return labelled
        raise StorymindError(
            f"the input has no labels ({', '.join(self.expected_labels)}) to {self.config.mode} on; "
            "to apply a model to it, use `storymind analyze` or set mode to analyze"
        )

    @property
    def input_labels(self) -> LabelSets:
        from storymind.states.examples import label_sets_of

        known = {task: labels for task, labels in self.expected_labels.items() if labels}
        return label_sets_of(self.labelled_stories, self.expected_labels) if self.labelled_stories else known

    @cached_property
    def relations(self) -> Relations:
        settings, known = self.config.graph, self.manifest.architecture.relations
        own = settings.connectives != "model" and read_yaml(locate(settings.connectives), Connectives)
        relations = (Relations.of(own) if own else known).without(settings.without_relations)
        if not self.trains and (new := set(relations.names) - set(known.names)):
            raise StorymindError(
                f"the model was not trained with the relation '{min(new)}'; train one that is"
            )
        return relations

    @cached_property
    def encoder_in_use(self) -> EncoderSettings:
        settings, stored = self.config.encoder, self.manifest.architecture.encoder
        if self.trains and self.config.tune.start == "model" and settings.fits(load_config().encoder):
            return stored.model_copy(update=settings.model_dump(include=FREE_OF_WEIGHTS))
        return settings if self.trains else stored

    @property
    def network_in_use(self) -> NetworkSettings:
        config, settings = self.config, self.config.network.model_dump()
        if settings["graph_layers"] == "auto":
            has_own_relations = config.graph.connectives != "model" or config.graph.without_relations
            uses_graph = (
                has_own_relations or config.pretrain.objective in OF_GRAPH or config.experiments.variants
            )
            stored = self.manifest.architecture.network.graph_layers
            settings["graph_layers"] = stored or GRAPH_LAYERS * bool(uses_graph)
        return NetworkSettings(**settings)

    @property
    def recipe(self) -> Recipe:
        earlier = self.stored_states if self.config.tune.start == "model" else None
        return Recipe(self.encoder_in_use, self.network_in_use, self.relations, self.expected_labels, earlier)

    @property
    def teacher_recipe(self) -> Recipe:
        return Recipe(
            self.config.teacher.encoder, self.network_in_use, self.relations, self.expected_labels, None
        )

    @property
    def tune_start(self) -> Made | Recipe:
        return self.pretrained or self.recipe

    @property
    def train_start(self) -> Made | Recipe:
        return self.tuned or self.recipe

    @property
    def encoder_weights(self) -> Made | EncoderWeights:
        if not self.trains:
            return EncoderWeights.of(self.stored_states)
        return self.tuned or EncoderWeights(self.encoder_in_use, {}, self.recipe.adapter)

    @cached_property
    def variant_runs(self) -> list[tuple[str, int, Made]]:
        if not self.trains:
            raise StorymindError("experiments train on a labelled states table, so mode must be train")
        runs = []
        for name, variant in (self.config.experiments.variants or {"as configured": Variant()}).items():
            try:
                runs += [(name, seed, made) for seed, made in self._runs(variant)]
            except StorymindError as error:
                raise StorymindError(f"the variant '{name}': {error}") from error
        return runs

    @property
    def variant_analyses(self) -> dict[str, Made]:
        first = {name: made.overrides for name, _, made in reversed(self.variant_runs) if not made.part}
        for name in set(wanted := self.config.experiments.embeddings) - set(first):
            raise StorymindError(
                f"experiments.embeddings: no network called '{name}'; {suggest(name, first)}"
            )
        return {name: Made("embedding_analysis", overrides=first[name]) for name in wanted}

    def _runs(self, variant: Variant) -> Iterator[tuple[int, Made]]:
        overrides = [*map(preset, variant.presets), variant.settings]
        if shared := SHARED_SETTINGS & {key for override in overrides for key in override}:
            raise StorymindError(f"a variant cannot change '{min(shared)}'")
        _ = Resolved(load_config(self.config.model_dump(), *overrides)).relations
        for seed in variant.seeds or self.config.experiments.seeds:
            seeds = {section: {"seed": seed} for section in ("tune", "train", "potentials")}
            yield (
                seed,
                Made("baseline" if variant.baseline else "evaluate", variant.baseline, (*overrides, seeds)),
            )
