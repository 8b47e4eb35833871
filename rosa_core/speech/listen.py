"""A spoken question as text."""

import threading
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rosa_core.errors import RosaError
from rosa_core.speech.recording import RATE, AudioSource, open_recording, rises_and_falls

if TYPE_CHECKING:
    from rosa_core.speech.whisper import Whisper


class Listener:
    """Safe to share between threads. The model is loaded when there is first something to hear."""

    def __init__(self, model_name: str) -> None:
        self._model_name = model_name
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        with self._lock:
            self._whisper.transcribe(np.zeros(RATE, np.float32), "en")

    def hear(self, audio: AudioSource, language: str = "en") -> str:
        samples = open_recording(audio)
        if rises_and_falls(samples):
            with self._lock:
                text = self._whisper.transcribe(samples, language)
            if any(character.isalnum() for character in text):
                return text
        raise RosaError("speech.silence")

    @cached_property
    def _whisper(self) -> "Whisper":
        from rosa_core.speech.whisper import Whisper

        return Whisper(self._model_name)
