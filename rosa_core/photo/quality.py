"""Faults of light and focus. Each is measured on a thumbnail, and is the same for every quarter turn of a photo."""

from enum import StrEnum

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rosa_core.photo.views import Photo

Thumbnail = NDArray[np.uint8]

_DARK = 75  # brightness
_GLARE = 0.035  # of the photo
_BLURRED = 1.35  # sharpness
_FLAT = 30  # contrast under which there is no edge to judge focus by
_SIDE = 400
_BURNT = 248
_EDGE_SHARE = 0.005  # a small sharp label on a soft background is a sharp photo


class Fault(StrEnum):
    """What a new photo could do better."""

    DARK = "dark"
    GLARE = "glare"
    BLURRED = "blurred"
    CUT_OFF = "cut_off"
    CUT_OFF_LEFT = "cut_off_left"
    CUT_OFF_RIGHT = "cut_off_right"
    CUT_OFF_TOP = "cut_off_top"
    CUT_OFF_BOTTOM = "cut_off_bottom"
    SMALL = "small"
    NO_TEXT = "no_text"


def picture_fault(pixels: Thumbnail) -> Fault | None:
    """Needless advice wears out trust, so each rule is cautious."""
    if brightness(pixels) < _DARK:
        return Fault.DARK
    if glare(pixels) > _GLARE:
        return Fault.GLARE
    return Fault.BLURRED if contrast(pixels) > _FLAT and sharpness(pixels) < _BLURRED else None


def brightness(pixels: Thumbnail) -> float:
    """How bright the brightest parts are, 0 to 255, so that a lit display in a dark room counts as bright."""
    return float(np.percentile(pixels.max(axis=2), 99.8))


def contrast(pixels: Thumbnail) -> float:
    """The range of greys, 0 to 255."""
    return float(np.ptp(np.percentile(_grey(pixels), [0.2, 99.8])))


def detail(pixels: Thumbnail) -> float:
    """The share of the photo that lies on an edge: near 0 for a wall or the blank side of a box."""
    return float(edges(pixels).mean())


def edges(pixels: Thumbnail, slope: float = 8) -> NDArray[np.bool_]:
    down, across = np.gradient(cv2.GaussianBlur(_grey(pixels), (0, 0), 1))
    return np.hypot(down, across) > slope


def sharpness(pixels: Thumbnail) -> float:
    """How much the steepest edges lose by being blurred: under 1 for a smear, over 2 for crisp print.

    The worst of four directions counts, since a shaking hand smears only one. Faint edges count for a little less.
    """
    grey = _grey(pixels)
    steepest, softened = _steepest_edges(grey), _steepest_edges(cv2.GaussianBlur(grey, (0, 0), 2))
    return float((steepest / np.maximum(softened, 0.1)).min() * (steepest.min() / 255) ** 0.25)


def glare(pixels: Thumbnail) -> float:
    """The share of the photo that is lost to light: the largest burnt-out spot near the middle, or all of it.

    White paper and screens burn out too, but they have print inside them, or corners.
    """
    burnt = (pixels.min(axis=2) >= _BURNT).astype(np.uint8)
    if burnt.mean() > 0.5 and _grey(pixels).min() > 150:
        return float(burnt.mean())
    outlines, _ = cv2.findContours(burnt, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted(outlines, key=cv2.contourArea)[-3:]
    return max((cv2.contourArea(spot) for spot in largest if _is_reflection(spot, burnt)), default=0) / burnt.size


def _is_reflection(outline: np.ndarray, burnt: NDArray[np.uint8]) -> bool:
    inside = cv2.fillPoly(np.zeros_like(burnt), [outline], 1) > 0
    centre, sides, _ = cv2.minAreaRect(outline)
    is_central = np.abs(np.divide(centre, burnt.shape[::-1]) - 0.5).max() < 0.3
    is_enclosed = not (inside[[0, -1]].any() or inside[:, [0, -1]].any())  # a window or a wall reaches the frame
    is_round = 0.5 < cv2.contourArea(outline) / max(1, sides[0] * sides[1]) < 0.88  # an ellipse fills 0.79 of its box
    return bool(is_central and is_enclosed and is_round and burnt[inside].mean() > 0.98)


def _steepest_edges(grey: np.ndarray) -> NDArray[np.float64]:
    """The mean slope of the steepest edges: down, across and along both diagonals."""
    diagonals = grey[1:, 1:] - grey[:-1, :-1], grey[1:, :-1] - grey[:-1, 1:]
    slopes = np.diff(grey, axis=0), np.diff(grey, axis=1), *(step * 0.707 for step in diagonals)
    count = max(1, int(_EDGE_SHARE * grey.size))
    return np.array([np.partition(np.abs(slope), -count, axis=None)[-count:].mean() for slope in slopes])


def _grey(pixels: Thumbnail) -> NDArray[np.float32]:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), dtype=np.float32)


def thumbnail(photo: Photo) -> Thumbnail:
    scale = min(1, _SIDE / max(photo.size))
    width, height = (max(2, round(side * scale)) for side in photo.pixels.size)
    return np.asarray(photo.pixels.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=2))
