"""How model families differ, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto


class Prefix(Enum):
    """How much of a prompt can be prefilled before the question is known."""

    NOTHING = auto()
    IMAGE = auto()  # the cache cannot be cropped, so it must not hold an instruction that may change
    INSTRUCTION = auto()


@dataclass(frozen=True)
class Family:
    prefix: Prefix = Prefix.INSTRUCTION
    max_pixels: int = 1024 * 1024
    one_tile: Mapping[str, object] = field(default_factory=dict)  # for the processor, unless more pixels are asked for
    processor_options: Mapping[str, object] = field(default_factory=dict)
    template_options: Mapping[str, object] = field(default_factory=dict)
    plain_prompt: str | None = None  # in place of a chat template
    carried: tuple[str, ...] = ()  # per-token inputs whose last value holds for all later tokens
    english_only: bool = False
    pixels_a_token: int = 28 * 28
    patch_convolution: bool = False  # its patches go through a Conv3d
    windows: bool = False  # its vision tower attends within windows
    cpu_kernels: bool = False  # those of cpu.py, whose cost in accuracy was measured for SmolVLM alone


# A tile is a 512 px square whatever the view's shape, so twice its pixels fill it for shapes up to 2:1.
_SMOLVLM = Family(
    max_pixels=2 * 512 * 512,
    one_tile={"do_image_splitting": False},
    processor_options={"do_resize": False},
    english_only=True,
    pixels_a_token=64 * 64,
    cpu_kernels=True,
)

FAMILIES = {
    "idefics3": _SMOLVLM,
    "smolvlm": _SMOLVLM,
    "qwen2_5_vl": Family(patch_convolution=True, windows=True),
    "qwen3_vl": Family(pixels_a_token=32 * 32, patch_convolution=True),
    "qwen3_5": Family(
        prefix=Prefix.IMAGE, template_options={"enable_thinking": False}, pixels_a_token=32 * 32, patch_convolution=True
    ),
    "llava_next": Family(pixels_a_token=360),
    "mllama": Family(prefix=Prefix.IMAGE, carried=("cross_attention_mask",), english_only=True),
    # The image attends to the question, so neither can be prefilled without the other.
    "paligemma": Family(prefix=Prefix.NOTHING, plain_prompt="<image>answer en {question}"),
    "molmo2": Family(),
}
UNKNOWN = Family(prefix=Prefix.NOTHING)

ALIASES = {
    "smolvlm": "HuggingFaceTB/SmolVLM-500M-Instruct",
    "smolvlm-256m": "HuggingFaceTB/SmolVLM-256M-Instruct",
    "qwen3-vl": "Qwen/Qwen3-VL-4B-Instruct",
    "qwen3-vl-2b": "Qwen/Qwen3-VL-2B-Instruct",
    "qwen3.5": "Qwen/Qwen3.5-4B",
    "qwen2.5-vl": "Qwen/Qwen2.5-VL-3B-Instruct",
    "llava-1.6": "llava-hf/llava-v1.6-mistral-7b-hf",
    "llama-3.2-vision": "meta-llama/Llama-3.2-11B-Vision-Instruct",
    "paligemma": "google/paligemma-3b-mix-448",
    "molmo2": "allenai/Molmo2-8B",
}
