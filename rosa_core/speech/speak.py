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
from rosa_core.language.wording import say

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
        voice, speed = say("speech.voice", language), round(_WORDS_A_MINUTE * rate)
        try:
            return _joined([self._synthesise(text=piece, voice=voice, words_a_minute=speed) for piece in _pieces(text)])
        except (subprocess.SubprocessError, OSError, EOFError, wave.Error) as error:
            raise RosaError("speech.voice_failed") from error

    def _synthesise(self, **request: object) -> bytes:
        with self._processes, tempfile.TemporaryDirectory(prefix="rosa-voice-") as folder:
            path = Path(folder, "speech.wav")
            order = json.dumps({**request, "path": str(path)}).encode()
            subprocess.run(_PROGRAM, input=order, capture_output=True, timeout=self._seconds_allowed, check=True)
            return path.read_bytes()


def _pieces(text: str) -> list[str]:
    """pyttsx3's time grows with the square of a text's length. Cut after a sentence, or else after a word."""
    pieces = re.findall(r".{1,1500}\Z|.{1,1500}[.!?\n]\s|.{1,1500}\s|.{1,1500}", text, re.DOTALL)
    return [piece for piece in pieces if not piece.isspace()]


def _joined(wavs: list[bytes]) -> bytes:
    """One WAV file from several, each checked to be whole."""
    sound = b""
    for wav in wavs:
        with wave.open(io.BytesIO(wav)) as piece:
            form, frames = piece.getparams(), piece.readframes(piece.getnframes())
        if not frames or len(frames) < form.nframes * form.sampwidth * form.nchannels:
            raise wave.Error("empty or cut off")
        sound += frames
    file = io.BytesIO()
    with wave.open(file, "wb") as whole:
        whole.setparams(form)
        whole.writeframes(sound)
    return file.getvalue()
