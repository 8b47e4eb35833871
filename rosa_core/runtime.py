"""What the vision, speech and embedding models all need of torch and transformers."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import torch
from huggingface_hub import constants, utils
from transformers.utils import logging

T = TypeVar("T")


def cpu_dtype() -> torch.dtype:
    """bfloat16 where there are instructions for it. Emulated, it is slower than float32."""
    native = torch.cpu._is_avx512_bf16_supported() and torch.backends.cpu.get_cpu_capability() == "AVX512"
    return torch.bfloat16 if native else torch.float32


def cached_or_downloaded(load: Callable[..., T]) -> T:
    """`load` takes `local_files_only`. Asking the hub first would stall a machine with no network."""
    show_downloads_only()
    with suppress(OSError):
        return load(local_files_only=True)
    return load(local_files_only=False)


def show_downloads_only() -> None:
    """transformers warns about its own defaults, and draws a bar for loading from the disk."""
    logging.set_verbosity_error()
    utils.logging.set_verbosity_error()
    if not constants.HF_HUB_DISABLE_PROGRESS_BARS:
        logging.disable_progress_bar()  # also turns off the hub's
        utils.enable_progress_bars()
