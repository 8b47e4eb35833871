"""Print that runs along a curve, as round a lid, laid straight."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rosa_core.photo.views import Photo
from rosa_core.reading import ocr
from rosa_core.reading.ink import ink_masks
from rosa_core.reading.lines import Flaw, Line

_LEAST_LETTERS = 6
_MOST_CHAINS = 6
_ROOM = 0.85  # half the strip's height, against the band of ink
_LEAST_BEND = 0.6  # radians
_READ = 0.9  # confidence


def curved_lines(photo: Photo) -> Iterator[tuple[Line, NDArray[np.float64]]]:
    """Each line of letters along an arc, flawed if it cannot be read, and the points of its ink."""
    for mask, scale in ink_masks(photo, 0):
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        sizes = stats[:, 2:4].max(axis=1)
        is_letter = (sizes > 6) & (sizes < min(mask.shape) / 8)
        if is_letter.sum() < _LEAST_LETTERS:
            continue
        letters = is_letter[labels].astype(np.uint8) & mask
        reach = round(float(np.median(sizes[is_letter])))
        joined = cv2.dilate(letters, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach)))
        chains = cv2.connectedComponents(joined)[1] * letters
        for chain in np.argsort(-np.bincount(chains[chains > 0]))[:_MOST_CHAINS]:
            if chain and len(np.unique(labels[chains == chain])) >= _LEAST_LETTERS:
                points = (np.argwhere(chains == chain)[:, ::-1] + 0.5 - np.divide(mask.shape[::-1], 2)) * scale
                if line := _read_arc(photo, points):
                    yield line, points


def _read_arc(photo: Photo, points: NDArray[np.float64]) -> Line | None:
    (x, y, rest), *_ = np.linalg.lstsq(np.c_[2 * points, np.ones(len(points))], (points**2).sum(axis=1))
    centre, radius = np.array([x, y]), np.sqrt(rest + x * x + y * y)
    offsets = (points - centre) @ [1, 1j]
    band = float(np.ptp(np.percentile(np.abs(offsets), [1, 99])))
    bearings = np.sort(np.angle(offsets))
    gaps = np.diff(bearings, append=bearings[0] + 2 * np.pi)
    start, sweep = bearings[(gaps.argmax() + 1) % len(gaps)], 2 * np.pi - gaps.max()
    if sweep < _LEAST_BEND or sweep * radius < 5 * band or radius * (1 - np.cos(sweep / 2)) < 0.8 * band:
        return None

    half, extra = _ROOM * band, min(band / radius, gaps.max() / 2)
    along = np.linspace(start - extra, start + sweep + extra, round((sweep + 2 * extra) * radius))
    grid = np.linspace(radius + half, radius - half, max(2, round(2 * half)))[:, None] * np.exp(1j * along)
    grid = grid + complex(*(centre + np.divide(photo.size, 2)))
    across, down = (part.astype(np.float32) for part in (grid.real, grid.imag))
    flat = Image.fromarray(cv2.remap(np.asarray(photo.pixels), across, down, cv2.INTER_LINEAR))
    strip = flat.resize((round(ocr.STRIP_HEIGHT * flat.width / flat.height), ocr.STRIP_HEIGHT))

    # It takes its place on the page as a straight line at the middle of the arc.
    outwards = np.exp(1j * (start + sweep / 2))
    corners = (radius + half * np.array([1, 1, -1, -1]) + 1j * radius * np.array([-1, 1, 1, -1]) * 0.5) * outwards
    blank = Line.blank(np.c_[corners.real, corners.imag] + centre)
    ways = (blank.saying(ocr.recognise(strip)), blank.from_corner(2).saying(ocr.recognise(strip.rotate(180))))
    line = max(ways, key=lambda way: way.clarity)
    if line.confidence < _READ or len(line.text) < 0.8 * strip.width / strip.height:
        return replace(line, flaw=Flaw.CURVED)
    seen = (np.abs(points).max(axis=0) + half < np.divide(photo.size, 2)).all()
    return replace(line, is_final=True, flaw=None if seen else Flaw.CUT)
