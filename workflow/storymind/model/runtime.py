"""Where and in what precision the networks run, and how their weights are read and written."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from storymind.errors import StorymindError
from storymind.files import atomic
from storymind.parallel import MAX_THREADS, usable_cores


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    precision: str
    threads: int = field(default=1, repr=False, compare=False)

    @classmethod
    def choose(cls, device: str, precision: str, threads: int | None = None) -> "Runtime":
        if threads:
            torch.set_num_threads(threads)
        on_cuda = device != "cpu" and not (fault := _cuda_fault())
        if device == "cuda" and not on_cuda:
            raise StorymindError(f"the setting device is cuda, but {fault}")
        if on_cuda:
            # With padded batches, cuDNN's attention gave NaN in training (PyTorch 2.11 on an H200).
            torch.backends.cuda.enable_cudnn_sdp(False)
        has_int8 = not on_cuda and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        if precision == "int8" and not has_int8:
            raise StorymindError(
                "the precision int8 needs an x86 processor, and the setting device to be cpu"
            )
        if precision == "auto":
            # Emulated bfloat16 is slower than float32.
            native = (
                torch.cuda.is_bf16_supported(including_emulation=False)
                if on_cuda
                else torch.cpu._is_avx512_bf16_supported()
            )
            precision = "bfloat16" if native else "int8" if has_int8 else "float32"
        return cls(
            torch.device("cuda" if on_cuda else "cpu"), precision, threads or min(usable_cores(), MAX_THREADS)
        )

    @property
    def dtype(self) -> torch.dtype:
        """With int8, training and all but the linear layers are in float32."""
        return torch.bfloat16 if self.precision == "bfloat16" else torch.float32

    def autocast(self, for_training: bool = True) -> torch.autocast:
        """Only in training are some weights wider than the arithmetic."""
        return torch.autocast(
            self.device.type, torch.bfloat16, enabled=for_training and self.dtype == torch.bfloat16
        )

    @contextmanager
    def one_story_a_thread(self) -> Iterator[int]:
        """Yields how many threads to run. Cores that share one short story mostly wait for each other."""
        before = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield self.threads if self.device.type == "cpu" else 1
        finally:
            torch.set_num_threads(before)


def _cuda_fault() -> str:
    """PyTorch lists a GPU even if it was built without kernels for it, so one is tried."""
    if not torch.cuda.is_available():
        return "PyTorch finds no CUDA device"
    try:
        torch.ones(2, device="cuda").sum().item()
    except (RuntimeError, AssertionError) as error:
        return f"this PyTorch cannot use the GPU ({str(error).splitlines()[0]})"
    return ""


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
