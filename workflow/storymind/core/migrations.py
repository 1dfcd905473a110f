"""What users stored opens through here, whichever release wrote it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from safetensors import safe_open

from storymind.core.errors import StorymindError

T = TypeVar("T")

TABLE_FORMAT, MODEL_FORMAT = 1, 4
MANIFEST, ADAPTER, NETWORK = "model.json", "adapter.safetensors", "network.safetensors"


def refuse_newer(path: Path, version: int, current: int) -> None:
    if version > current:
        raise StorymindError(f"{path} has a newer format than this storymind reads; upgrade storymind")


def current_manifest(folder: Path) -> dict[str, Any]:
    content = json.loads((folder / MANIFEST).read_bytes())
    refuse_newer(folder, version := content["format_version"], MODEL_FORMAT)
    if version < 2 and "architecture" in content:  # there was one design, whose width only the weights told
        content["architecture"]["encoder"] |= {"reading": "story", "layers": None}
        content["architecture"]["network"] |= {"design": "shared", "label_correlation": False}
        with safe_open(folder / NETWORK, "numpy") as weights:
            [content["width"]] = weights.get_slice("graph.norm.weight").get_shape()
    if version < 3:
        content.pop("patterns", None)
    return content | {"format_version": MODEL_FORMAT}


def current_network(folder: Path, weights: Mapping[str, T]) -> dict[str, T]:
    """Before format 3, a convolution without bases stored an identity matrix as their mixture."""
    content = json.loads((folder / MANIFEST).read_bytes())
    is_spare = content["format_version"] < 3 and not content["architecture"]["network"]["bases"]
    return {name: value for name, value in weights.items() if not (is_spare and name.endswith(".comp"))}
