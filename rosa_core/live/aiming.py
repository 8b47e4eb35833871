"""What to do with the phone, from one small frame and the text detector alone.

Directions are those of the frame as it was taken, so they are the phone's own, whichever way the text runs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

import cv2
import numpy as np
from numpy.typing import NDArray

from rosa_core.photo import quality
from rosa_core.photo.quality import Fault
from rosa_core.photo.views import Photo
from rosa_core.reading.finder import outlines
from rosa_core.reading.ink import Ink
from rosa_core.reading.lines import Line

FRAME_PIXELS = 640 * 480
_BLOCK, _NEAR = 6, 0.14  # print belongs together over this many line heights, or twice this share of the frame
_STUB = 1.2  # a length in line heights
_MARGIN, _LEAST_MARGIN, _MOST_MARGIN = 2.5, 0.025, 0.09  # line heights, within these shares of the frame
_SMALL, _LARGE = 0.013, 0.04  # a line's height, against the frame's long side
# The rest are shares of the frame.
_FULL = 0.85
_ROOMY_FOR_SMALL, _ROOMY, _TINY = 0.6, 0.48, 0.15  # small, usual and large print can come closer if it spans less
_OFF_CENTRE = 0.36  # from the middle, beyond which coming closer would lose some of it
_MUCH_PRINT = 0.25
_SPECK_PIXELS = 60
_SMEARED_PRINT = 70  # shades between light and dark, which a bare table lacks
_FAINT = 5  # shades to a pixel: the edges of small print are soft
_INKED = 0.01  # of an outline, that lies on an edge


class Cue(StrEnum):
    """The sentences under `cue`."""

    LEFT = auto()
    RIGHT = auto()
    HIGHER = auto()
    LOWER = auto()
    FURTHER = auto()
    CLOSER = auto()
    STILL = auto()
    LIGHT = auto()
    NO_PRINT = auto()


@dataclass(frozen=True)
class Aim:
    cue: Cue | None  # None when the print is whole and sharp
    amount: float  # of print in view, from 0 to 1
    sharpness: float
    box: tuple[float, ...] | None = None  # the print's left, top, right and bottom, as shares of the frame


def judge_frame(frame: Photo) -> Aim:
    pixels = quality.thumbnail(frame)
    fault, sharpness = quality.picture_fault(pixels), round(quality.sharpness(pixels), 2)
    if fault == Fault.DARK:
        return Aim(Cue.LIGHT, 0, sharpness)
    edges = np.rot90(quality.edges(pixels, _FAINT), frame.turn // 90)
    lines = _main_print([line for line in outlines(frame, 0, FRAME_PIXELS) if _has_ink(line, frame, edges)], frame)
    corners = np.concatenate([line.outline for line in lines]) / frame.size + 0.5 if lines else None
    height = _line_height(lines, frame)
    if height < _SMALL and (speck := _speck(edges)) is not None:
        corners = speck
    if corners is None:
        is_smeared = fault == Fault.BLURRED and quality.contrast(pixels) > _SMEARED_PRINT
        return Aim(Cue.STILL if is_smeared else Cue.NO_PRINT, 0, sharpness)
    low, high = corners.min(axis=0), corners.max(axis=0)
    cue = _move(low, high, height, frame.size) or (Cue.STILL if fault == Fault.BLURRED else None)
    amount = min(1, math.sqrt(sum(line.area for line in lines) / math.prod(frame.size) / _MUCH_PRINT))
    return Aim(cue, round(amount, 2), sharpness, tuple(np.r_[low, high].round(3).tolist()))


def _move(low: NDArray[np.float64], high: NDArray[np.float64], height: float, size: tuple[int, int]) -> Cue | None:
    """Print near an edge may go on past it, since a gap between two lines looks like the end."""
    margin = np.clip(_MARGIN * height * max(size) / np.array(size), _LEAST_MARGIN, _MOST_MARGIN)
    at_edge, span, offset = (low < margin) | (high > 1 - margin), high - low, (low + high) / 2 - 0.5
    is_far = span.max() < (_TINY if height > _LARGE else _ROOMY if height > _SMALL else _ROOMY_FOR_SMALL)
    # A hand moves in steps, and cannot centre print that leaves less room than one.
    if (at_edge & (span + 2 * margin > (_FULL if height > _SMALL else 1))).any():
        return Cue.FURTHER
    astray = np.abs(offset) * (at_edge | (is_far & (np.abs(offset) + span / 2 > _OFF_CENTRE)))
    if astray.any():
        axis = int(astray.argmax())
        return ((Cue.LEFT, Cue.RIGHT), (Cue.HIGHER, Cue.LOWER))[axis][int(offset[axis] > 0)]
    return Cue.CLOSER if is_far else None


def _line_height(lines: Sequence[Line], frame: Photo) -> float:
    """Against the frame's long side; 0 where print is so small that the detector outlines it in lumps."""
    inks = (Ink(replace(frame, turn=0), line.turned(-frame.turn)) for line in lines)
    is_lumps = len(lines) < 4 and not any(len(ink.letters) > 1 for ink in inks)
    return 0 if is_lumps else float(np.median([line.height for line in lines])) / max(frame.size)


def _has_ink(line: Line, frame: Photo, edges: NDArray[np.bool_]) -> bool:
    """With nothing else to find, the detector outlines the grain of a table."""
    corners = (np.divide(line.outline, frame.size) + 0.5) * edges.shape[::-1]
    inside = cv2.fillConvexPoly(np.zeros(edges.shape, np.uint8), corners.round().astype(np.int32), (1,)) > 0
    return bool(edges[inside].sum() > _INKED * inside.sum())


def _speck(edges: NDArray[np.bool_]) -> NDArray[np.float64] | None:
    """The corners of a small thing on a plain ground. From afar, that is all there is to see of a receipt."""
    places = np.argwhere(edges)[:, ::-1] / edges.shape[::-1]
    if len(places) < _SPECK_PIXELS:
        return None
    corners = np.percentile(places, [1, 99], axis=0)
    return corners if np.ptp(corners, axis=0).max() < _ROOMY_FOR_SMALL else None


def _main_print(lines: Sequence[Line], frame: Photo) -> list[Line]:
    """The largest block. A keyboard's letters at the edge of the frame must not draw the phone away."""
    if not any(line.length > _STUB for line in lines) and len(lines) != 1:
        return []
    corners = np.array([line.outline for line in lines])
    reach = np.array([[max(_BLOCK / 2 * line.height, _NEAR * max(frame.size))] for line in lines])
    low, high = corners.min(axis=1) - reach, corners.max(axis=1) + reach
    touch = ((low[:, None] < high) & (high[:, None] > low)).all(axis=2)
    blocks = np.arange(len(lines))
    while ((joined := np.where(touch, blocks, len(lines)).min(axis=1)) < blocks).any():
        blocks = joined[joined]
    largest = np.bincount(blocks, [line.area * (line.length > _STUB) for line in lines]).argmax()
    return [line for line, block in zip(lines, blocks, strict=True) if block == largest]
