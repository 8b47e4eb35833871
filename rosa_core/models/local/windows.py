"""Qwen2.5-VL's window attention in a few batched calls. transformers makes a call for each window in each layer."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from torch.utils.weak import WeakTensorKeyDictionary
from transformers import AttentionInterface

_NAME = "windows_like_flash"  # only an attention with "flash" in its name is given all the windows at once
_groups = WeakTensorKeyDictionary()  # the layers share their bounds, and reading those waits for the GPU


def batch_windows(network: Any) -> None:
    AttentionInterface.register(_NAME, _attend)
    # `set_attn_implementation` would look for a flash-attention package of this name.
    network.get_encoder(modality="image").config._attn_implementation = _NAME


def _attend(
    _module: nn.Module, query: Tensor, key: Tensor, value: Tensor, scaling: float, cu_seq_lens_q: Tensor, **_: Any
) -> tuple[Tensor, None]:
    """From (1, heads, tokens, width) to (tokens, heads, width). `cu_seq_lens_q` holds the windows' bounds."""
    if cu_seq_lens_q not in _groups:
        _groups[cu_seq_lens_q] = _by_length(cu_seq_lens_q.tolist(), query.device)
    parts = [part[0].transpose(0, 1) for part in (query, key, value)]
    attended = torch.empty_like(parts[0])
    for tokens in _groups[cu_seq_lens_q]:
        query, key, value = (part[tokens].transpose(1, 2) for part in parts)
        attended[tokens] = scaled_dot_product_attention(query, key, value, scale=scaling).transpose(1, 2)
    return attended, None


def _by_length(bounds: list[int], device: torch.device) -> list[Tensor]:
    """(windows, length) token indices for each length. Only the windows at two edges are short, so there are few."""
    starts = defaultdict(list)
    for start, end in pairwise(bounds):
        starts[end - start].append(start)
    return [(torch.tensor(each)[:, None] + torch.arange(length)).to(device) for length, each in starts.items()]
