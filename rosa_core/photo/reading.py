"""The finder's lines as paragraphs, in the order in which a person would read them."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low

from rosa_core.photo.direction import SAME_DIRECTION
from rosa_core.photo.layout import Box, Row, blocks, straightened
from rosa_core.photo.lines import LEGIBLE, FoundText, Line
from rosa_core.photo.views import angle_between

Paragraph = list[str | None]  # its lines; None is a stretch that could not be read

_PARAGRAPH_GAP = 1.4  # times the usual step from line to line
_HEADING = 1.6  # times the height of the line next to it


def paragraphs(found: FoundText) -> list[Paragraph]:
    """The main direction first, then text that runs other ways. An item and its amount share a line."""
    result = [
        _paragraph(rows)
        for angle, lines in _by_direction(found)
        for block in blocks(straightened(lines, angle))
        for rows in _split(block)
    ]
    if found.unread:
        result.append([None])
    return [this for last, this in pairwise([[], *result]) if not last == this == [None]]


def _by_direction(found: FoundText) -> Iterator[tuple[float, list[Line]]]:
    tallest = max((line.height for line in found.legible), default=0)
    left = [line for line in found.lines if not _is_picture(line, tallest)]
    for angle in (*found.directions, *(line.angle for line in (*found.legible, *found.lines))):
        lines = [line for line in left if _runs_along(line, angle)]
        left = [line for line in left if not _runs_along(line, angle)]
        if lines:
            yield angle, lines


def _is_picture(line: Line, tallest_text: float) -> bool:
    """The detector also outlines specks, logos and codes. These are stubby, and read as nothing or dwarf the print."""
    if line.is_legible:
        return False
    is_speck = line.height < 10 and line.width < 50  # pixels
    return is_speck or (line.length < 2 and (line.confidence < 0.3 or line.height > tallest_text))


def _runs_along(line: Line, angle: float) -> bool:
    """Nobody knows which end of an unreadable line is its start."""
    apart = angle_between(line.angle, angle)
    return apart <= SAME_DIRECTION or (not line.is_legible and apart >= 180 - SAME_DIRECTION)


def _split(block: Sequence[Row]) -> list[list[Row]]:
    """Start a paragraph after a wider gap, or where the size of the print changes."""
    steps = [below[0].y - above[0].y for above, below in pairwise(block)]
    groups = [[block[0]]]
    for step, (above, below) in zip(steps, pairwise(block), strict=True):
        small, large = sorted(max(box.height for box in row) for row in (above, below))
        if step > _PARAGRAPH_GAP * min(median_low(steps), 1.5 * large) or large > _HEADING * small:
            groups.append([])
        groups[-1].append(below)
    return groups


def _paragraph(rows: Sequence[Row]) -> Paragraph:
    lines: Paragraph = []
    for row in rows:
        for was_read, boxes in groupby(row, key=_was_read):
            if was_read:
                lines.append(" ".join(box.line.text for box in boxes))
            elif lines[-1:] != [None]:
                lines.append(None)
    return lines


def _was_read(box: Box) -> bool:
    return box.line.confidence >= LEGIBLE
