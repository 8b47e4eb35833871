"""The server's voice: eSpeak NG, through pipes, so that nothing it says touches the disk."""

import io
import re
import subprocess
import threading
import wave

from rosa_core.errors import RosaError
from rosa_core.language.pronunciation import pronounced
from rosa_core.language.wording import say

MAX_CHARACTERS = 20_000
SLOWEST, FASTEST = 0.5, 3.0
_WORDS_A_MINUTE = 175
_PROGRAM: tuple[str, ...] = ("espeak-ng", "--stdin", "--stdout", "-b", "1")  # the text is UTF-8
# eSpeak takes control characters as commands, and what follows "[[" as phonemes.
_MARKUP = re.compile(r"[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff]|(?<=\[)(?=\[)")


class Speaker:
    """Safe to share between threads."""

    def __init__(self, seconds_allowed: float = 30) -> None:
        self._seconds_allowed = seconds_allowed
        self._processes = threading.BoundedSemaphore(4)

    def speak(self, text: str, language: str = "en", rate: float = 1.0, pronounce: bool = True) -> bytes:
        """The text as a WAV file, at `rate` times the usual speed."""
        if len(text) > MAX_CHARACTERS:
            raise RosaError("speech.text_too_long", limit=MAX_CHARACTERS)
        if not SLOWEST <= rate <= FASTEST:
            raise RosaError("speech.rate", low=SLOWEST, high=FASTEST)
        if not (text := _MARKUP.sub(" ", text).strip()):
            raise RosaError("speech.no_text")
        command = [*_PROGRAM, "-v", say("speech.voice", language), "-s", str(round(_WORDS_A_MINUTE * rate))]
        words = f"{pronounced(text, language) if pronounce else text}\n".encode()
        try:
            with self._processes:
                done = subprocess.run(
                    command, input=words, capture_output=True, timeout=self._seconds_allowed, check=True
                )
            return _with_true_length(done.stdout)
        except (subprocess.SubprocessError, OSError, EOFError, wave.Error) as error:
            raise RosaError("speech.voice_failed") from error


def _with_true_length(stream: bytes) -> bytes:
    """Writing to a pipe, eSpeak cannot go back to put the length in the header."""
    with wave.open(io.BytesIO(stream)) as sound:
        form, frames = sound.getparams(), sound.readframes(len(stream))
    if not frames:
        raise wave.Error("no sound")
    file = io.BytesIO()
    with wave.open(file, "wb") as whole:
        whole.setparams(form._replace(nframes=0))
        whole.writeframes(frames)
    return file.getvalue()
