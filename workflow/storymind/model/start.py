"""What training can take over from an earlier model. Nothing here imports torch."""

from dataclasses import dataclass
from pathlib import Path

from storymind.config import EncoderSettings
from storymind.labels import qualified
from storymind.model.manifest import ADAPTER, Architecture, Manifest


@dataclass(frozen=True)
class Start:
    """`network` is the folder of a network that fits, and `manifest` that of the model to be."""

    manifest: Manifest
    adapter: Path | None
    network: Path | None

    @classmethod
    def continuing(cls, folder: Path) -> "Start":
        """From the stage before, in the same run."""
        return cls(Manifest.load(folder), folder / ADAPTER, folder)

    @classmethod
    def inheriting(cls, architecture: Architecture, folder: Path | None) -> "Start":
        manifest = Manifest(architecture=architecture, training={"inherited": "nothing"})
        if folder is None:
            return cls(manifest, None, None)
        earlier = Manifest.load(folder)
        adapter = fitting_adapter(architecture.encoder, folder)
        fits = adapter is not None and _shapes(earlier.architecture) == _shapes(architecture)
        labels = qualified(architecture.labels)
        if not fits:
            kept = "only its encoder is kept, and the rest" if adapter else "training"
            print(f"The weights of {folder} do not fit these settings, so {kept} starts afresh.", flush=True)
        elif new := set(labels) - set(qualified(earlier.architecture.labels)):
            print(
                f"{len(new)} of the labels are new to {folder}, so their part of it starts afresh.",
                flush=True,
            )
        if adapter:
            inherited = "encoder" if not fits else "all but new labels" if new else "everything"
            manifest.training = {"inherited": inherited, "earlier": earlier.training}
        if fits:
            manifest.thresholds = {
                task: cut for task, cut in earlier.thresholds.items() if task in architecture.labels
            }
            manifest.transitions = [
                t for t in earlier.transitions if t.earlier in labels and t.later in labels
            ]
        return cls(manifest, adapter, folder if fits else None)


def fitting_adapter(settings: EncoderSettings, folder: Path | None) -> Path | None:
    return folder / ADAPTER if folder and Manifest.load(folder).architecture.encoder.fits(settings) else None


def _shapes(architecture: Architecture) -> object:
    network = architecture.network
    # In our own design, only the last layer knows of the labels.
    is_ours = (network.design, architecture.encoder.reading, network.label_correlation) == (
        "shared",
        "story",
        False,
    )
    labels = None if is_ours else list(architecture.labels.items())
    return network.model_dump(exclude={"dropout"}), labels, architecture.relations.names
