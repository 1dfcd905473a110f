"""A stage is declared once. Fingerprints, rule inputs, checks, downloads and `Pipeline` derive from that."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from storymind.core.files import digest

STAGES: dict[str, "Stage"] = {}
MODEL, OUTPUTS = ("model",), ("outputs",)
ENCODING = ("torch", "transformers", "peft")


@dataclass(frozen=True, eq=False)
class Stage:
    """Functions are named as `module:function` within storymind, so that planning imports none of them.

    `run` gets what each of `needs` provides, in that order. By keyword it may take its `settings`, and from
    whoever runs it `threads`, `cache`, `folder`, `checkpoint` and `part`.
    """

    name: str
    run: str
    needs: tuple["str | Made", ...] = ()
    # A class of record, one for each story; `pyarrow.Table`; or `Path`, if it fills `folder` itself.
    provides: type = Path
    # By keyword, a name in the config or in `Resolved`. A file counts by its content.
    settings: Mapping[str, str] = field(default_factory=dict)
    # A job for each, which writes a folder of that name. Without any, the parts are the input's shards.
    parts: tuple[str, ...] = ()
    # One job reads the stories, and cuts them into all the shards.
    splits: bool = False
    # Those whose versions decide the result, and files of the package that `run` uses without importing them.
    libraries: tuple[str, ...] = ()
    code: tuple[str, ...] = ()
    # Downloads what it needs, besides the corpora and encoders that its settings name.
    fetch: str = ""
    # Finds mistakes before any job starts. Besides the settings, it may take anything of `Resolved`.
    check: str = ""
    # Loads its model for later calls in the same process.
    load: str = ""
    title: str = ""

    def __post_init__(self) -> None:
        STAGES[self.name] = self

    @property
    def inputs(self) -> list["Made"]:
        return [Made(need) if isinstance(need, str) else need for need in self.needs]


@dataclass(frozen=True)
class Made:
    """A setting's value where a stage of this run makes it, perhaps with `overrides` laid over the config."""

    stage: str
    part: str | None = None
    overrides: tuple[Mapping[str, Any], ...] = ()

    @property
    def name(self) -> str:
        is_variant = self.part or self.overrides
        return f"{self.stage}_{digest([self.part, self.overrides])[:8]}" if is_variant else self.stage


UNLABELLED = Made("graph", overrides=({"ingest": {"for_pretraining": True}},))


def supplied(value: Any, supply: Callable[[Made], Any]) -> Any:
    """`value`, with each `Made` in it replaced."""
    if isinstance(value, dict):
        return {key: supplied(part, supply) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(supplied(part, supply) for part in value)
    return supply(value) if isinstance(value, Made) else value


def call(function: str, needs: list[Any], offered: Mapping[str, Any], others: object = None) -> Any:
    """With whichever of `offered` it takes. `others` has any further arguments as attributes."""
    target = resolve_name(f"storymind.{function}")
    signature = inspect.signature(target)
    names = signature.parameters.keys() - signature.bind_partial(*needs).arguments.keys()
    wanted = (name for name in names if name in offered or others)
    return target(*needs, **{n: offered[n] if n in offered else getattr(others, n) for n in wanted})
