"""Where and in what precision the networks run. Choosing that imports no torch, as planning does it too."""

import ctypes
import functools
import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from storymind.core.errors import StorymindError

if TYPE_CHECKING:
    import torch

# A run passes what it found on to its jobs, so that those on other nodes keep to its fingerprints.
FOUND = {"cpu": "STORYMIND_CPU_PRECISION", "cuda": "STORYMIND_CUDA_PRECISION"}
NO_GPU = "none"


@dataclass(frozen=True)
class Runtime:
    kind: str
    precision: str
    threads: int = field(default=1, compare=False)

    @classmethod
    def choose(cls, device: str, precision: str, threads: int = 1) -> "Runtime":
        if device == "auto":
            device = "cpu" if best_precision("cuda") == NO_GPU else "cuda"
        best = best_precision(device).replace(NO_GPU, "bfloat16")  # a cluster's login node has none
        if precision == "int8" and (device == "cuda" or best == "float32"):
            raise StorymindError(
                "the precision int8 needs an x86 processor, and the setting device to be cpu"
            )
        return cls(device, best if precision == "auto" else precision, threads)

    @functools.cached_property
    def device(self) -> "torch.device":
        import torch

        if self.kind == "cuda":
            if fault := _cuda_fault():
                raise StorymindError(f"the setting device is cuda, but {fault}")
            # With padded batches, cuDNN's attention gave NaN in training (PyTorch 2.11 on an H200).
            torch.backends.cuda.enable_cudnn_sdp(False)
        return torch.device(self.kind)


@functools.cache
def best_precision(device: str) -> str:
    """Emulated bfloat16 is slower than float32."""
    if found := os.environ.get(FOUND[device]):
        return found
    if device == "cpu":
        return "bfloat16" if "avx512_bf16" in cpu_flags() else "int8" if "avx2" in cpu_flags() else "float32"
    if "torch" in sys.modules:
        return gpu_precision()
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return NO_GPU
    # In a process of its own, which then lets go of the GPU.
    probe = [sys.executable, "-P", "-c", f"import {__name__} as runtime; print(runtime.gpu_precision())"]
    return subprocess.run(probe, capture_output=True, text=True).stdout.strip() or NO_GPU


@functools.cache
def cpu_flags() -> set[str]:
    """The instructions that oneDNN may use here."""
    described = Path("/proc/cpuinfo")
    flags = set(described.read_text().split()) if described.exists() else set()
    return flags & {"avx2"} if os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper() == "AVX2" else flags


def gpu_precision() -> str:
    import torch

    if _cuda_fault():
        return NO_GPU
    return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float32"


def _cuda_fault() -> str:
    """PyTorch lists a GPU even if it was built without kernels for it, so one is tried."""
    import torch

    if not torch.cuda.is_available():
        return "PyTorch finds no CUDA device"
    try:
        torch.ones(2, device="cuda").sum().item()
    except (RuntimeError, AssertionError) as error:
        return f"this PyTorch cannot use the GPU ({str(error).splitlines()[0]})"
    return ""
