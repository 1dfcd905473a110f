"""The shape of `config.yaml`. The defaults and their explanations live in that file alone."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializationInfo,
    ValidationError,
)
from pydantic import NonNegativeFloat as NonNegative
from pydantic import NonNegativeInt as Count
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Size

from storymind.core.errors import StorymindError, suggest
from storymind.core.files import ROOT, locate, read_yaml


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_text(value: Any) -> Any:
    """A sheet or a column may be called 2024."""
    return str(value) if type(value) is int else value


Names = Annotated[list[str], BeforeValidator(_listed)]
Share = Annotated[float, Field(gt=0, lt=1)]


def _placed(value: str, info: SerializationInfo) -> str:
    """In the context `ELSEWHERE`, a path is written so that it names the same file from any folder."""
    moves = info.context == ELSEWHERE and not value.startswith(("resources/", "corpus:"))
    return str(locate(value)) if moves else str(value)


def _placed_if_folder(value: str, info: SerializationInfo) -> str:
    return _placed(value, info) if locate(value).is_dir() else value


class Located(str):
    """The name of a file, whose content counts in a fingerprint."""


# Marks a setting that changes no result, and one that changes none of those that a cache keeps.
INCIDENTAL, UNCACHED = "incidental", "uncached"
# The code of each part that a model may have.
IMPLEMENTATIONS = {
    "mentions": "storymind.states.mention_encoder:MentionEncoder",
    "story": "storymind.states.story_encoder:StoryEncoder",
    "node": "storymind.paper.encoder:NodeEncoder",
    "shared": "storymind.states.network:SharedNetwork",
    "paper": "storymind.paper.network:PaperNetwork",
    "potentials": "storymind.paper.potentials:load_potentials",
}
FREE_OF_WEIGHTS = {"window_tokens", "dropout"}
ELSEWHERE = {"folder": "another"}
File = Annotated[str, AfterValidator(Located), PlainSerializer(_placed)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Corpus(Section):
    path: File | None = None
    url: str | None = None
    sha256: str | None = None


class Ingest(Section):
    sheet: Annotated[str | None, BeforeValidator(_as_text)]
    text_column: Annotated[list[str], BeforeValidator(lambda value: _listed(_as_text(value)) or [])]
    id_column: Annotated[str | None, BeforeValidator(_as_text)]
    metadata: File | None
    limit: Size | None
    # The label sets that these come to count instead.
    labels: Annotated[File, INCIDENTAL]
    label_columns: Annotated[Names, INCIDENTAL]
    unselected_emotion_rating: Literal[0, 1]
    for_pretraining: bool


class Layout(Section):
    collection: bool


class Annotate(Section):
    coreference: Literal["none", "fastneural", "statistical", "neural"]
    window_tokens: Size
    max_sentence_tokens: Annotated[int, Field(ge=20)]
    java_heap_mb: Annotated[Size, INCIDENTAL]
    time_limit_seconds: Annotated[Positive, UNCACHED]  # a story that stalled is not kept


class GraphSettings(Section):
    connectives: Annotated[
        str, PlainSerializer(lambda value, info: value if value == "model" else _placed(value, info))
    ]
    people: File
    aliases: File | None
    without_relations: Names


class Pretrained(Section):
    name: Annotated[str, PlainSerializer(_placed_if_folder)]
    revision: str | None


class Backbone(Pretrained):
    adapter_rank: Count
    adapter_layers: Size
    adapter_modules: str
    layers: Size | None = None
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1


class EncoderSettings(Backbone):
    window_tokens: Annotated[int, Field(ge=32)]
    pooled_layers: Size
    reading: Literal["mentions", "story", "node"] = "story"

    def fits(self, other: "EncoderSettings", *but: str) -> bool:
        """Whether the same weights serve both."""
        free = FREE_OF_WEIGHTS.union(but)
        return self.model_dump(exclude=free) == other.model_dump(exclude=free)


class NetworkSettings(Section):
    hidden: Size
    graph_layers: Count
    bases: Count
    dropout: Annotated[float, Field(ge=0, lt=1)]
    design: Literal["shared", "paper"] = "shared"
    label_correlation: bool = False


class NetworkChoice(NetworkSettings):
    graph_layers: Literal["auto"] | Count  # type: ignore[assignment]


class Schedule(Section):
    epochs: Count
    learning_rate: Positive
    batch_size: Size
    patience: Size
    seed: Count
    checkpoint_seconds: Annotated[NonNegative, INCIDENTAL] = 60
    accumulate: Size = 1
    warm_up: NonNegative = 0.06
    optimizer: Literal["adam", "roberta", "sgd"] = "adam"

    @property
    def part_size(self) -> int:
        return -(-self.batch_size // self.accumulate)


class Tune(Schedule):
    start: Literal["model", "scratch"]


class Train(Schedule):
    calibrate: Literal["none", "all", "cued"]


class Pretrain(Schedule):
    objective: Literal["none", "teacher", "rehearsal", "masking", "link", "sentiment"]
    input: Annotated[list[File], BeforeValidator(_listed), INCIDENTAL]  # its stories count instead
    stories: Annotated[int, Field(ge=2)]


class Teacher(Section):
    encoder: EncoderSettings
    tune: Schedule
    others: list[dict[str, Any]]


class PotentialSettings(Schedule):
    training: Literal["none", "local", "hinge"]
    hidden: Size


class Variant(Section):
    presets: Names = []
    settings: dict[str, Any] = {}
    seeds: list[Count] = []
    baseline: Literal["random", "frequent", "tfidf"] | None = None


class Experiments(Section):
    seeds: Annotated[list[Count], Field(min_length=1)]
    variants: dict[str, Variant]
    embeddings: Names


class Infer(Section):
    solver: Literal["auto", "gurobi", "highs"]
    rules: File
    enable: Names
    disable: Names
    transition_weight: Literal["auto"] | NonNegative
    threshold: Literal["tuned"] | Share
    time_limit_seconds: Positive


class JudgeEncoder(Backbone):
    sentences_before: Annotated[int, Field(ge=0, le=5)]
    max_tokens: Annotated[int, Field(ge=96, le=500)]


class DesireSettings(Section):
    patterns: File
    export_first_person_past: bool
    encoder: JudgeEncoder
    tune: Tune


class CharacterEncoder(Backbone):
    adapter_rank: Size
    dropout: Annotated[float, Field(ge=0, le=0)] = 0  # training has its own, above the encoder
    window_tokens: Annotated[int, Field(ge=64, le=512)]


class CharacterCorpus(Section):
    path: File
    lessons: Size


class CharacterSettings(Section):
    corpora: list[CharacterCorpus]
    encoder: CharacterEncoder
    tune: Tune


class Baselines(Section):
    markers: File
    sentiment: Literal["vader", "corenlp"]
    sentence_encoder: Pretrained
    train: Schedule


class Report(Section):
    title: str
    text: bool


class Config(Section):
    input: Annotated[Names, Field(min_length=1)]
    output: str
    model: File
    mode: Literal["train", "evaluate", "analyze"]
    learn: Literal["states", "desires"]
    shards: Literal["auto"] | Size
    device: Literal["auto", "cpu", "cuda"]
    precision: Literal["auto", "float32", "bfloat16", "int8"]
    corpora: dict[str, Corpus]
    ingest: Ingest
    layout: Layout
    annotate: Annotate
    characters: CharacterSettings
    graph: GraphSettings
    encoder: EncoderSettings
    network: NetworkChoice
    pretrain: Pretrain
    teacher: Teacher
    tune: Tune
    train: Train
    potentials: PotentialSettings
    infer: Infer
    experiments: Experiments
    desires: DesireSettings
    baselines: Baselines
    report: Report


def json_schema() -> dict[str, Any]:
    """For editors. Nothing is required, since a config file holds only what it changes."""
    schema = Config.model_json_schema()
    for section in (schema, *schema["$defs"].values()):
        section.pop("required", None)
    return schema


def read_settings(path: Path) -> dict[str, Any]:
    return read_yaml(path, dict[str, Any])


def preset(name: str) -> dict[str, Any]:
    presets = {path.stem: path for path in (ROOT / "workflow" / "presets").glob("*.yaml")}
    if name not in presets:
        raise StorymindError(f"unknown preset '{name}'; {suggest(name, presets)}")
    return read_settings(presets[name])


def load_config(*overrides: Mapping[str, Any]) -> Config:
    """The defaults with each of `overrides` laid over them in turn."""
    defaults = settings = _defaults()
    for override in overrides:
        settings = _merged(settings, override)
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise StorymindError(_explain(error, defaults)) from error


@functools.cache
def _defaults() -> dict[str, Any]:
    return read_settings(ROOT / "config.yaml")


def _merged(base: Mapping[str, Any], override: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in override.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if nested else value
    # A revision is a commit of one encoder, and of no other.
    if (
        {"name", "revision"} <= base.keys()
        and merged["name"] != base["name"]
        and merged["revision"] == base["revision"]
    ):
        merged["revision"] = None
    return merged


def _explain(error: ValidationError, defaults: Mapping[str, Any]) -> str:
    first = error.errors()[0]
    keys: list[str] = []
    section: Any = defaults
    for key in map(str, first["loc"]):
        if not isinstance(section, Mapping):
            break
        keys.append(key)
        if first["type"] == "extra_forbidden" and len(keys) == len(first["loc"]):
            return f"unknown setting '{'.'.join(keys)}'; {suggest(key, section)}"
        # A corpus or a variant has a name of the user's.
        section = section.get(key, dict.fromkeys((Variant if "variants" in keys else Corpus).model_fields))
    reasons = [
        e["msg"].removeprefix("Input should be ")
        for e in error.errors()
        if list(e["loc"][: len(keys)]) == keys
    ]
    return f"setting '{'.'.join(keys)}' cannot be {first['input']!r}: expected {' or '.join(reasons)}"
