"""Linear layers for applying a model on a CPU, with their weights laid out once for oneDNN."""

import torch
from torch import Tensor, nn

from storymind.nn.runtime import cpu_flags

# The number of tokens that the layout is chosen for.
TYPICAL_TOKENS = 96


class PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = linear.bias
        self.packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight, TYPICAL_TOKENS)

    def forward(self, rows: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows, self.packed, self.bias, "none", [], "")


class Int8Linear(nn.Module):
    """Each output has a scale for its weights, and each token its own, whatever is read with it."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        # Without VNNI the processor adds pairs of products in 16 bits, which 8-bit weights would overflow.
        top = 127 if "avx512_vnni" in cpu_flags() else 63
        self.bias = torch.zeros(linear.out_features) if linear.bias is None else linear.bias
        self.scales = linear.weight.abs().amax(1).clamp(min=1e-9) / top
        self.zeros = torch.zeros(linear.out_features, dtype=torch.long)
        whole = (linear.weight / self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(whole, [TYPICAL_TOKENS, linear.in_features])
        self.sums = whole.sum(1) * self.scales

    def forward(self, rows: Tensor) -> Tensor:
        low = rows.amin(-1, keepdim=True)
        step = (rows.amax(-1, keepdim=True) - low).clamp_(min=1e-6) / 255
        whole = torch.addcmul(0.5 - low / step, rows, 1 / step).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 0, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, low, self.sums).addcmul_(products, step)


def pack(model: nn.Module, kind: type[PackedLinear | Int8Linear]) -> None:
    for parent in list(model.modules()):
        for name, child in list(parent.named_children()):
            if type(child) is nn.Linear:
                setattr(parent, name, kind(child))
