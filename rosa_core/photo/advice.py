"""What to do differently with the phone or the light. Needless advice wears out trust, so each rule is cautious."""

import numpy as np

from rosa_core.photo import quality
from rosa_core.photo.finder import find_text
from rosa_core.photo.lines import FoundText, Line
from rosa_core.photo.views import Photo

_DARK = 75  # brightness
_GLARE = 0.02  # of the photo
_BLURRED = 1.35  # sharpness
_FLAT = 30  # contrast under which there is no edge to judge focus by
_PLAIN = 0.05  # detail
_CUT_OFF = 0.6  # of the text, by area
_SMALL = 0.025  # the tallest line, against the photo's long side


def retake_advice(photo: Photo) -> str | None:
    """The wording key of the one most useful piece of advice, if any."""
    found = find_text(photo)
    return _picture_advice(photo) or _framing_advice(photo, found) or _distance_advice(photo, found)


def is_poor(photo: Photo) -> bool:
    """Dark, glaring or blurred."""
    return _picture_advice(photo) is not None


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
    if sum(map(_area, cut)) <= _CUT_OFF * sum(map(_area, found.legible)):
        return None
    side, *others = set().union(*cut.values())
    return "advice.cut_off" if others else f"advice.cut_off_{side}"


def _distance_advice(photo: Photo, found: FoundText) -> str | None:
    if not found.lines:
        # In a busy photo the finder may have missed stylised print, or the question may not be about text.
        return "advice.no_text" if quality.detail(photo) < _PLAIN else None
    corners = np.concatenate([line.outline for line in found.lines])
    has_room = (np.ptp(corners, axis=0) / photo.size).max() < 0.5  # else coming closer would cut text off
    is_small = max(line.height for line in found.lines) < _SMALL * max(photo.size)
    return "advice.small" if is_small and has_room else None


def _sides_reached(line: Line, photo: Photo) -> set[str]:
    corners = np.array(line.outline)
    x, y = ((corners[:2] + corners[:1:-1]) / photo.size).T  # of the line's two ends, with the frame at -1 and 1
    reach = {"left": -x.min(), "right": x.max(), "top": -y.min(), "bottom": y.max()}
    return {side for side, distance in reach.items() if distance >= 0.995}


def _area(line: Line) -> float:
    return line.width * line.height
