"""What the vision model and the speech model both need of torch and transformers."""

import torch
from huggingface_hub import constants, utils
from transformers.utils import logging


def cpu_dtype() -> torch.dtype:
    """bfloat16 where there are instructions for it. Emulated, it is slower than float32."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def show_downloads_only() -> None:
    """transformers warns about its own defaults, and draws a bar for loading from the disk."""
    logging.set_verbosity_error()
    utils.logging.set_verbosity_error()
    if not constants.HF_HUB_DISABLE_PROGRESS_BARS:
        logging.disable_progress_bar()  # also turns off the hub's
        utils.enable_progress_bars()
