"""Linear layers in 8-bit integers on x86 processors. They are faster, and cost some accuracy."""

from functools import cache

import torch
from torch import Tensor, nn

BLOCK = 64  # a layer's width must be a multiple of it
_NO_OFFSET = torch.zeros(1, dtype=torch.long)
_SAME_WIDTH_INTEGER = {torch.bfloat16: torch.int16, torch.float32: torch.int32}


class Int8Linear(nn.Module):
    """A linear layer in 8-bit integers, with a scale for each output channel and for each token.

    A few channels of a transformer are far larger than the rest, and would leave the rest no precision. So inputs and
    weights are both rotated first, which keeps their product and spreads those channels out. It needs no calibration.
    """

    def __init__(self, linear: nn.Linear, rounder: "Rounder") -> None:
        super().__init__()
        # A few rows at a time stay in the processor's cache.
        parts = [_rounded(rows.float(), _weight_limit()) for rows in linear.weight.detach().split(256)]
        self._weight = _pack(torch.cat([integers for integers, _ in parts]))
        self._scale = torch.cat([scale for _, scale in parts]).flatten()
        self._rounder = rounder
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        integers, scale = self._rounder(inputs)
        product = _multiply(integers, self._weight, self._scale, inputs.dtype)
        return product.mul_(scale) if self.bias is None else torch.addcmul(self.bias, product, scale, out=product)


class Rounder:
    """Remembers its last input, which the query, key and value projections share."""

    def __init__(self) -> None:
        self._last: tuple[Tensor, Tensor, Tensor] | None = None

    def __call__(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        last = self._last
        if last is None or last[0] is not inputs:
            integers, scale = _rounded(inputs, 127)
            # oneDNN's fast kernels take unsigned inputs: flipping the top bit adds 128.
            last = self._last = inputs, integers.view(torch.uint8).bitwise_xor_(128), scale
        return last[1:]


def _rounded(values: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Rotated rows as integers within the limit, and the scale of each row."""
    rotated = (values.reshape(-1, BLOCK) @ _hadamard(values.dtype)).view(values.shape)
    # Positive floats order as their bits do, and integers compare faster.
    largest = rotated.abs().view(_SAME_WIDTH_INTEGER[values.dtype]).amax(-1, keepdim=True).view(values.dtype)
    scale = largest.div_(limit - 0.5).clamp_(min=1e-20)  # the half leaves room for bfloat16's rounding of the scale
    return rotated.div_(scale).round_().to(torch.int8), scale


@cache
def _hadamard(dtype: torch.dtype) -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < BLOCK:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return (matrix / BLOCK**0.5).to(dtype)


@cache
def _weight_limit() -> int:
    """Without VNNI instructions, pairs of products are added in 16 bits, which only 7-bit weights cannot overflow."""
    weight = _pack(torch.full((BLOCK, BLOCK), 127, dtype=torch.int8))
    inputs = torch.full((BLOCK, BLOCK), 255, dtype=torch.uint8)
    exact = (_multiply(inputs, weight, torch.ones(BLOCK), torch.float32) == 127 * 127 * BLOCK).all()
    return 127 if exact else 63


def _pack(weight: Tensor) -> Tensor:
    return torch.ops.onednn.qlinear_prepack(weight, None)


def _multiply(inputs: Tensor, weight: Tensor, scale: Tensor, dtype: torch.dtype) -> Tensor:
    return torch.ops.onednn.qlinear_pointwise.default(
        inputs, 1.0, 128, weight, scale, _NO_OFFSET, None, 1.0, 0, dtype, "none", [], ""
    )
