"""Whether the print is in the frame and large enough. Needless advice wears out trust, so each rule is cautious."""

from collections.abc import Sequence

import numpy as np

from rosa_core.photo.quality import Fault
from rosa_core.reading.lines import Glance, Line

Size = tuple[int, int]  # of the photo

_PLAIN = 0.05  # detail
_CUT_OFF = 0.6  # of the text, by area
_AT_EDGE = 0.15  # line heights from the frame
_SMALL = 0.025  # the tallest line, against the photo's long side
_SPECK = 0.25  # of the frame: a label this small is outlined whole, and not line by line


def framing_fault(size: Size, glance: Glance, detail: float) -> Fault | None:
    """`glance` is turned as the photo was taken, and `detail` is the share of the photo that lies on an edge."""
    return _cut_off(size, glance) or _too_far(size, glance, detail)


def _cut_off(size: Size, glance: Glance) -> Fault | None:
    """Sides are those of the photo as it was taken, so they are the user's own, whichever way the text runs."""
    cut = {line: sides for line in glance.legible if len(line.text) > 2 and (sides := _sides_reached(line, size))}
    if not cut:
        return None
    is_mostly_cut = sum(line.area for line in cut) > _CUT_OFF * sum(line.area for line in glance.legible)
    title_overflows = len(cut.get(glance.legible[0], ())) > 1
    if not (is_mostly_cut or title_overflows):
        return None
    side, *others = set().union(*cut.values())
    return Fault.CUT_OFF if others else Fault(f"cut_off_{side}")


def _too_far(size: Size, glance: Glance, detail: float) -> Fault | None:
    if any(line.height > _SMALL * max(size) for line in glance.legible):
        return None
    if len(glance.legible) > 2:
        has_room = _extent(glance.legible, size) < 0.5  # else coming closer would cut text off
        return Fault.SMALL if has_room else None
    if detail > _PLAIN:
        return None  # stylised print may have been missed, or the question may not be about text
    if glance.lines and _extent(glance.legible or glance.lines, size) < _SPECK:
        return Fault.SMALL
    # The detector also outlines plain shapes, which are stubby and read as one doubtful letter.
    return None if any(line.is_legible or line.length >= 2 for line in glance.lines) else Fault.NO_TEXT


def _extent(lines: Sequence[Line], size: Size) -> float:
    """How much of the frame the lines span, along the side of which they span more."""
    return float((np.ptp(np.concatenate([line.outline for line in lines]), axis=0) / size).max())


def _sides_reached(line: Line, size: Size) -> set[str]:
    corners = np.array(line.outline)
    ends = (corners[:2] + corners[:1:-1]) / 2
    x, y = (ends / np.maximum(np.divide(size, 2) - _AT_EDGE * line.height, 1)).T
    reach = {"left": -x.min(), "right": x.max(), "top": -y.min(), "bottom": y.max()}
    return {side for side, share in reach.items() if share >= 1}
