"""Reading and writing weights, and batches in a runtime's arithmetic."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from storymind.core.errors import StorymindError
from storymind.core.files import atomic
from storymind.nn.runtime import Runtime


def save_weights(path: Path, weights: Mapping[str, Tensor], metadata: dict[str, str] | None = None) -> None:
    plain = {name: value.detach().cpu().contiguous() for name, value in weights.items()}
    with atomic(path) as scratch:
        scratch.write_bytes(save(plain, metadata))


def load_weights(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise StorymindError(f"{path} is missing or damaged ({error})") from error


def trainable(module: torch.nn.Module) -> dict[str, Tensor]:
    return {name: parameter for name, parameter in module.named_parameters() if parameter.requires_grad}


def padded(rows: list[list[int]], value: int, runtime: Runtime) -> Tensor:
    length = max(map(len, rows))
    return torch.tensor([row + [value] * (length - len(row)) for row in rows], device=runtime.device)


def autocast(runtime: Runtime, for_training: bool = True) -> torch.autocast:
    """Only in training are some weights wider than the arithmetic. With int8, training is in float32."""
    return torch.autocast(runtime.kind, torch.bfloat16, for_training and runtime.precision == "bfloat16")
