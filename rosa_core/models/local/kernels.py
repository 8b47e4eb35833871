"""Which of ROSA's own kernels a network gets. They change only rounding, and `--quantize none` leaves them all out."""

import copy
from itertools import chain
from typing import Any

from torch import Tensor, nn

from rosa_core.models.local import cpu
from rosa_core.models.local.families import Family
from rosa_core.models.local.machine import Machine
from rosa_core.models.local.windows import batch_windows


def repacks(family: Family, machine: Machine, quantize: str) -> bool:
    return family.cpu_kernels and machine.device == "cpu" and quantize in ("auto", "int8") and cpu.has_fast_kernels()


def apply(network: Any, family: Family, machine: Machine, quantize: str) -> None:
    """Change the network in place."""
    if repacks(family, machine, quantize):
        cpu.speed_up(network, machine.dtype, int8=quantize == "int8")
    if family.patch_convolution and quantize != "none":
        patches = network.get_encoder(modality="image").patch_embed
        patches.proj = _PatchProduct(patches.proj)
    if family.windows and quantize != "none":
        batch_windows(network)


def twin_without(network: Any) -> Any | None:
    """A network on transformers' own kernels that shares the weights; None if those were repacked."""
    if any(isinstance(module, cpu.PackedLinear | cpu.Int8Linear) for module in network.modules()):
        return None
    twin = copy.deepcopy(network, {id(each): each for each in chain(network.parameters(), network.buffers())})
    for module in list(twin.modules()):
        if isinstance(product := getattr(module, "proj", None), _PatchProduct):
            module.proj = product.convolution
            twin.get_encoder(modality="image").config._attn_implementation = twin.config._attn_implementation
    return twin


class _PatchProduct(nn.Module):
    """A Conv3d as wide as its input is one matrix product, which some GPUs do ten times as fast."""

    def __init__(self, convolution: nn.Conv3d) -> None:
        super().__init__()
        self.weight, self.bias = convolution.weight, convolution.bias
        self.__dict__["convolution"] = convolution  # kept, but not as a part of the network

    def forward(self, patches: Tensor) -> Tensor:
        return nn.functional.linear(patches.flatten(1), self.weight.flatten(1), self.bias)
