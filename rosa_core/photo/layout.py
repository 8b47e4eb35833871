"""Where lines stand on a page: rows, columns and tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from rosa_core.photo.lines import Line
from rosa_core.photo.views import turn_points

_PADDING = 0.2  # what the detector adds at each end of a line, in line heights
_GUTTER = 2.5  # least width of a gutter in line heights, times the rows it runs past: two words' gap is none
_CELL_WORDS = 3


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
    return abs(one.y - other.y) < (one.height + other.height) / 4 and overlap < max(one.height, other.height)


def _rows_along_a_gutter(rows: Sequence[Row]) -> int:
    """How many of the first rows leave a common gap, or else 1."""
    spans: list[Span] = []
    longest = 1
    for count, row in enumerate(rows, 1):
        spans = _merged([*spans, *((box.left, box.right) for box in row)])
        if len(spans) > 1:
            longest = count
    return longest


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
        counts_items = left == columns[-1] and _mostly(left, lambda box: not any(map(str.isalpha, box.line.text)))
        if _stand_abreast(left, right) and not counts_items and not _is_table(left, right):
            columns.append([])
        columns[-1].extend(right)
    return columns


def _stand_abreast(left: Sequence[Box], right: Sequence[Box]) -> bool:
    """A date at the top right and a greeting under it on the left are not two columns."""
    top = max(min(box.y - box.height / 2 for box in strip) for strip in (left, right))
    return top < min(max(box.y + box.height / 2 for box in strip) for strip in (left, right))


def _is_table(left: Sequence[Box], right: Sequence[Box]) -> bool:
    """Names beside their values: the rows line up, and the names end in colons or the values are amounts."""
    if not _mostly(right, lambda value: any(_side_by_side(name, value) for name in left)):
        return False
    is_terse = any(_mostly(strip, lambda box: len(box.line.text.split()) <= _CELL_WORDS) for strip in (left, right))
    has_amounts = _mostly(right, lambda box: not box.line.is_legible or any(map(str.isdigit, box.line.text)))
    return (is_terse and has_amounts) or _mostly(left, lambda box: box.line.text.endswith(":"))


def _mostly(boxes: Sequence[Box], test: Callable[[Box], bool]) -> bool:
    return fmean(map(test, boxes)) >= 0.5
