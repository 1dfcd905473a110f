"""The needs, motives and emotions of the characters in English stories."""

from typing import TYPE_CHECKING, Any

from storymind.core.errors import StorymindError

if TYPE_CHECKING:
    from storymind.pipeline import analyze

__all__ = ["StorymindError", "analyze"]


def __getattr__(name: str) -> Any:
    # Imported on first use: the Snakefile and `--help` must not wait for torch.
    if name == "analyze":
        from storymind.pipeline import analyze

        return analyze
    raise AttributeError(f"module 'storymind' has no attribute {name!r}")
