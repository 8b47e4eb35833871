"""A recording as samples, and whether anything in it could be speech."""

import io
import os
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from rosa_core.errors import RosaError

AudioSource = str | os.PathLike[str] | bytes
Samples = NDArray[np.float32]

RATE = 16_000
MAX_SECONDS = 60
MAX_MEGABYTES = 25
# FFmpeg also reads playlists, which name other files and addresses. Only self-contained formats get through.
_SELF_CONTAINED = {"format_whitelist": "matroska,mov,ogg,wav,flac,mp3,aac,aiff,caf", "protocol_whitelist": "none"}


def open_recording(source: AudioSource) -> Samples:
    """Mono samples at `RATE`. Decoding stops at the limit, whatever length the file claims."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    pieces, length = [np.zeros(0, np.float32)], 0
    try:
        with av.open(io.BytesIO(_content(source)), "r", options=_SELF_CONTAINED) as container:
            for frame in container.decode(audio=0):
                length += frame.samples * RATE // frame.sample_rate
                if length > MAX_SECONDS * RATE:
                    raise RosaError("speech.too_long", seconds=MAX_SECONDS)
                pieces += [piece.to_ndarray()[0] for piece in resampler.resample(frame)]
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise RosaError("speech.unreadable") from error
    return np.nan_to_num(np.concatenate(pieces), posinf=0, neginf=0).clip(-1, 1)


def _content(source: AudioSource) -> bytes:
    limit = MAX_MEGABYTES * 1_000_000
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(limit + 1)
        except OSError as error:
            raise RosaError("speech.missing", path=source) from error
    if len(source) > limit:
        raise RosaError("speech.too_large", megabytes=MAX_MEGABYTES)
    return source


def rises_and_falls(samples: Samples) -> bool:
    """Whether loudness changes as it does in speech. Silence, hiss and hum stay level."""
    size = RATE // 50
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    spectra = np.abs(np.fft.rfft(frames * np.hanning(size))) ** 2
    pitches = np.fft.rfftfreq(size, 1 / RATE)
    power = np.sort(spectra[:, (pitches >= 200) & (pitches <= 4000)].sum(axis=1) / size**2)
    power = power[power > 1e-13]  # a microphone gives exact zeros while it starts
    if len(power) < 10:
        return False
    # The sixth loudest frame: a syllable lasts that long, and a tap on the phone does not.
    loud, background = power[-6], power[len(power) // 5]
    return bool(loud > 1e-8 and loud > 4 * background)
