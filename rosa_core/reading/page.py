"""Every line of a photo. The detector looks at several sizes, since each size loses some kind of print."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from statistics import fmean

import cv2
import numpy as np
from numpy.typing import NDArray

from rosa_core.photo.views import Photo, View, angle_between, nearest_step
from rosa_core.reading import displays, flaws
from rosa_core.reading.covers import why_not_whole
from rosa_core.reading.curves import curved_lines
from rosa_core.reading.finder import outlines, ways_round
from rosa_core.reading.layout import in_reading_order
from rosa_core.reading.lines import Flaw, Glance, Line
from rosa_core.scheduling import in_parallel

MAX_LENGTH = 20_000  # of all the lines that are read, in line heights: about 7,000 words
_USUAL_PIXELS, _SMALL_PRINT_PIXELS = 1280 * 960, 2000 * 1500
_SMALL_PRINT = 17  # line height in the detector's pixels
_COARSE_PIXELS = (160 * 120, 200 * 150, 320 * 240)  # segments and dots run together into strokes
_SLIGHT_TILT = 12  # degrees


def read_lines(photo: Photo, glance: Glance) -> list[Line]:
    """All the lines, each with its flaw, if it has one."""
    angle, directions = glance.angle or 0, glance.directions if glance.decisive else ()
    # The blank corners of a turned photo mislead the detector more than a slight tilt does.
    level = nearest_step(angle) if angle_between(angle, nearest_step(angle)) <= _SLIGHT_TILT else angle
    blanks, read = outlines(photo, level, _USUAL_PIXELS), partial(_read, photo, directions=directions)
    if glance.is_typeset:  # a logo, a stamp or a filled-in field is in the pixels alone
        drawn = in_parallel(read, (blank for blank in blanks if not _is_covered(blank, glance.lines)))
        return flaws.without_pictures([*glance.lines, *_inspected(photo, drawn)])
    shrink = (np.prod(photo.size) / _USUAL_PIXELS) ** 0.5
    if shrink > 1.2 and sum(line.height / shrink < _SMALL_PRINT for line in blanks) > len(blanks) / 4:
        blanks = outlines(photo, level, _SMALL_PRINT_PIXELS)

    blanks, beyond = _within_limit(blanks, angle)
    lines = list(dict.fromkeys(in_parallel(lambda blank: _already_read(blank, glance) or read(blank), blanks)))
    if beyond:
        return [*_inspected(photo, lines), *(replace(line, flaw=Flaw.LIMIT) for line in beyond)]

    others = list(glance.lines)
    for pixels in _COARSE_PIXELS:
        large = (line for line in outlines(photo, level, pixels) if line.height > displays.large_height(photo))
        others += in_parallel(read, (blank for blank in large if not _is_settled(blank, lines)))
    figures = displays.find_figures(photo, glance, lines + others)
    for other in sorted(others, key=lambda line: -line.clarity):
        lines = _with(other, lines)
    lines = _inspected(photo, lines)
    for figure in figures:
        lines = displays.with_figure(figure, lines)
    for arc, ink in curved_lines(photo):
        lines = _with_arc(arc, ink, lines)
    return flaws.without_look_alikes(flaws.without_pictures(lines))


def read_again(photo: Photo, line: Line) -> list[str]:
    """The line's text from other crops of the full-size photo. Print that is clear reads alike in all."""
    crops = () if line.is_final else ((line.grown(0.3, 0.08), 1), (line.grown(0.1, -0.05), 1.3), (line.grown(0.2), 1.6))
    return in_parallel(lambda crop: crop[0].read(photo, crop[1]).text, crops)


def close_up(lines: Sequence[Line]) -> View:
    """A level view of these lines, with a little of what is around them."""
    angle = round(lines[0].angle) % 360
    corners = np.concatenate([line.grown(1, 1).turned(angle).outline for line in lines])
    left, top, right, bottom = np.r_[corners.min(axis=0), corners.max(axis=0)].round().astype(int).tolist()
    return View(angle, (left, top, right, bottom))


def _within_limit(blanks: Sequence[Line], angle: int) -> tuple[list[Line], list[Line]]:
    """The lines to read and those to leave, so that a reading that must stop does so in one place."""
    if sum(line.length for line in blanks) <= MAX_LENGTH:
        return list(blanks), []
    ordered = in_reading_order([ways_round(blank, [angle])[0] for blank in blanks], angle)
    count = int(np.searchsorted(np.cumsum([line.length for line in ordered]), MAX_LENGTH))
    return ordered[:count], ordered[count:]


def _read(photo: Photo, blank: Line, directions: Sequence[int]) -> Line:
    """The way of the page is tried first. A line that reads badly that way may run another."""
    ways = ways_round(blank, directions)
    best = max((way.read(photo) for way in ways), key=lambda line: line.clarity)
    if len(ways) == 1 and not best.is_legible and blank.length > 3:
        other = ways[0].from_corner(2).read(photo)
        return other if other.is_settled and other.clarity > best.clarity + 2 else best
    return best


def _already_read(blank: Line, glance: Glance) -> Line | None:
    for line in glance.lines:
        same = abs(line.width - blank.width) < 0.3 * blank.height and line.overlap(blank) > 0.8 * line.area
        if same and line.is_settled:
            return line
    return None


def _inspected(photo: Photo, lines: Sequence[Line]) -> list[Line]:
    lines = list(filter(None, in_parallel(partial(flaws.inspected, photo), lines)))
    if not any(line.flaw in (Flaw.CUT, Flaw.HIDDEN) for line in lines):
        return lines
    at_risk = [line for line in lines if line.text[:1].isnumeric() and line.flaw in (None, Flaw.DOUBTFUL)]
    return [
        replace(line, flaw=why_not_whole(photo, line, by_edge=True) or line.flaw) if line in at_risk else line
        for line in lines
    ]


def _is_covered(blank: Line, lines: Sequence[Line]) -> bool:
    return sum(map(blank.overlap, lines)) > 0.25 * blank.area


def _is_settled(blank: Line, lines: Sequence[Line]) -> bool:
    """Whether well-read words take up most of the outline, so that reading it would add nothing."""
    inside = [line for line in lines if line.is_settled and line.overlap(blank) > 0.6 * line.area]
    words = [line for line in inside if not line.text[:1].isdigit()]
    return bool(words) and sum(line.width for line in words) > blank.width - 0.8 * blank.height


def _with(line: Line, lines: Sequence[Line]) -> list[Line]:
    """The lines with one more, in place of those that it lies on if it reads better than they do together."""
    under = line.lies_on(lines)
    # Pieces of one line may each hold the character at which they meet.
    shared = sum(one.overlap(other) > 0 and one.is_level_with(other) for one, other in combinations(under, 2))
    better = line.is_legible and line.clarity > 0.5 + 1.05 * sum(other.clarity for other in under) - 2 * shared
    if better or (not under and line.length > 2.5):
        return [*(other for other in lines if other not in under), line]
    return list(lines)


def _with_arc(arc: Line, ink: NDArray[np.float64], lines: Sequence[Line]) -> list[Line]:
    """Straight outlines over a curve hold its scraps, or nothing."""
    points = ink[:: max(1, len(ink) // 50)].tolist()

    def share(line: Line) -> float:
        return fmean(cv2.pointPolygonTest(np.array(line.outline, np.float32), point, False) > 0 for point in points)

    scraps = [line for line in lines if share(line) > 0.04]
    if arc.is_unread:
        return [replace(line, flaw=Flaw.CURVED) if line.is_unread and share(line) > 0.5 else line for line in lines]
    if not scraps or any(not line.is_unread and line.clarity >= arc.clarity for line in scraps):
        return list(lines)
    return [*(line for line in lines if line not in scraps), arc]
