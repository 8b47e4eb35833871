"""From settings to a loaded model, or to a sentence that says what to do."""

import errno
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import errors, try_to_load_from_cache
from transformers import AutoConfig, AutoModelForImageTextToText, AutoProcessor, BitsAndBytesConfig, GenerationConfig

from rosa_core import runtime
from rosa_core.decoding.candidates import ModelInfo
from rosa_core.errors import RosaError
from rosa_core.language.wording import say
from rosa_core.models.local import kernels
from rosa_core.models.local.families import ALIASES, FAMILIES, UNKNOWN
from rosa_core.models.local.machine import Footprint, Machine, find_machine, full_width_parts
from rosa_core.models.local.model import LocalModel, is_out_of_memory
from rosa_core.models.local.prompts import Prompter
from rosa_core.settings import Settings, is_zerogpu


def load_local(settings: Settings) -> LocalModel:
    """Load from the disk alone if the model is there, so that nothing waits on the network."""
    runtime.show_downloads_only()
    machine = find_machine(settings.device)
    if machine.note:
        print(say("model.on_cpu", settings.language, reason=say(machine.note, settings.language)), file=sys.stderr)
    name = ALIASES.get(settings.model.lower(), settings.model) or machine.default_model(
        settings.quantize, settings.samples
    )
    name = str(Path(name).expanduser()) if name.startswith("~") else name
    try:
        try:
            model = _load(name, settings, machine, download=False)
        except Exception as error:
            if Path(name).exists() or _fault(error) in ("model.out_of_memory", "model.remote_code"):
                raise
            model = None
        model = model or _load(name, settings, machine, download=True)
    except Exception as error:
        raise RosaError(_fault(error), name=name, aliases=", ".join(ALIASES)) from error
    print(say("model.loaded", settings.language, name=name, runs_on=model.info.runs_on), file=sys.stderr)
    return model


def _load(name: str, settings: Settings, machine: Machine, download: bool) -> LocalModel:
    source = {"local_files_only": not download, "trust_remote_code": settings.trust_remote_code}
    config = AutoConfig.from_pretrained(name, **source)
    with torch.device("meta"):
        outline = AutoModelForImageTextToText.from_config(config, trust_remote_code=settings.trust_remote_code)
    # The weights come last, so that having them proves an earlier download was not cut short.
    processor = AutoProcessor.from_pretrained(name, **source)
    if download:
        print(say("model.downloading", settings.language, name=name), file=sys.stderr)
        with suppress(OSError):  # a model need not have one
            GenerationConfig.from_pretrained(name)

    family = FAMILIES.get(config.model_type, UNKNOWN)
    prompter = Prompter(processor, family, settings.max_pixels)
    footprint = Footprint.of(outline, prompter.max_pixels // family.pixels_a_token)
    precision = machine.precision(footprint, settings.quantize, settings.samples)
    is_repacked = kernels.repacks(family, machine, settings.quantize)
    # Weights on their way to another layout are read as they are stored, since a float32 copy would only fill memory.
    dtype = "auto" if is_repacked else machine.dtype
    network = _load_network(name, machine, _quantisation(precision, outline, machine), dtype, source)
    kernels.apply(network, family, machine, settings.quantize)

    weights = "int8" if is_repacked and settings.quantize == "int8" else None if precision == "none" else precision
    runs_on = ", ".join(filter(None, (machine.device, str(machine.dtype).removeprefix("torch."), weights)))
    info = ModelInfo(name, _revision(name), runs_on, english_only=family.english_only, is_slow=machine.device == "cpu")
    return LocalModel(network, prompter, info, machine.room(footprint, precision))


def as_published(model: LocalModel, settings: Settings) -> LocalModel:
    """The same model without ROSA's kernels, to check them against."""
    if twin := kernels.twin_without(model.network):
        return LocalModel(twin, model.prompter, model.info)
    return load_local(replace(settings, quantize="none"))


def _quantisation(precision: str, outline: Any, machine: Machine) -> BitsAndBytesConfig | None:
    spared = full_width_parts(outline)
    if precision == "4bit":
        return BitsAndBytesConfig(
            load_in_4bit=True,
            bnb_4bit_quant_type="nf4",
            bnb_4bit_compute_dtype=machine.dtype,
            llm_int8_skip_modules=spared,
        )
    return BitsAndBytesConfig(load_in_8bit=True, llm_int8_skip_modules=spared) if precision == "8bit" else None


def _load_network(
    name: str,
    machine: Machine,
    quantisation: BitsAndBytesConfig | None,
    dtype: torch.dtype | str,
    source: dict[str, bool],
) -> Any:
    options: dict[str, Any] = {"quantization_config": quantisation} if quantisation else {}
    if not is_zerogpu():
        options["device_map"] = {"": torch.cuda.current_device() if machine.device == "cuda" else machine.device}
    loaded: Any = AutoModelForImageTextToText.from_pretrained(
        name, dtype=dtype, output_loading_info=True, **source, **options
    )
    network, report = loaded
    if report["missing_keys"]:  # they would be left random, and the answers would be nonsense
        raise ValueError(f"The checkpoint lacks {sorted(report['missing_keys'])}")
    return network.to(machine.device) if is_zerogpu() else network


def _revision(name: str) -> str:
    """The hub's commit, or when a folder's files last changed."""
    if Path(name).is_dir():
        return str(max(int(path.stat().st_mtime) for path in Path(name).iterdir()))
    return Path(str(try_to_load_from_cache(name, "config.json"))).parent.name


def _fault(error: BaseException) -> str:
    """The wording key. transformers wraps nearly everything in OSError, so the causes tell what happened."""
    for cause in _causes(error):
        if is_out_of_memory(cause):
            return "model.out_of_memory"
        if isinstance(cause, OSError) and cause.errno == errno.ENOSPC:
            return "model.disk_full"
        if isinstance(cause, errors.GatedRepoError):
            return "model.gated"
        if isinstance(cause, errors.RepositoryNotFoundError | errors.HFValidationError):
            return "model.missing"
        if isinstance(cause, errors.LocalEntryNotFoundError | errors.OfflineModeIsEnabled | errors.HTTPError):
            return "model.offline"
        if "trust_remote_code=True" in str(cause):
            return "model.remote_code"
    return "model.unusable"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
