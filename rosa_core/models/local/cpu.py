"""Faster kernels for SmolVLM on x86 processors, from the oneDNN library inside torch."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.activations import GELUTanh
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from rosa_core.memory import tune_allocator
from rosa_core.models.local.int8 import BLOCK, Int8Linear, Rounder

_TYPICAL_ROWS = 128  # a hint for the layout of packed weights


def has_fast_kernels() -> bool:
    """They are private operators, so an older torch than any that was tested goes without."""
    has_instructions = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return torch.__version__ >= "2.11" and torch.backends.mkldnn.is_available() and has_instructions


def speed_up(network: Any, dtype: torch.dtype, int8: bool) -> None:
    """Change the network in place. Without `int8`, its results differ by rounding alone."""
    rounder = Rounder()
    for parent in list(network.modules()):
        for name, child in list(parent.named_children()):
            if type(child) is nn.Linear:
                rounded = int8 and child.in_features % BLOCK == 0
                setattr(parent, name, Int8Linear(child, rounder) if rounded else PackedLinear(child, dtype))
    tower = network.get_encoder(modality="image")
    for layer in tower.encoder.layers:
        _speed_up_gelu(layer.mlp)
    # The patches come transposed, and every residual sum would stay so.
    tower.embeddings.register_forward_hook(lambda _module, _inputs, patches: patches.contiguous())
    for parameter in network.parameters():
        # A copy, so that the mapped checkpoint can leave memory.
        parameter.data = parameter.data.to(dtype, copy=True)
    if dtype == torch.bfloat16 and not torch.cpu._is_amx_tile_supported():
        for name, attend in (("by_head", _attend_by_head), ("in_float32", _attend_in_float32)):
            AttentionInterface.register(name, attend)
            AttentionMaskInterface.register(name, sdpa_mask)
        network.set_attn_implementation({"vision_config": "by_head", "text_config": "in_float32"})
    tune_allocator()


class PackedLinear(nn.Module):
    """A linear layer whose weights are laid out for the kernel once. torch's own does that again at every call."""

    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach().to(dtype), _TYPICAL_ROWS)
        self.bias = linear.bias
        self.then_gelu = False

    def forward(self, inputs: Tensor) -> Tensor:
        then, form = ("gelu", "tanh") if self.then_gelu else ("none", "")
        return torch.ops.mkldnn._linear_pointwise.default(inputs, self._weight, self.bias, then, [], form)


def _speed_up_gelu(mlp: Any) -> None:
    if not isinstance(mlp.activation_fn, GELUTanh):
        return
    if isinstance(mlp.fc1, PackedLinear):
        mlp.fc1.then_gelu, mlp.activation_fn = True, nn.Identity()
    else:
        mlp.activation_fn = nn.GELU()  # within 0.0005 of the tanh form, which has no fast kernel of its own


def _attend_by_head(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scaling: float, **options: Any
) -> tuple[Tensor, None]:
    """(batch, heads, tokens, width) attention. torch's fused kernel uses no bfloat16 instructions short of AMX."""
    if mask is not None:
        return sdpa_attention_forward(module, query, key, value, mask, scaling=scaling, **options)
    # Taking one vector from all keys leaves the softmax as it is, and keeps scores small, where bfloat16 is precise.
    query, key = query * scaling, key - key.mean(-2, keepdim=True)
    heads = zip(*(part.contiguous().flatten(0, 1) for part in (query, key, value)), strict=True)
    attended = torch.stack([(q @ k.T).softmax(-1) @ v for q, k, v in heads])
    return attended.view(query.shape).transpose(1, 2), None


def _attend_in_float32(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    """For one new token, the fused kernel takes five times as long in bfloat16."""
    attended, _ = sdpa_attention_forward(module, query.float(), key.float(), value.float(), mask, **options)
    return attended.to(query.dtype), None
