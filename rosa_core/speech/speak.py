"""The server's voice: pyttsx3 on eSpeak NG, in a new process for each text, since it crashes and hangs in threads."""

import io
import json
import re
import subprocess
import sys
import tempfile
import threading
import wave
from pathlib import Path

from rosa_core.errors import RosaError
from rosa_core.wording import say

MAX_CHARACTERS = 20_000
SLOWEST, FASTEST = 0.5, 3.0
_WORDS_A_MINUTE = 175
_PROGRAM = (sys.executable, "-P", str(Path(__file__).with_name("voice_process.py")))
# eSpeak takes control characters as commands, and what follows "[[" as phonemes.
_MARKUP = re.compile(r"[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff]|(?<=\[)(?=\[)")


class Speaker:
    """Safe to share between threads."""

    def __init__(self, seconds_allowed: float = 30) -> None:
        self._seconds_allowed = seconds_allowed
        self._processes = threading.BoundedSemaphore(4)

    def speak(self, text: str, language: str = "en", rate: float = 1.0) -> bytes:
        """The text as a WAV file, at `rate` times the usual speed."""
        if len(text) > MAX_CHARACTERS:
            raise RosaError("speech.text_too_long", limit=MAX_CHARACTERS)
        if not SLOWEST <= rate <= FASTEST:
            raise RosaError("speech.rate", low=SLOWEST, high=FASTEST)
        if not (text := _MARKUP.sub(" ", text).strip()):
            raise RosaError("speech.no_text")
        request = {
            "text": text,
            "voice": say("speech.voice", language),
            "words_a_minute": round(_WORDS_A_MINUTE * rate),
        }
        try:
            with self._processes, tempfile.TemporaryDirectory(prefix="rosa-voice-") as folder:
                path = Path(folder, "speech.wav")
                subprocess.run(
                    _PROGRAM,
                    input=json.dumps({**request, "path": str(path)}).encode(),
                    capture_output=True,
                    timeout=self._seconds_allowed,
                    check=True,
                )
                return _whole(path.read_bytes())
        except (subprocess.SubprocessError, OSError, EOFError, wave.Error) as error:
            raise RosaError("speech.voice_failed") from error


def _whole(wav: bytes) -> bytes:
    with wave.open(io.BytesIO(wav)) as sound:
        frames = sound.getnframes()
        if not frames or len(sound.readframes(frames)) < frames * sound.getsampwidth() * sound.getnchannels():
            raise wave.Error("empty or cut off")
    return wav
