"""A tin or a bottle as a camera sees it while it turns: its label goes round, and crowds together at the edges."""

import io
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw

from benchmarks.browser import FRAMES_A_SECOND
from benchmarks.drawing import font, photograph

_ROUND, _TALL = 2400, 760  # the label, in pixels


def wrapped_label(panels: Sequence[Sequence[str]], size: int = 46, paper: str = "#f3ead3") -> Image.Image:
    """Panels at equal steps round the tin, the first facing the camera. A line that starts with "#" is a title."""
    label = Image.new("RGB", (_ROUND, _TALL), paper)
    draw = ImageDraw.Draw(label)
    for index, lines in enumerate(panels):
        for row, line in enumerate(lines):
            face = font(round(1.5 * size), "Sans-Bold") if line.startswith("#") else font(size)
            for middle in (index * _ROUND / len(panels), index * _ROUND / len(panels) + _ROUND):
                top = _TALL / 2 + 2.1 * size * (row - (len(lines) - 1) / 2)
                draw.text((middle, top), line.lstrip("#"), "#2a1a12", face, anchor="mm")
    return label


def tin(label: Image.Image, turn: float, *, angle: float = 0, size: tuple[int, int] = (960, 720)) -> Image.Image:
    """A photo after `turn` degrees about the tin's own axis, lying at `angle` in the frame."""
    width = round(label.width / np.pi)
    bearing = np.arcsin(np.linspace(-1, 1, 2 * width, dtype=np.float32))
    columns = ((bearing + np.radians(turn)) / (2 * np.pi) * label.width % label.width).astype(np.float32)
    across, down = np.meshgrid(columns, np.arange(label.height, dtype=np.float32))
    face = cv2.remap(np.asarray(label), across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    shaded = (face * (0.62 + 0.38 * np.cos(bearing))[:, None]).astype(np.uint8)
    thing = Image.fromarray(shaded).resize((width, label.height), Image.Resampling.LANCZOS)
    return photograph(thing, angle=angle, size=size, fill=0.85)


def turning(label: Image.Image, degrees_a_second: float, *, angle: float = 0, start: float = 0) -> Iterator[bytes]:
    """One whole turn as the frames of a film, of which ten a second are new."""
    for turn in np.arange(0, 360, degrees_a_second / 10):
        file = io.BytesIO()
        tin(label, start + float(turn), angle=angle).save(file, "JPEG", quality=85)
        yield from [file.getvalue()] * (FRAMES_A_SECOND // 10)
