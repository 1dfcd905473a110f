"""A trained model on disk: `model.json` beside safetensors files. Nothing here imports torch."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel
from safetensors import SafetensorError

from storymind.core.errors import StorymindError
from storymind.core.files import ROOT, write_json
from storymind.core.migrations import MANIFEST, MODEL_FORMAT, current_manifest

PARTS = ("states", "desires", "characters")
SHIPPED = ROOT / "resources" / "model"


class Stored(BaseModel):
    format_version: int = MODEL_FORMAT
    training: dict[str, Any] = {}

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls.model_validate(current_manifest(folder))
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise StorymindError(
                f"{folder / MANIFEST} is missing, damaged or not a storymind model"
            ) from error

    def save(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump(mode="json"))


def find_model(path: Path, part: str) -> Path:
    """`path` is a model's folder, or that of the run that trained it. A part that it lacks is the shipped."""
    folders = [path, *(above / name for above in (path, path / "model") for name in PARTS)]
    found = {
        folder.name: folder for folder in folders if folder.name in PARTS and (folder / MANIFEST).is_file()
    }
    if not found:
        raise StorymindError(f"no model in {path}; give the folder that `storymind train` wrote")
    return found.get(part, SHIPPED / part)
