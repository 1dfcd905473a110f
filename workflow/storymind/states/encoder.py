"""What the node encoders share."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from storymind.core.errors import StorymindError
from storymind.core.records import Cue, Graph
from storymind.nn.backbone import load_backbone, load_tokenizer, save_adapter
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import autocast, padded
from storymind.states.manifest import EncoderWeights


class Encoder(nn.Module):
    """`forward` gives the nodes of all its graphs in turn: `[nodes, width]`."""

    width: int

    def __init__(self, weights: EncoderWeights, runtime: Runtime, for_training: bool = False) -> None:
        super().__init__()
        settings = weights.settings
        self.settings, self.runtime, self.for_training = settings, runtime, for_training
        self.tokenizer = load_tokenizer(settings.name, settings.revision)
        self.backbone = load_backbone(settings, runtime, weights.adapter, for_training)
        if settings.window_tokens > (most := self.backbone.config.max_position_embeddings - 2):
            raise StorymindError(f"encoder.window_tokens is over the {most} that '{settings.name}' can read")

    def save(self, path: Path) -> None:
        save_adapter(path, self.backbone)

    def learn(self, graphs: Sequence[Graph], cues: Sequence[list[Cue] | None]) -> tuple[Tensor, Tensor]:
        """The nodes, and the loss on each graph's cues, where they are given and this encoder finds any."""
        return (nodes := self(graphs)), nodes.new_zeros(())

    def _token_states(self, ids: list[list[int]]) -> Tensor:
        mask = padded([[1] * len(row) for row in ids], 0, self.runtime) if len(ids) > 1 else None
        with autocast(self.runtime, self.for_training):
            output = self.backbone(
                input_ids=padded(ids, self.tokenizer.pad_token_id, self.runtime),
                attention_mask=mask,
                output_hidden_states=True,
            )
        return torch.stack(output.hidden_states[-self.settings.pooled_layers :]).float().mean(0)
