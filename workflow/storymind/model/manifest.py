"""A trained model on disk: `model.json` beside safetensors files. Nothing here imports torch."""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from storymind.config import EncoderSettings, NetworkSettings
from storymind.errors import StorymindError
from storymind.files import ROOT, write_json
from storymind.graph.relations import Relations
from storymind.labels import LabelSets

FORMAT_VERSION = 2
MANIFEST, ADAPTER, NETWORK = "model.json", "adapter.safetensors", "network.safetensors"
POTENTIALS = "potentials.safetensors"
PARTS = ("states", "desires")
SHIPPED = ROOT / "resources" / "model"


class Versioned(BaseModel):
    format_version: int = FORMAT_VERSION

    @classmethod
    def load(cls, folder: Path | str) -> Self:
        path = Path(folder) / MANIFEST
        try:
            content = json.loads(path.read_bytes())
            if content["format_version"] > FORMAT_VERSION:
                raise StorymindError(
                    f"the model {folder} has a newer format than this storymind reads; upgrade storymind"
                )
            # Format 2 only adds fields, whose defaults are what format 1 meant.
            return cls.model_validate(content | {"format_version": FORMAT_VERSION})
        except (OSError, ValueError, KeyError, TypeError, ValidationError) as error:
            raise StorymindError(f"{path} is missing, damaged or not a storymind model") from error

    def save(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump(mode="json"))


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


class Manifest(Versioned):
    architecture: Architecture
    width: int | None = None  # of a node's vector; in format 1 only the weights tell it
    potentials: Potentials | None = None
    thresholds: dict[str, float] = {}
    transitions: list[Transition] = []
    training: dict[str, Any] = {}


def find_model(path: Path, part: str) -> Path | None:
    """The folder of one part of a model. `path` is the model's folder, or that of the run that trained it."""
    folders = [path / "model" / part, path / part, *([path] if path.name == part else [])]
    return next((folder for folder in folders if (folder / MANIFEST).is_file()), None)
