"""Every option once: its default, its ROSA_* variable and its flag."""

import os
from dataclasses import Field, dataclass, field, fields
from typing import Any

from rosa_core.errors import RosaError
from rosa_core.language.wording import LANGUAGES

STRATEGIES = ("guided", "rosa", "greedy", "repeat-rot", "random-rot")
_SWITCH_WORDS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def _option(default: object, help: str, **limits: object) -> Any:
    return field(default=default, metadata={"help": help, **limits})


@dataclass(frozen=True)
class Settings:
    """Checked options. `Settings.load` also reads the environment."""

    model: str = _option("", "hub name, local folder or alias (default: the best that fits this machine)")
    endpoint: str = _option("", "address of an OpenAI-compatible server to use in place of a local model")
    endpoint_timeout: float = _option(30.0, "seconds that each try at the server may take", within=(0.01, 3600))
    device: str = _option("auto", "where a local model runs", choices=("auto", "cpu", "cuda", "mps"))
    quantize: str = _option(
        "auto",
        "weight precision (int8 is a faster, less accurate SmolVLM on x86; none also keeps transformers' own kernels)",
        choices=("auto", "none", "int8", "8bit", "4bit"),
    )
    trust_remote_code: bool = _option(False, "let the model's repository run its own code")
    max_pixels: int = _option(0, "most pixels in a view (default: set by the model)", within=(0, 16_000_000))
    strategy: str = _option("guided", "how views are chosen and an answer is picked", choices=STRATEGIES)
    samples: int = _option(5, "answers sampled from each view", within=(1, 50))
    temperature: float = _option(0.5, "sampling temperature", within=(0, 2))
    top_k: int = _option(50, "sample among this many likeliest tokens", within=(1, 1000))
    top_p: float = _option(1.0, "sample within this much probability", within=(0.01, 1))
    max_tokens: int = _option(32, "longest short answer, in tokens", within=(1, 512))
    seed: int = _option(0, "the same seed gives the same answer", within=(0, 2**32 - 1))
    calibration: str = _option("", "certainty thresholds written by `rosa calibrate`")
    language: str = _option("en", "language of questions and spoken sentences", choices=LANGUAGES)
    speech_model: str = _option("openai/whisper-base", "Whisper model that hears spoken questions")
    data_folder: str = _option("", "where data sets are kept (default: the user's data folder)")
    runs_folder: str = _option("runs", "where runs go, and where the Evaluation tab looks for them")

    def __post_init__(self) -> None:
        for option in fields(self):
            object.__setattr__(self, option.name, _checked(option, getattr(self, option.name)))

    @classmethod
    def load(cls, **given: Any) -> "Settings":
        """What is given, then ROSA_* variables, then the defaults."""
        variables = {option.name: os.environ.get(f"ROSA_{option.name.upper()}") or None for option in fields(cls)}
        layers = (variables, given)
        values: dict[str, Any] = {name: value for layer in layers for name, value in layer.items() if value is not None}
        return cls(**values)


def is_zerogpu() -> bool:
    return bool(os.environ.get("SPACES_ZERO_GPU"))


def _checked(option: Field[Any], value: Any) -> object:
    kind: Any = type(option.default)
    if "within" in option.metadata:
        low, high = option.metadata["within"]
        try:
            if low <= (number := kind(str(value))) <= high:
                return number
        except ValueError:
            pass
        raise RosaError("settings.number", name=option.name, low=low, high=high, value=value)
    word = str(value).lower() if kind is bool else str(value)
    choices = tuple(_SWITCH_WORDS) if kind is bool else option.metadata.get("choices")
    if choices and word not in choices:
        raise RosaError("settings.choice", name=option.name, choices=", ".join(choices), value=value)
    return _SWITCH_WORDS[word] if kind is bool else word
