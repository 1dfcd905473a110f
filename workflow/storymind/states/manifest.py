"""The states model's `model.json`, and plans for one. Nothing here imports torch."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import BaseModel, Field

from storymind.config import IMPLEMENTATIONS, EncoderSettings, NetworkSettings
from storymind.core.labels import ExpectedLabels, LabelSets
from storymind.core.migrations import ADAPTER
from storymind.graph.relations import Relations
from storymind.nn.runtime import Runtime
from storymind.nn.stored import Stored

POTENTIALS = "potentials.safetensors"


class Architecture(BaseModel):
    """All that decides whether saved weights fit."""

    encoder: EncoderSettings
    network: NetworkSettings
    labels: LabelSets
    relations: Relations


class Transition(BaseModel):
    """How much a character's label, beyond what the heads expect, says of a label at their next node."""

    earlier: str
    later: str
    weight: float


class Potentials(BaseModel):
    """The neural potentials that inference uses in place of the heads' logits and the transitions."""

    hidden: int
    thresholds: dict[str, float]


class Manifest(Stored):
    architecture: Architecture
    width: int = 0  # of a node's vector
    potentials: Potentials | None = None
    thresholds: dict[str, float] = Field(default_factory=dict)
    transitions: list[Transition] = Field(default_factory=list)


@dataclass(frozen=True)
class EncoderWeights:
    settings: EncoderSettings
    labels: LabelSets
    adapter: Path | None

    @classmethod
    def of(cls, model: Path) -> "EncoderWeights":
        architecture = Manifest.load(model).architecture
        return cls(architecture.encoder, architecture.labels, model / ADAPTER)

    def load(self, runtime: Runtime, for_training: bool = False) -> Any:
        return resolve_name(IMPLEMENTATIONS[self.settings.reading])(self, runtime, for_training)


@dataclass(frozen=True)
class Recipe:
    """A model to be trained, which takes over what fits it of an `earlier` one."""

    encoder: EncoderSettings
    network: NetworkSettings
    relations: Relations
    labels: ExpectedLabels
    earlier: Path | None

    @property
    def adapter(self) -> Path | None:
        if self.earlier and Manifest.load(self.earlier).architecture.encoder.fits(self.encoder, "reading"):
            return self.earlier / ADAPTER
        return None
