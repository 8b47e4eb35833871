"""Which device, model and precision suit this machine, and how much of a question fits in it at once."""

import math
import shutil
import warnings
from dataclasses import dataclass
from typing import Any

import psutil
import torch

from rosa_core import runtime
from rosa_core.errors import RosaError
from rosa_core.models.local.families import ALIASES
from rosa_core.settings import is_zerogpu

KEPT_VIEWS = 4  # at least: those of one question
_ALL_ROWS = 10_000
_ROWS_OF_ROSA = 20
_TEXT_TOKENS = 128  # of a prompt and its answer
_ACTIVATION_BYTES = 1e9
_BYTES_A_PARAMETER = {"none": 2, "8bit": 1.01, "4bit": 0.5625}  # with their scales


@dataclass(frozen=True)
class Footprint:
    parameters: float
    spared: float  # those that stay in 16 bits
    view_bytes: float  # the keys and values of one view. Each sample that parts from the others has its own

    @classmethod
    def of(cls, network: Any, image_tokens: int) -> "Footprint":
        """The network may be on the meta device."""
        parts = [*map(network.get_submodule, full_width_parts(network)), network.get_input_embeddings()]
        spared = {id(each): each.numel() for part in parts for each in part.parameters()}
        text = network.config.get_text_config(decoder=True)
        heads = getattr(text, "num_key_value_heads", None) or text.num_attention_heads
        width = getattr(text, "head_dim", None) or text.hidden_size // text.num_attention_heads
        token_bytes = text.num_hidden_layers * heads * width * 2 * 2
        return cls(network.num_parameters(), sum(spared.values()), token_bytes * (image_tokens + _TEXT_TOKENS))

    def weights(self, precision: str) -> float:
        return 2 * self.spared + _BYTES_A_PARAMETER[precision] * (self.parameters - self.spared)


# Of the defaults, which must be chosen before anything is downloaded.
FOOTPRINTS = {"qwen3-vl": Footprint(4.44e9, 0.804e9, 170e6), "qwen3-vl-2b": Footprint(2.13e9, 0.72e9, 132e6)}
_BEST_FIRST = {"cuda": ("qwen3-vl", "qwen3-vl-2b"), "mps": ("qwen3-vl-2b",), "cpu": ()}


@dataclass(frozen=True)
class Room:
    kept_bytes: int = 128 * 2**20  # for prepared views
    rows: int = _ALL_ROWS  # samples that are decoded at once


@dataclass(frozen=True)
class Machine:
    device: str
    dtype: torch.dtype
    free_bytes: float
    note: str | None = None  # the wording key of why its NVIDIA card is not used

    def default_model(self, quantize: str, samples: int) -> str:
        for alias in _BEST_FIRST[self.device]:
            if self._rows(FOOTPRINTS[alias], self.precision(FOOTPRINTS[alias], quantize, samples)) >= samples:
                return ALIASES[alias]
        return ALIASES["smolvlm"]

    def precision(self, footprint: Footprint, quantize: str, samples: int) -> str:
        """The bitsandbytes format, or "none". Its 8-bit kernels are slow, so they are never chosen unasked."""
        if quantize not in ("auto", "int8"):
            return quantize
        return "4bit" if self.device == "cuda" and self._rows(footprint, "none") < samples else "none"

    def room(self, footprint: Footprint, precision: str) -> Room:
        """What all the samples of a question leave over goes to other visitors' views."""
        if self.device == "cpu":
            return Room(round(max(Room.kept_bytes, 2 * KEPT_VIEWS * footprint.view_bytes)))
        rows = self._rows(footprint, precision)
        more_views = min(max(0, rows - _ROWS_OF_ROSA), 3 * KEPT_VIEWS)
        return Room(math.ceil((KEPT_VIEWS + more_views) * footprint.view_bytes), rows - more_views)

    def _rows(self, footprint: Footprint, precision: str) -> int:
        spare = self.free_bytes - footprint.weights(precision) - _ACTIVATION_BYTES
        return int(min(_ALL_ROWS, spare / footprint.view_bytes - KEPT_VIEWS))


def full_width_parts(network: Any) -> list[str]:
    """The modules that are never quantised: the tower, which does the reading, and the output layer."""
    towers = [each for each in (network.get_encoder(modality="image"),) if each is not network]
    return [name for name, module in network.named_modules() if module in (*towers, network.get_output_embeddings())]


def find_machine(device: str = "auto") -> Machine:
    if is_zerogpu() and device in ("auto", "cuda") and torch.cuda.is_available():
        return Machine("cuda", torch.bfloat16, math.inf)  # there is no GPU to ask until a call is made
    fault = _cuda_fault() if device in ("auto", "cuda") else "model.no_device"
    if not fault:
        dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
        return Machine("cuda", dtype, torch.cuda.mem_get_info()[0])
    if device in ("auto", "mps") and torch.backends.mps.is_available():
        return Machine("mps", torch.bfloat16, torch.mps.recommended_max_memory())
    if device not in ("auto", "cpu"):
        raise RosaError(fault, device=device)
    note = None if fault == "model.no_device" else fault
    return Machine("cpu", runtime.cpu_dtype(), psutil.virtual_memory().available, note)


def _cuda_fault() -> str | None:
    with warnings.catch_warnings(action="ignore"):  # torch's own run to a page
        if not torch.cuda.is_available():
            if not shutil.which("nvidia-smi"):
                return "model.no_device"
            return "model.old_driver" if torch.version.cuda else "model.cpu_torch"
        try:
            _try_cuda()
        except RuntimeError:
            return "model.old_card"
    return None


def _try_cuda() -> None:
    """A card that is older than torch's kernels is reported as available all the same."""
    torch.ones(1, device="cuda").add_(1).item()
