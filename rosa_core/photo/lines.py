"""What the text finder found."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from rosa_core.photo.views import turn_points

LEGIBLE = 0.8


@dataclass(frozen=True)
class Line:
    text: str
    confidence: float
    outline: tuple[tuple[float, float], ...]  # pixels from the photo's centre, clockwise from the line's own top left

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
    def length(self) -> float:
        """The width in line heights."""
        return self.width / max(self.height, 1)

    @property
    def is_legible(self) -> bool:
        return self.confidence >= LEGIBLE and any(map(str.isalnum, self.text))

    def turned(self, angle: int) -> "Line":
        """The line after its photo is turned counter-clockwise."""
        return replace(self, outline=Line.blank(turn_points(self.outline, angle)).outline)

    def from_corner(self, corner: int) -> "Line":
        """The same outline, blank, with another corner as its top left."""
        return Line.blank(self.outline[corner:] + self.outline[:corner])

    def middle(self, length: float) -> "Line":
        """A blank stretch from the middle, `length` line heights long."""
        corners = np.array(self.outline)
        return Line.blank(corners + (corners[[1, 0, 3, 2]] - corners) * (1 - length / self.length) / 2)


@dataclass(frozen=True)
class FoundText:
    lines: tuple[Line, ...]  # the most prominent first, doubtful ones too
    directions: tuple[int, ...]  # the `View` angles that make the text upright, strongest first
    decisive: bool  # the vote on direction was not close
    unread: int = 0  # lines that were seen and left unread, to bound the cost

    @property
    def angle(self) -> int | None:
        return self.directions[0] if self.directions else None

    @property
    def legible(self) -> tuple[Line, ...]:
        return tuple(line for line in self.lines if line.is_legible)

    def turned(self, angle: int) -> "FoundText":
        """The text after its photo is turned counter-clockwise."""
        lines = tuple(line.turned(angle) for line in self.lines)
        return replace(self, lines=lines, directions=tuple((direction - angle) % 360 for direction in self.directions))
