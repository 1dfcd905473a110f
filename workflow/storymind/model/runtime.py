"""Where and in what precision the networks run, and how their weights are read and written."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from storymind.errors import StorymindError
from storymind.files import atomic


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def choose(cls, device: str, precision: str, threads: int | None = None) -> "Runtime":
        if threads:
            torch.set_num_threads(threads)
        if device == "cuda" and not torch.cuda.is_available():
            raise StorymindError("the setting device is cuda, but PyTorch finds no CUDA device")
        on_cuda = device != "cpu" and torch.cuda.is_available()
        if precision == "auto":
            # Emulated bfloat16 is slower than float32.
            native = (
                torch.cuda.is_bf16_supported(including_emulation=False)
                if on_cuda
                else torch.cpu._is_avx512_bf16_supported()
            )
            precision = "bfloat16" if native else "float32"
        return cls(torch.device("cuda" if on_cuda else "cpu"), getattr(torch, precision))

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)


def save_weights(
    path: Path, weights: Mapping[str, torch.Tensor], metadata: dict[str, str] | None = None
) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(
            save({name: value.detach().cpu().contiguous() for name, value in weights.items()}, metadata)
        )


def load_weights(path: Path) -> dict[str, torch.Tensor]:
    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise StorymindError(f"{path} is missing or damaged ({error})") from error


def trainable(module: torch.nn.Module) -> dict[str, torch.Tensor]:
    return {name: parameter for name, parameter in module.named_parameters() if parameter.requires_grad}
