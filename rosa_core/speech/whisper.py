"""Whisper on the CPU, over no more of its 30-second window than a question needs."""

import math
from functools import partial
from typing import Any

import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from rosa_core import runtime
from rosa_core.errors import RosaError
from rosa_core.speech.recording import RATE, Samples

_FULL_SECONDS = 30
_POSITIONS_A_SECOND = 50
# With a window shorter than this, or less quiet after the words, Whisper starts to garble and repeat.
_LEAST_SECONDS, _QUIET_SECONDS = 10, 5
_NO_SPEECH = 0.5  # knocks, wind and beeps start at about 0.6, and speech stays well below


class Whisper:
    """The caller makes one call at a time."""

    def __init__(self, name: str) -> None:
        try:
            self._processor, self._model = runtime.cached_or_downloaded(partial(_load, name))
        except (OSError, ValueError) as error:
            raise RosaError("speech.no_model", model=name) from error
        self._encoder = self._model.get_encoder()
        self._positions = self._encoder.embed_positions.weight

    @torch.inference_mode()
    def transcribe(self, samples: Samples, language: str) -> str:
        """The words, or nothing if Whisper takes the sound for something other than speech."""
        seconds = math.ceil(len(samples) / RATE)
        window = min(max(seconds + _QUIET_SECONDS, _LEAST_SECONDS), _FULL_SECONDS)
        self._narrow_to(window)
        heard = self._encoder(self._features(samples, window))
        if self._chance_of_no_speech(heard) > _NO_SPEECH:
            return ""
        inputs = {"encoder_outputs": heard, "max_new_tokens": 16 + 10 * seconds}
        if seconds > window:
            inputs = {"input_features": self._features(samples, seconds), "return_timestamps": True}
        if self._model.generation_config.is_multilingual:
            inputs |= {"language": language, "task": "transcribe"}
        return self._processor.decode(self._model.generate(**inputs)[0], skip_special_tokens=True).strip()

    def _narrow_to(self, seconds: int) -> None:
        count = self._encoder.config.max_source_positions = seconds * _POSITIONS_A_SECOND
        self._encoder.embed_positions = torch.nn.Embedding.from_pretrained(self._positions[:count])

    def _features(self, samples: Samples, seconds: int) -> torch.Tensor:
        extract = self._processor.feature_extractor
        features = extract(samples, sampling_rate=RATE, max_length=seconds * RATE, return_tensors="pt").input_features
        return features.to(self._model.dtype)

    def _chance_of_no_speech(self, heard: Any) -> float:
        tokens = self._model.generation_config
        start = torch.tensor([[tokens.decoder_start_token_id]])
        logits = self._model(encoder_outputs=heard, decoder_input_ids=start, use_cache=False).logits
        return logits[0, 0].float().softmax(-1)[tokens.no_timestamps_token_id - 1].item()


def _load(name: str, **source: Any) -> tuple[Any, Any]:
    processor = WhisperProcessor.from_pretrained(name, **source)
    return processor, WhisperForConditionalGeneration.from_pretrained(name, dtype=runtime.cpu_dtype(), **source)
