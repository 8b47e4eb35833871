"""A photo and the ways of looking at it."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

_CANVAS_COLOUR = (127, 127, 127)


class ViewRecord(TypedDict):
    angle: int
    crop: list[int] | None


@dataclass(frozen=True)
class View:
    """The photo turned counter-clockwise by `angle` degrees, then cropped.

    `crop` is (left, top, right, bottom) in pixels from the photo's centre, after the turn.
    """

    angle: int = 0
    crop: tuple[int, int, int, int] | None = None

    def as_dict(self) -> ViewRecord:
        return ViewRecord(angle=self.angle, crop=list(self.crop) if self.crop else None)


class Typeset(NamedTuple):
    """A line of text that a file carries beside its pixels."""

    text: str
    corners: NDArray[np.float64]  # from the centre of the pixels, clockwise from the line's own top left


@dataclass(frozen=True, eq=False)
class Photo:
    """RGB pixels, kept in a pose that depends on their content alone.

    All four quarter turns of a picture share `pixels` and `key` and differ only in `turn`, so whatever is
    worked out from the pixels holds, and is cached, for every way of holding the phone.
    """

    pixels: Image.Image
    key: str
    turn: int  # the angle that takes `pixels` to the photo as it was taken
    typeset: tuple[Typeset, ...] = ()

    @classmethod
    def of(cls, image: Image.Image, typeset: Iterable[Typeset] = ()) -> "Photo":
        angle = _pose_angle(image)
        pixels = image.rotate(angle, expand=True)
        digest = hashlib.sha256(str(pixels.size).encode())
        digest.update(pixels.tobytes())
        lines = tuple(Typeset(text, turn_points(corners, angle)) for text, corners in typeset)
        return cls(pixels, digest.hexdigest(), -angle % 360, lines)

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.pixels.size
        return (height, width) if self.turn % 180 else (width, height)

    def turned(self, angle: int) -> "Photo":
        """The same photo as if taken a multiple of 90 degrees further counter-clockwise. Lossless."""
        return replace(self, turn=(self.turn + angle) % 360)

    def canvas(self, angle: int) -> NDArray[np.float64]:
        """The width and height that hold the whole photo when it is turned by `angle`."""
        width, height = self.size
        return np.abs(turn_points([(width, height), (width, -height)], angle)).max(axis=0)

    def view_key(self, view: View) -> str:
        """Equal for views that have equal pixels, whichever turn of the photo they are of."""
        return f"{self.key}/{(self.turn + view.angle) % 360}/{view.crop}"

    def render(self, view: View, max_pixels: int | None = None) -> Image.Image:
        """The view's pixels, shrunk to `max_pixels` if there are more."""
        angle = (self.turn + view.angle) % 360
        if view.crop is None:
            whole = _shrunk(self.pixels, max_pixels)
            return _shrunk(whole.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor=_CANVAS_COLOUR), max_pixels)
        left, top, right, bottom = view.crop
        corners = turn_points([(left, top), (right, top), (right, bottom), (left, bottom)], -angle)
        size = _fitted((right - left, bottom - top), max_pixels)
        return cut_out(self.pixels, corners + np.divide(self.pixels.size, 2), size)


def outlined(photo: Photo, view: View, outlines: Iterable[ArrayLike], max_pixels: int) -> Image.Image:
    """The view with these shapes drawn on it. Their corners are in pixels from the centre of the photo as taken."""
    picture, (width, height) = photo.render(view, max_pixels), photo.canvas(view.angle)
    left, top, right, _ = view.crop or (-width / 2, -height / 2, width / 2, height / 2)
    draw = ImageDraw.Draw(picture)
    for outline in outlines:
        corners = (turn_points(outline, view.angle) - (left, top)) * picture.width / (right - left)
        points = [tuple(corner) for corner in (*corners.tolist(), *corners[:2].tolist())]
        for colour, stroke in (("black", 7), ("yellow", 3)):  # one of the two shows on any ground
            draw.line(points, colour, stroke, "curve")
    return picture


def turn_points(points: ArrayLike, angle: float) -> NDArray[np.float64]:
    """Where (x, y) points, y downwards, land when turned counter-clockwise about the origin."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return np.asarray(points, dtype=float) @ np.array([[cos, -sin], [sin, cos]])


def angle_between(one: float, other: float) -> float:
    """The smaller angle between two directions, 0 to 180."""
    return abs((one - other + 180) % 360 - 180)


def nearest_step(angle: int, step: int = 90) -> int:
    """The nearest multiple of `step`, under 360. A quarter turn loses no pixels."""
    return (angle + step // 2) // step * step % 360


def cut_out(image: Image.Image, corners: NDArray[np.float64], size: tuple[int, int]) -> Image.Image:
    """Straighten the quadrilateral with these corners, clockwise from its top left, into an image of `size`."""
    low = np.clip(np.floor(corners.min(axis=0)) - 2, 0, np.subtract(image.size, 1)).astype(int)
    high = np.clip(np.ceil(corners.max(axis=0)) + 2, low + 1, image.size).astype(int)
    # A warp samples and does not average, so large print is shrunk first.
    factor = max(1, int(math.dist(corners[0], corners[1]) / size[0]))
    region = image.reduce(factor, (*low.tolist(), *high.tolist()))
    quad = ((corners - low) / factor)[[0, 3, 2, 1]].ravel().tolist()
    return region.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC, fillcolor=_CANVAS_COLOUR)


def _pose_angle(image: Image.Image) -> int:
    """The quarter turn that puts the brightest half on top. Whole-number sums make it exact under turns."""
    grey = np.asarray(image.convert("L"))
    rows, columns = grey.sum(axis=1, dtype=np.uint32), grey.sum(axis=0, dtype=np.uint32)
    top, left = (int((sums.astype(np.int64) - sums[::-1])[: len(sums) // 2].sum()) for sums in (rows, columns))
    lead = {0: top, 90: -left, 180: -top, 270: left}
    return max(lead, key=lead.__getitem__)


def _fitted(size: tuple[int, int], max_pixels: int | None) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(max_pixels / (size[0] * size[1]))) if max_pixels else 1.0
    return max(1, int(size[0] * scale)), max(1, int(size[1] * scale))


def _shrunk(image: Image.Image, max_pixels: int | None) -> Image.Image:
    return image.resize(_fitted(image.size, max_pixels), Image.Resampling.BICUBIC, reducing_gap=1.5)
