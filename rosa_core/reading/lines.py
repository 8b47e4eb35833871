"""Lines of print: where they stand, what they say, and what is wrong with them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from statistics import fmean

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from rosa_core.photo.views import Photo, cut_out, turn_points
from rosa_core.reading import ocr

_LEGIBLE = 0.8
_SETTLED = 0.97  # confidence that another outline would not improve on
_LONGEST_STRIP = 120  # line heights


class Flaw(StrEnum):
    """Why print cannot be taken at its word."""

    DOUBTFUL = "doubtful"  # some characters may be misread
    FRACTION = "fraction"  # it holds a fraction whose digits could not be told
    CUT = "cut"  # by the frame
    HIDDEN = "hidden"  # by a thumb, a sticker or the edge of the thing, or it runs on into unread print
    # With the rest, nothing of it was read.
    UNREADABLE = "unreadable"
    BLURRED = "blurred"
    CURVED = "curved"
    SCRIPT = "script"
    LIMIT = "limit"

    @property
    def is_unread(self) -> bool:
        return self not in (Flaw.DOUBTFUL, Flaw.FRACTION, Flaw.CUT, Flaw.HIDDEN)


@dataclass(frozen=True)
class Line:
    text: str
    confidence: float
    outline: tuple[tuple[float, float], ...]  # pixels from the photo's centre, clockwise from the line's own top left
    characters: tuple[ocr.Character, ...] = field(default=(), compare=False, repr=False)
    flaw: Flaw | None = None
    stroke: float = 0  # the width of its strokes in pixels, which tells bold print
    is_final: bool = (
        False  # it is typeset, or was read by vote or along a curve, which a plain crop could not improve on
    )

    @classmethod
    def blank(cls, corners: ArrayLike) -> "Line":
        """A line that is not read yet."""
        return cls("", 0.0, tuple((x, y) for x, y in np.round(np.asarray(corners), 3).tolist()))

    @property
    def angle(self) -> float:
        """The `View` angle that makes the line run left to right."""
        (left, top), (right, bottom) = self.outline[:2]
        return math.degrees(math.atan2(bottom - top, right - left)) % 360

    @property
    def width(self) -> float:
        return math.dist(self.outline[0], self.outline[1])

    @property
    def height(self) -> float:
        return math.dist(self.outline[0], self.outline[3])

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def length(self) -> float:
        """The width in line heights."""
        return self.width / max(self.height, 1)

    @property
    def is_legible(self) -> bool:
        return self.confidence >= _LEGIBLE and any(map(str.isalnum, self.text))

    @property
    def is_settled(self) -> bool:
        return self.confidence >= _SETTLED

    @property
    def is_unread(self) -> bool:
        return self.flaw is not None and self.flaw.is_unread

    @property
    def clarity(self) -> float:
        """Roughly, how many letters and digits of any script were read without doubt."""
        return sum(map(str.isalnum, self.text)) * self.confidence**4

    def turned(self, angle: int) -> "Line":
        """The line after its photo is turned counter-clockwise."""
        return replace(self, outline=Line.blank(turn_points(self.outline, angle)).outline)

    def from_corner(self, corner: int) -> "Line":
        """The same outline, blank, with another corner as its top left."""
        return Line.blank(self.outline[corner:] + self.outline[:corner])

    def grown(self, ends: float, sides: float = 0) -> "Line":
        """A blank outline with this many line heights more at each end, and above and below."""
        corners = np.array(self.outline)
        outwards = (corners - corners[[1, 0, 3, 2]]) * ends / self.length + (corners - corners[::-1]) * sides
        return Line.blank(corners + outwards)

    def overlap(self, other: "Line") -> float:
        """The area that the two outlines share."""
        ours, theirs = (np.array(line.outline, np.float32) for line in (self, other))
        return cv2.intersectConvexConvex(ours, theirs)[0]

    def lies_on(self, lines: Sequence["Line"]) -> list["Line"]:
        """Those of the lines that are outlines of the same print, or of a part of it."""
        return [other for other in lines if self.overlap(other) > 0.4 * min(self.area, other.area)]

    def is_level_with(self, other: "Line") -> bool:
        """Whether the other stands close by on the same row."""
        return self.grown(3, -0.4).overlap(other.grown(0, -0.3)) > 0

    def strip(self, photo: Photo, height: int = ocr.STRIP_HEIGHT, stretch: float = 1) -> Image.Image:
        """Its pixels, level."""
        size = (round(height * min(max(self.length * stretch, 0.25), _LONGEST_STRIP)), height)
        return cut_out(photo.pixels, np.add(self.outline, np.divide(photo.size, 2)), size)

    def saying(self, characters: Sequence[ocr.Character]) -> "Line":
        text = " ".join("".join(each.text for each in characters).split())
        confidence = fmean(each.confidence for each in characters) if characters else 0.0
        return replace(self, text=text, confidence=confidence, characters=tuple(characters))

    def read(self, photo: Photo, stretch: float = 1) -> "Line":
        return self.saying(ocr.recognise(self.strip(photo, stretch=stretch)))


@dataclass(frozen=True)
class Glance:
    """The most prominent lines and which way they run: enough to aim, to advise and to choose the model's views."""

    lines: tuple[Line, ...]  # the most prominent first, doubtful ones too
    directions: tuple[int, ...]  # the `View` angles that make the text upright, strongest first
    decisive: bool  # the vote on direction was not close
    is_typeset: bool = False  # the lines are all those that a PDF carries as text

    @property
    def angle(self) -> int | None:
        return self.directions[0] if self.directions else None

    @property
    def legible(self) -> tuple[Line, ...]:
        return tuple(line for line in self.lines if line.is_legible)

    @property
    def clarity(self) -> float:
        return sum(line.clarity for line in self.legible)

    def turned(self, angle: int) -> "Glance":
        """The text after its photo is turned counter-clockwise."""
        lines = tuple(line.turned(angle) for line in self.lines)
        return replace(self, lines=lines, directions=tuple((direction - angle) % 360 for direction in self.directions))
