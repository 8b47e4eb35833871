"""Legible print, with its neighbours on the same row, and whether any of it may be hidden."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from rosa_core.photo.lines import FoundText, Line
from rosa_core.photo.views import Photo, angle_between, cut_out, turn_points

_TRUSTED = 0.9  # confidence
_WIDEST_GAP = 4  # line heights between a name and its amount
_STRIP_HEIGHT = 32
_MARGIN = 0.25  # line heights looked at beyond each end
_WIDEST_STROKE = 0.3  # line heights


@dataclass(frozen=True)
class Passage:
    text: str
    height: float
    is_whole: bool  # read with confidence, and neither covered in part nor cut by the frame
    is_doubtful: bool = False  # some of its letters are probably misread


def passages(photo: Photo, found: FoundText) -> list[Passage]:
    """The legible print, the most prominent first."""
    remaining, rows = list(found.legible), []
    while remaining:
        row = _row_of(remaining[0], remaining)
        remaining = [line for line in remaining if line not in row]
        doubtful = any(line.confidence < _TRUSTED for line in row)
        whole = not doubtful and all(_is_in_full_view(photo, line) for line in row)
        rows.append(Passage(" ".join(line.text for line in row), max(line.height for line in row), whole, doubtful))
    return rows


def _row_of(line: Line, lines: list[Line]) -> list[Line]:
    """The line and those close beside it, left to right."""
    own = turn_points(line.outline, line.angle)
    (left, top), (right, bottom) = own.min(axis=0), own.max(axis=0)
    row = []
    for other in lines:
        corners = turn_points(other.outline, line.angle)
        x, y = corners.mean(axis=0)
        gap = max(corners[:, 0].min() - right, left - corners[:, 0].max())
        beside = top < y < bottom and not left < x < right and gap < _WIDEST_GAP * line.height
        if other is line or (beside and angle_between(other.angle, line.angle) < 20):
            row.append((x, other))
    return [other for _, other in sorted(row, key=lambda pair: pair[0])]


def _is_in_full_view(photo: Photo, line: Line) -> bool:
    """A thumb or a sticker over "250" leaves a clean "50", so look for the cover and not at the reading."""
    corners = np.array(line.middle(line.length + 2 * _MARGIN).outline)
    ends = (corners[[0, 1]] + corners[[3, 2]]) / 2
    if (np.abs(ends) > np.divide(photo.size, 2)).any():
        return False
    size = (round(_STRIP_HEIGHT * (line.length + 2 * _MARGIN)), _STRIP_HEIGHT)
    return not _has_blot(
        cut_out(photo.pixels, turn_points(corners, -photo.turn) + np.divide(photo.pixels.size, 2), size)
    )


def _has_blot(strip: Image.Image) -> bool:
    """Whether a stretch wider than any stroke is filled with something other than the paper."""
    pixels = np.asarray(strip, dtype=np.float32)
    paper = np.median(np.concatenate([pixels[:3], pixels[-3:]]), axis=(0, 1))
    difference = np.abs(pixels - paper).max(axis=2)
    marked = difference > 0.3 * np.percentile(difference, 97)
    filled = marked[_STRIP_HEIGHT * 3 // 10 : _STRIP_HEIGHT * 7 // 10].all(axis=0)
    width = round(_WIDEST_STROKE * _STRIP_HEIGHT)
    return bool((np.convolve(filled, np.ones(width), "valid") == width).any())
