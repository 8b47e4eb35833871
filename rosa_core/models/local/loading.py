"""From settings to a loaded model."""

import sys

import torch
from transformers import AutoModelForImageTextToText, AutoProcessor
from transformers.utils import logging

from rosa_core.decoding.candidates import ModelInfo
from rosa_core.models.local.families import ALIASES, FAMILIES, UNKNOWN
from rosa_core.models.local.model import LocalModel
from rosa_core.models.local.prompts import Prompter
from rosa_core.settings import Settings


def load_local(settings: Settings) -> LocalModel:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    name = ALIASES.get(settings.model or "smolvlm", settings.model)
    processor = AutoProcessor.from_pretrained(name, local_files_only=True)
    network = AutoModelForImageTextToText.from_pretrained(name, dtype=torch.bfloat16, local_files_only=True)
    family = FAMILIES.get(network.config.model_type, UNKNOWN)
    info = ModelInfo(name, "", "cpu, bfloat16", english_only=family.english_only)
    print(f"{info.name} on {info.runs_on}", file=sys.stderr)
    return LocalModel(network, Prompter(processor, family, settings.max_pixels), info)
