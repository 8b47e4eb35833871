"""What to do differently with the phone or the light. Needless advice wears out trust, so each rule is cautious."""

from collections.abc import Sequence

import numpy as np

from rosa_core.photo import quality
from rosa_core.photo.finder import find_text
from rosa_core.photo.lines import FoundText, Line
from rosa_core.photo.views import Photo

_DARK = 75  # brightness
_GLARE = 0.035  # of the photo
_BLURRED = 1.35  # sharpness
_FLAT = 30  # contrast under which there is no edge to judge focus by
_PLAIN = 0.05  # detail
_CUT_OFF = 0.6  # of the text, by area
_AT_EDGE = 0.15  # line heights from the frame
_SMALL = 0.025  # the tallest line, against the photo's long side
_SPECK = 0.25  # of the frame: a label this small is outlined whole, and not line by line

POOR_PICTURE = ("advice.dark", "advice.glare", "advice.blurred")


def retake_advice(photo: Photo) -> str | None:
    """The wording key of the one most useful piece of advice, if any."""
    found = find_text(photo)
    return _picture_advice(photo) or _framing_advice(photo, found) or _distance_advice(photo, found)


def _picture_advice(photo: Photo) -> str | None:
    if quality.brightness(photo) < _DARK:
        return "advice.dark"
    if quality.glare(photo) > _GLARE:
        return "advice.glare"
    if quality.contrast(photo) > _FLAT and quality.sharpness(photo) < _BLURRED:
        return "advice.blurred"
    return None


def _framing_advice(photo: Photo, found: FoundText) -> str | None:
    """Sides are those of the photo as it was taken, so they are the user's own, whichever way the text runs."""
    cut = {line: sides for line in found.legible if len(line.text) > 2 and (sides := _sides_reached(line, photo))}
    if not cut:
        return None
    is_mostly_cut = sum(map(_area, cut)) > _CUT_OFF * sum(map(_area, found.legible))
    title_overflows = len(cut.get(found.legible[0], ())) > 1
    if not (is_mostly_cut or title_overflows):
        return None
    side, *others = set().union(*cut.values())
    return "advice.cut_off" if others else f"advice.cut_off_{side}"


def _distance_advice(photo: Photo, found: FoundText) -> str | None:
    if any(line.height > _SMALL * max(photo.size) for line in found.legible):
        return None
    if len(found.legible) > 2:
        has_room = _extent(found.legible, photo) < 0.5  # else coming closer would cut text off
        return "advice.small" if has_room else None
    if quality.detail(photo) > _PLAIN:
        return None  # stylised print may have been missed, or the question may not be about text
    if found.lines and _extent(found.legible or found.lines, photo) < _SPECK:
        return "advice.small"
    # The detector also outlines plain shapes, which are stubby and read as one doubtful letter.
    return None if any(line.is_legible or line.length >= 2 for line in found.lines) else "advice.no_text"


def _extent(lines: Sequence[Line], photo: Photo) -> float:
    """How much of the frame the lines span, along the side of which they span more."""
    return float((np.ptp(np.concatenate([line.outline for line in lines]), axis=0) / photo.size).max())


def _sides_reached(line: Line, photo: Photo) -> set[str]:
    corners = np.array(line.outline)
    ends = (corners[:2] + corners[:1:-1]) / 2
    x, y = (ends / np.maximum(np.divide(photo.size, 2) - _AT_EDGE * line.height, 1)).T
    reach = {"left": -x.min(), "right": x.max(), "top": -y.min(), "bottom": y.max()}
    return {side for side, share in reach.items() if share >= 1}


def _area(line: Line) -> float:
    return line.width * line.height
