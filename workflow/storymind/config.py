"""The shape of `config.yaml`. The defaults and their explanations live in that file alone."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic import NonNegativeFloat as NonNegative
from pydantic import NonNegativeInt as Count
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Size

from storymind.errors import StorymindError, suggest
from storymind.files import ROOT, read_yaml

Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Share = Annotated[float, Field(gt=0, lt=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Corpus(Section):
    path: str | None = None
    url: str | None = None
    sha256: str | None = None


class Ingest(Section):
    text_column: str | None
    id_column: str | None
    labels: str
    label_columns: Names
    unselected_emotion_rating: Literal[0, 1]


class Annotate(Section):
    coreference: Literal["fastneural", "statistical", "neural"]
    window_tokens: Size
    max_sentence_tokens: Annotated[int, Field(ge=20)]
    java_heap_mb: Size


class GraphSettings(Section):
    connectives: str
    people: str
    without_relations: Names


class Pretrained(Section):
    name: str
    revision: str | None


class Backbone(Pretrained):
    adapter_rank: Size
    adapter_layers: Size
    adapter_modules: str


class EncoderSettings(Backbone):
    window_tokens: Annotated[int, Field(ge=32)]
    pooled_layers: Size


class NetworkSettings(Section):
    hidden: Size
    graph_layers: Count
    bases: Size
    dropout: Annotated[float, Field(ge=0, lt=1)]


class Schedule(Section):
    epochs: Count
    learning_rate: Positive
    batch_size: Size
    patience: Size
    seed: Count


class Tune(Schedule):
    start: Literal["model", "scratch"]


class Pretrain(Schedule):
    objective: Literal["none", "teacher"]
    input: Names
    stories: Annotated[int, Field(ge=2)]


class Teacher(Section):
    encoder: EncoderSettings
    tune: Schedule


class Infer(Section):
    solver: Literal["auto", "gurobi", "highs"]
    rules: str
    enable: Names
    disable: Names
    transition_weight: NonNegative
    threshold: Literal["tuned"] | Share
    time_limit_seconds: Positive


class JudgeEncoder(Backbone):
    sentences_before: Annotated[int, Field(ge=0, le=5)]
    max_tokens: Annotated[int, Field(ge=96, le=500)]


class DesireSettings(Section):
    patterns: str
    export_first_person_past: bool
    encoder: JudgeEncoder
    tune: Tune


class Baselines(Section):
    markers: str
    sentiment: Literal["vader", "corenlp"]
    sentence_encoder: Pretrained
    train: Schedule


class Report(Section):
    title: str


class Config(Section):
    input: Annotated[Names, Field(min_length=1)]
    output: str
    model: str
    mode: Literal["train", "evaluate", "analyze"]
    learn: Literal["states", "desires"]
    shards: Literal["auto"] | Size
    device: Literal["auto", "cpu", "cuda"]
    precision: Literal["auto", "float32", "bfloat16"]
    corpora: dict[str, Corpus]
    ingest: Ingest
    annotate: Annotate
    graph: GraphSettings
    encoder: EncoderSettings
    network: NetworkSettings
    pretrain: Pretrain
    teacher: Teacher
    tune: Tune
    train: Schedule
    infer: Infer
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


def load_config(*overrides: Mapping[str, Any]) -> Config:
    """The defaults with each of `overrides` laid over them in turn."""
    defaults = settings = read_settings(ROOT / "config.yaml")
    for override in overrides:
        settings = _merged(settings, override)
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise StorymindError(_explain(error, defaults)) from error


def _merged(base: Mapping[str, Any], override: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in override.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if nested else value
    # A revision is a commit of one encoder, and of no other.
    if "revision" in base and merged["name"] != base["name"] and merged["revision"] == base["revision"]:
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
        section = section.get(key, Corpus.model_fields)  # only a corpus can have a name of the user's
    reasons = [
        e["msg"].removeprefix("Input should be ")
        for e in error.errors()
        if list(e["loc"][: len(keys)]) == keys
    ]
    return f"setting '{'.'.join(keys)}' cannot be {first['input']!r}: expected {' or '.join(reasons)}"
