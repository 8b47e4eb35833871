"""Where lines stand on a page: rows, columns and tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from rosa_core.language.cues import cues
from rosa_core.language.figures import figures_in, without_figures
from rosa_core.language.words import ends_sentence
from rosa_core.photo.views import turn_points
from rosa_core.reading.lines import Line

_PADDING = 0.2  # what the detector adds at each end of a line, in line heights
_GUTTER = 2.5  # least width of a gutter in line heights, times the rows it runs past: two words' gap is none
_SECTION_GAP = 3  # line heights from one row to the next
_CELL_WORDS = 4


@dataclass(frozen=True)
class Box:
    """A line on the straightened page."""

    line: Line
    left: float
    right: float
    y: float  # of its middle

    @property
    def height(self) -> float:
        return self.line.height

    @property
    def text(self) -> str:
        return "" if self.line.is_unread else self.line.text

    def shares_column(self, other: "Box") -> bool:
        return min(self.right, other.right) > max(self.left, other.left)


Row = list[Box]  # left to right
Span = tuple[float, float]


def straightened(lines: Sequence[Line], angle: float) -> list[Box]:
    """Place lines that run at about `angle`. Seen from one side they fan out, so a changing slope is fitted."""
    corners = np.array([turn_points(line.outline, angle) for line in lines])
    x, y = corners.mean(axis=1).T
    run, rise = (corners[:, 1] - corners[:, 0]).T
    trust = np.array([line.length for line in lines])  # a short line's slope is mostly noise
    slope = np.polyval(np.polyfit(y, rise / run, int(len(set(y.round())) > 4), w=trust), y) if len(lines) > 1 else 0.0
    x, y = x + slope * (y - y.mean()), y - slope * (x - x.mean())
    reach = [max(1, line.width / 2 - _PADDING * line.height) for line in lines]
    return [Box(line, x - half, x + half, y) for line, x, y, half in zip(lines, x, y, reach, strict=True)]


def in_reading_order(lines: Sequence[Line], angle: float) -> list[Line]:
    return [box.line for block in blocks(straightened(lines, angle)) for row in block for box in row]


def is_value(text: str) -> bool:
    """Whether the text is a figure or a few, with nothing to say what they are figures of."""
    figures = figures_in(text)
    is_named = not figures or any(map(str.isalpha, text[: figures[0].start]))
    return not is_named and sum(map(str.isalpha, without_figures(text))) <= 2  # as in "7.00 SR"


def is_instruction(text: str) -> bool:
    return cues("words.instruction").begin(text.lstrip("0123456789.)•·-* "))


def blocks(boxes: Sequence[Box]) -> Iterator[list[Row]]:
    """Runs of rows in reading order: down the page, and column by column wherever columns stand side by side."""
    rows, start, top = _rows(boxes), 0, 0
    while top < len(rows):
        bottom = top + _rows_along_a_gutter(rows[top:])
        columns = _columns(rows[top:bottom])
        if len(columns) > 1:
            if start < top:
                yield rows[start:top]
            for column in columns:
                yield from blocks(column)
            start = bottom
        top = bottom
    if start < len(rows):
        yield rows[start:]


def _rows(boxes: Iterable[Box]) -> list[Row]:
    rows: list[Row] = []
    for box in sorted(boxes, key=lambda box: box.y):
        if not rows or not all(_side_by_side(box, other) for other in rows[-1]):
            rows.append([])
        rows[-1].append(box)
    return [sorted(row, key=lambda box: box.left) for row in rows]


def _side_by_side(one: Box, other: Box) -> bool:
    overlap = min(one.right, other.right) - max(one.left, other.left)
    small, large = sorted((one.height, other.height))
    # A small name stands at the foot or the top of a large figure.
    return abs(one.y - other.y) < max((small + large) / 4, large / 2 - small / 4) and overlap < large


def _rows_along_a_gutter(rows: Sequence[Row]) -> int:
    """How many of the first rows leave a common gap, or else 1."""
    spans: list[Span] = []
    longest, gutter = 1, 0.0
    for count, row in enumerate(rows, 1):
        spans = _merged([*spans, *((box.left, box.right) for box in row)])
        if len(spans) > 1:
            longest, gutter = count, spans[0][1]
    if longest == 1:
        return 1
    # What follows a wide gap under the last line on the right is the page again, and no longer its left column.
    last = max(index for index, row in enumerate(rows[:longest]) if row[-1].left > gutter)
    gaps = (index for index in range(last + 1, longest) if _rise(rows[index - 1], rows[index]) > _SECTION_GAP)
    return next(gaps, longest)


def _rise(above: Row, below: Row) -> float:
    return (below[0].y - above[0].y) / max(above[0].height, below[0].height)


def _merged(spans: Iterable[Span], gap: float = 0) -> list[Span]:
    merged: list[Span] = []
    for left, right in sorted(spans):
        if merged and left <= merged[-1][1] + gap:
            merged[-1] = (merged[-1][0], max(merged[-1][1], right))
        else:
            merged.append((left, right))
    return merged


def _columns(rows: Sequence[Row]) -> list[list[Box]]:
    """The rows' boxes, split at each gutter that is not inside a table."""
    boxes = [box for row in rows for box in row]
    if len(rows) < 2:
        return [boxes]
    gutter = _GUTTER * median(box.height for box in boxes) / len(rows)
    spans = _merged(((box.left, box.right) for box in boxes), gutter)
    strips = [[box for box in boxes if left <= box.left <= right] for left, right in spans]
    columns = [list(strips[0])]
    for left, right in pairwise(strips):
        counts_items = left == columns[-1] and _mostly(left, lambda box: is_value(box.text))
        if _stand_abreast(left, right) and not counts_items and not _is_table(left, right):
            columns.append([])
        columns[-1].extend(right)
    return columns


def _stand_abreast(left: Sequence[Box], right: Sequence[Box]) -> bool:
    """A date at the top right and a greeting under it on the left are not two columns."""
    top = max(min(box.y - box.height / 2 for box in strip) for strip in (left, right))
    return top < min(max(box.y + box.height / 2 for box in strip) for strip in (left, right))


def _is_table(left: Sequence[Box], right: Sequence[Box]) -> bool:
    """Whether the rows line up and are to be read across: names beside their values, or a grid of short cells."""
    names, values = (
        [box for box in one if any(_side_by_side(box, each) for each in other)]
        for one, other in ((left, right), (right, left))
    )
    if 2 * len(values) < min(len(left), len(right)) or not any(box.text for box in names):
        return False
    if _mostly(values, lambda box: not box.text or is_value(box.text)):
        return True
    if _mostly(names, lambda box: box.text.endswith(":")):
        return not _mostly(values, lambda box: box.text.endswith(":")) and not _is_address(right)
    if _is_address(left) or _is_address(right):
        return False
    is_prose = fmean(ends_sentence(box.text) or is_instruction(box.text) or ": " in box.text for box in names) > 0.3
    return not is_prose and fmean(len(box.text.split()) <= _CELL_WORDS for box in names) > 0.6


def _is_address(strip: Sequence[Box]) -> bool:
    is_street = (
        box.text[:1].isdigit() or box.text[-1:].isdigit() for box in strip if cues("words.address").occur_in(box.text)
    )
    return 2 < len(strip) < 9 and any(is_street)


def _mostly(boxes: Sequence[Box], test: Callable[[Box], bool]) -> bool:
    return fmean(map(test, boxes)) >= 0.5
