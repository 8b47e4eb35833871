"""Ink as plain marks, with no network: what the detector and the recogniser are checked against."""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from rosa_core.photo.views import Photo, View
from rosa_core.reading import ocr
from rosa_core.reading.lines import Line

_PHOTO_PIXELS = 640 * 480
_WIDEST_STROKE = 35  # at that size
_CONTRAST = 0.7  # ink against the paper around it


def ink_masks(photo: Photo, angle: int) -> Iterator[tuple[NDArray[np.uint8], float]]:
    """The dark marks of the turned photo and then its light ones, each with the photo's pixels to one of its own."""
    image = photo.render(View(angle), _PHOTO_PIXELS)
    colours = np.stack(cv2.split(cv2.GaussianBlur(np.asarray(image), (0, 0), 0.8)))  # planes compare far faster
    # A red digit is dark on paper and bright on a display.
    for light in (colours.min(axis=0), 255 - colours.max(axis=0)):
        paper = cv2.morphologyEx(light, cv2.MORPH_CLOSE, np.ones((_WIDEST_STROKE,) * 2, np.uint8))
        yield (light < _CONTRAST * paper).astype(np.uint8), photo.canvas(angle).max() / max(image.size)


class Ink:
    """The marks on one line. `boxes` holds the left, top, width and height of each, and of the paper first."""

    height = 64

    def __init__(self, photo: Photo, line: Line) -> None:
        self._line, self._grey = line, np.asarray(line.strip(photo, self.height).convert("L"))
        self.width = self._grey.shape[1]
        _, light = cv2.threshold(self._grey, 0, 1, cv2.THRESH_OTSU)
        self._mask = 1 - light if light[[1, 2, -3, -2]].mean() + light.mean() > 1 else light
        _, self._labels, self._stats, _ = cv2.connectedComponentsWithStats(self._mask)
        self.boxes = self._stats[:, :4]

    @property
    def stroke(self) -> float:
        """The mean width of a stroke, in the photo's pixels."""
        edges = sum(int(np.count_nonzero(np.diff(self._mask, axis=axis))) for axis in (0, 1))
        return 2 * int(self._mask.sum()) / max(1, edges) * self._line.height / self.height

    @cached_property
    def letters(self) -> list[float]:
        """The middle of each mark that has a letter's size, in line heights from the start."""
        left, _, width, _, _ = self._letter_stats.T
        return ((left + width / 2) * self._line.length / self.width).tolist()

    @cached_property
    def points(self) -> list[float]:
        """Where a dot stands on the line, from 0 at its start to 1 at its end. Dotted or speckled print has none."""
        _, letter_top, _, letter_height, _ = self._letter_stats.T
        left, top, width, height = self.boxes[1:].T
        if not self.letters or len(left) > 1.6 * len(self.letters) + 2:
            return []
        base, tall = np.median(letter_top + letter_height), np.percentile(letter_height, 80)
        is_dot = (np.minimum(width, height) > 0.08 * tall) & (np.maximum(width, height) < 0.32 * tall)
        return ((left + width / 2)[is_dot & (np.abs(top + height - base) < 0.12 * tall)] / self.width).tolist()

    @property
    def is_pattern(self) -> bool:
        """Whether its marks are all alike, as in a row of stars."""
        if len(self.letters) < 5:
            return False
        low, high = np.percentile(self._letter_stats[:, 2:], [20, 80], axis=0)  # of width, height and area
        return bool((high < 1.17 * low).all())

    @property
    def is_writing(self) -> bool:
        """Whether it holds several different letters, so crisp that nearly every pixel is plainly ink or paper."""
        if len(self.letters) < 5 or self.is_pattern:
            return False
        means = np.array([self._grey[self._mask == side].mean() for side in (0, 1)])
        return bool(((self._grey - means[self._mask.astype(int)]) ** 2).mean() < 0.12 * self._grey.var())

    @cached_property
    def _letter_stats(self) -> NDArray[np.int32]:
        _, top, width, height = self.boxes[1:].T
        inside = (top > 0) & (top + height < self.height)
        return self._stats[1:][inside & (height > 0.3 * self.height) & (width > 0.2 * height) & (width < 4 * height)]

    def digit(self, mark: int) -> str:
        """What one mark reads as, alone on white paper."""
        left, top, width, height = self.boxes[mark]
        shape = Image.fromarray(255 * (self._labels[top : top + height, left : left + width] != mark).astype(np.uint8))
        strip = ImageOps.pad(ImageOps.expand(shape, height // 4, 255), (ocr.STRIP_HEIGHT,) * 2, color=255)
        return "".join(each.text for each in ocr.recognise(strip.convert("RGB")) if each.confidence > 0.8).strip()
