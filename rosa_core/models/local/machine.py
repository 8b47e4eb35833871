"""Which device, model and precision suit this machine."""

import math
from dataclasses import dataclass

import psutil
import torch

from rosa_core import runtime
from rosa_core.errors import RosaError
from rosa_core.models.local.families import ALIASES
from rosa_core.settings import is_zerogpu

_WORKING_BYTES = 2 * 2**30  # for activations and caches, beside the weights
_BYTES_A_PARAMETER = {"none": 2.0, "8bit": 1.15, "4bit": 0.7}  # embeddings stay in 16 bits
_BEST_FIRST = {
    "cuda": {"qwen3-vl": 4.44e9, "qwen3-vl-2b": 2.13e9},
    "mps": {"qwen3-vl-2b": 2.13e9},
    "cpu": {},
}


@dataclass(frozen=True)
class Machine:
    device: str
    dtype: torch.dtype
    free_bytes: float

    def default_model(self, quantize: str) -> str:
        for alias, parameters in _BEST_FIRST[self.device].items():
            if self._fits(parameters, self.precision(parameters, quantize)):
                return ALIASES[alias]
        return ALIASES["smolvlm"]

    def precision(self, parameters: float, quantize: str) -> str:
        """The bitsandbytes format, or "none". Its 8-bit kernels are slow, so they are never chosen unasked."""
        if quantize not in ("auto", "int8"):
            return quantize
        return "4bit" if self.device == "cuda" and not self._fits(parameters, "none") else "none"

    def _fits(self, parameters: float, precision: str) -> bool:
        return parameters * _BYTES_A_PARAMETER[precision] + _WORKING_BYTES <= self.free_bytes


def find_machine(device: str = "auto") -> Machine:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if device == "auto":
        device = next(name for name in present if present[name])
    if not present[device]:
        raise RosaError("model.no_device", device=device)
    if device == "cpu":
        return Machine(device, runtime.cpu_dtype(), psutil.virtual_memory().available)
    if device == "mps":
        return Machine(device, torch.bfloat16, torch.mps.recommended_max_memory())
    if is_zerogpu():  # there is no GPU to ask until a call is made
        return Machine(device, torch.bfloat16, math.inf)
    dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return Machine(device, dtype, torch.cuda.mem_get_info()[0])
