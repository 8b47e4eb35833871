"""Headless Chromium with a camera and a microphone that play files, for the benchmarks and the tests."""

import io
import os
import shutil
import wave
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Playwright

from rosa_core.speech.speak import Speaker

FRAMES_A_SECOND = 30  # at which Chromium plays a file
_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --use-fake-device-for-media-stream"
)


@dataclass(frozen=True)
class FakeDevices:
    """Each file is played from its start whenever its device is opened. The film loops."""

    folder: Path

    def film(self, jpegs: Iterable[bytes]) -> None:
        self._put("camera.mjpeg", b"".join(jpegs))

    def say(self, *parts: str | float, noise: float = 0) -> float:
        """Words and seconds of quiet, after a second for the tone. Gives the time at which the words end."""
        rate, pieces = 22_050, []
        for part in (1.0, *parts):
            if isinstance(part, str):
                with wave.open(io.BytesIO(Speaker().speak(part, "en", 0.8))) as words:
                    pieces.append(np.trim_zeros(np.frombuffer(words.readframes(words.getnframes()), np.int16)))
            else:
                pieces.append(np.zeros(round(part * rate), np.int16))
        samples = np.concatenate([*pieces, np.zeros(20 * rate)])
        samples += np.random.default_rng(0).normal(0, noise * 32_768, len(samples))
        file = io.BytesIO()
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 2, rate, 0, "NONE", ""))
            sound.writeframes(samples.clip(-32_768, 32_767).astype(np.int16).tobytes())
        self._put("microphone.wav", file.getvalue())
        return sum(map(len, pieces)) / rate

    def _put(self, name: str, content: bytes) -> None:
        """As a new file, since Chromium may have the old one mapped."""
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).write_bytes(content)


def launch_chromium(playwright: Playwright, devices: FakeDevices | None = None) -> Browser:
    path = os.environ.get("ROSA_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    flags = _QUIET.split()
    if devices:
        flags.append(f"--use-file-for-fake-video-capture={devices.folder / 'camera.mjpeg'}")
        flags.append(f"--use-file-for-fake-audio-capture={devices.folder / 'microphone.wav'}%noloop")
    # Without a path it is the one that Playwright installs.
    return playwright.chromium.launch(executable_path=path, channel=None if path else "chromium", args=flags)
