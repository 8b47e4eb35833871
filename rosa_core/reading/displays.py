"""Finding large figures, as on a seven-segment display, which the detector loses or runs together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
import regex
from numpy.typing import NDArray

from rosa_core.photo.views import Photo, angle_between
from rosa_core.reading.covers import why_not_whole
from rosa_core.reading.direction import SAME_DIRECTION, Vote, main_directions
from rosa_core.reading.finder import ways_round
from rosa_core.reading.ink import ink_masks
from rosa_core.reading.lines import Flaw, Glance, Line
from rosa_core.reading.voting import figure_by_vote
from rosa_core.scheduling import in_parallel

_LARGE = 0.06  # of the side of a square as large as the photo
_FIGURE = regex.compile(r"\D?\d[\d.,: ]{0,9}\D{0,2}")
_WORDS = regex.compile(r"[a-zA-Z]{2}|\p{Sc}|\d\s?[g%°]")
_MOST_FIGURES = 6
_REACHES = (0.7, 1.2, 1.7, 2.4)  # in widths of a stroke
_PAGE_OF_WORDS = 20  # lines: more than stand around a display


def large_height(photo: Photo) -> float:
    return _LARGE * math.sqrt(math.prod(photo.size))


def find_figures(photo: Photo, glance: Glance, readings: Sequence[Line]) -> list[Line]:
    """`readings` are all that the detector outlined, at any size."""
    # Digits read nearly as well upside down, so only words tell which way they run.
    if words := [line for line in readings if _is_words(line)]:
        if len({line.text for line in words}) > _PAGE_OF_WORDS:
            return []
        (angle, *_), _ = main_directions([Vote(line.angle, line.clarity) for line in words])
        figures = _figures_along(photo, angle, readings)
    else:
        # Take the direction in which they read best, and doubt it if another comes close.
        turns = [((glance.angle or 0) + quarter) % 360 for quarter in (0, 90, 180, 270)]
        *_, second, best = sorted((_figures_along(photo, angle, readings) for angle in turns), key=_worth)
        is_rivalled = _worth(second) > _worth(best) - 0.4 and [each.text for each in second] != [
            each.text for each in best
        ]
        # With no print near it, any pole or plate would be a 1 or a 0.
        figures = [replace(each, flaw=Flaw.DOUBTFUL) if is_rivalled else each for each in best if each.text.strip("01")]
    return [replace(each, flaw=why_not_whole(photo, each, in_bezel=True) or each.flaw) for each in figures]


def with_figure(figure: Line, lines: Sequence[Line]) -> list[Line]:
    """A figure takes the place of other readings of it, but not of smaller print, nor of a line that it is part of."""
    if any(_stands_in_the_way(line, figure) for line in lines):
        return list(lines)
    under = [line for line in figure.lies_on(lines) if not _is_words(line)]
    return [*(line for line in lines if line not in under), figure]


def _stands_in_the_way(line: Line, figure: Line) -> bool:
    is_part = line.text.replace(" ", "") in figure.text
    is_other = (line.height < 0.6 * figure.height and not is_part) or line.clarity > figure.clarity + 1
    is_longer = line.length > 2 * figure.length + 2
    is_print = _is_words(line) or is_longer or (is_other and line.is_settled and len(line.text) > 1)
    is_across = abs(angle_between(line.angle, figure.angle) - 90) <= SAME_DIRECTION or line.height > 2 * figure.height
    core = figure.grown(-0.15, -0.05)
    return is_print and not is_across and line.grown(-0.2, -0.2).overlap(core) > 0.03 * core.area


def _figures_along(photo: Photo, angle: int, readings: Sequence[Line]) -> list[Line]:
    words, known = list(filter(_is_words, readings)), {line.outline: line for line in readings}
    large = (line for line in readings if line.height > large_height(photo) and line not in words)
    blanks = [*(ways_round(line, [angle])[0] for line in large), *_rows_of_strokes(photo, angle, words)]
    along = (blank for blank in blanks if angle_between(blank.angle, angle) <= SAME_DIRECTION)
    read = in_parallel(lambda blank: known.get(blank.outline) or blank.read(photo), along)
    tried = [line for line in read if _may_be_figure(line, photo)]
    left = sorted(
        (line for line in tried if not _is_stack(line, tried)), key=lambda line: -line.clarity * line.height**0.5
    )
    figures: list[Line] = []
    while left and len(figures) < _MOST_FIGURES:
        near = left[0].lies_on(left)
        alike = [line for line in near if 0.6 < line.height / left[0].height < 1.6]
        left = [line for line in left if line not in near]
        figure = figure_by_vote(photo, alike, words)
        # A lone 1 is as likely the edge of the display, and bare noughts a pattern.
        if figure and figure.text != "1" and figure.text.strip("-0") and not figure.lies_on(figures):
            figures.append(figure)
    return _without_strays(figures)


def _is_stack(line: Line, lines: Sequence[Line]) -> bool:
    """Whether it is an outline around several rows."""
    rows = [
        row for row in line.lies_on(lines) if row.is_settled and len(row.text) > 1 and row.height < 0.6 * line.height
    ]
    return any(not row.is_level_with(rows[0]) for row in rows)


def _without_strays(figures: Sequence[Line]) -> list[Line]:
    """Any shape may read as a lone digit, so none is kept. One beside a figure may be a part of it."""
    strays = [each for each in figures if len(each.text) == 1]
    kept = (each for each in figures if each not in strays)
    return [replace(each, flaw=Flaw.DOUBTFUL) if any(map(each.is_level_with, strays)) else each for each in kept]


def _is_words(line: Line) -> bool:
    is_long = line.confidence > 0.88 and sum(map(str.isalpha, line.text)) > 3
    return (line.is_settled or is_long) and bool(_WORDS.search(line.text))


def _worth(figures: Sequence[Line]) -> float:
    return sum(line.confidence * len(line.text) for line in figures)


def _may_be_figure(line: Line, photo: Photo) -> bool:
    """A stray sign at either end is let pass, but a unit or a currency that was read well shows ordinary print."""
    is_print = line.is_settled and bool(regex.search(r"[a-zA-Z%°\p{Sc}]", line.text))
    is_large = line.height >= large_height(photo) and line.length < len(line.text) + 1.5
    return is_large and line.confidence > 0.6 and not is_print and bool(_FIGURE.fullmatch(line.text))


def _rows_of_strokes(photo: Photo, angle: int, words: Sequence[Line]) -> list[Line]:
    """Outlines around rows of tall marks, apart from the `words`. The detector runs stacked figures together."""
    rows: list[Line] = []
    for mask, scale in ink_masks(photo, angle):
        centre = np.divide(mask.shape[::-1], 2)
        for word in words:
            cv2.fillPoly(mask, [(np.array(word.turned(angle).outline) / scale + centre).astype(np.int32)], 0)
        digits = _digits(mask, large_height(photo) / scale)
        for left, top, right, bottom in (row for boxes in digits for row in _rows(boxes)):
            corners = (np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) - centre) * scale
            row = Line.blank(corners).turned(-angle).grown(0.15, 0.1)
            if all(row.overlap(other) < 0.8 * max(row.area, other.area) for other in rows):
                rows.append(row)
    return rows


def _digits(mask: NDArray[np.uint8], least_height: float) -> Iterator[list[list[int]]]:
    """Boxes of tall characters, for each of several reaches within which marks are the segments of one."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    longest = stats[:, 2:4].max(axis=1)
    is_mark = (least_height / 4 < longest) & (longest < 0.7 * min(mask.shape)) & (stats[:, 2] < 9 * stats[:, 3])
    marks = is_mark[labels].astype(np.uint8) & mask
    if not marks.any():
        return
    depths = np.zeros(len(stats))
    np.maximum.at(depths, labels[marks > 0], cv2.distanceTransform(marks, cv2.DIST_L2, 3)[marks > 0])
    stroke = 2 * np.median(depths[depths > 0])
    for reach in _REACHES:
        joined = cv2.dilate(marks, np.ones((round(reach * stroke),) * 2, np.uint8))
        boxes = cv2.connectedComponentsWithStats(joined)[2][1:, :4].tolist()
        yield [[x, y, x + width, y + height] for x, y, width, height in sorted(boxes) if height >= least_height]


def _rows(digits: Sequence[list[int]]) -> list[list[int]]:
    rows: list[list[int]] = []
    for left, top, right, bottom in digits:
        for row in rows:
            level = min(bottom, row[3]) - max(top, row[1]) > 0.7 * max(bottom - top, row[3] - row[1])
            if level and left - row[2] < 0.9 * (bottom - top):
                row[1:] = min(top, row[1]), max(right, row[2]), max(bottom, row[3])
                break
        else:
            rows.append([left, top, right, bottom])
    return sorted(rows, key=lambda row: row[1] - row[3])[:6]
