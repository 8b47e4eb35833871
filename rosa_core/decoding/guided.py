"""The parts of `guided`: views chosen by the text finder, and a choice that pools them."""

from collections.abc import Callable, Sequence

import numpy as np

from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.selection import Pooled, favourites, pool
from rosa_core.language.words import is_refusal
from rosa_core.photo.views import Photo, View, angle_between, nearest_step, turn_points
from rosa_core.reading.direction import SAME_DIRECTION
from rosa_core.reading.lines import Glance

# Asked for "a single word", a model gives one word of a printed name.
BRIEFLY = "Give a very brief answer."

_MOST_DIRECTIONS = 3
_ROOM = 1.3  # a close-up's size, against that of its lines
_LEAST_SIDE = 0.4  # of the photo's shorter side
_PRINTED_WORD = 2  # each word that the finder read too makes an answer this many times likelier


def text_views(photo: Photo, glance: Glance) -> list[View]:
    """The whole photo upright, and a straightened close-up for each main direction of its text."""
    directions = glance.directions[:_MOST_DIRECTIONS]
    return [View(nearest_step(directions[0])), *(_close_up(photo, glance, angle) for angle in directions)]


def pick(candidates: Sequence[Candidate], is_printed: Callable[[str], bool]) -> Candidate:
    """The answer with the most probability over all views, favouring what the finder read."""

    def weight(entry: Pooled) -> float:
        return entry.total * (_PRINTED_WORD ** len(entry.answer.split()) if is_printed(entry.best.text) else 1)

    answers = [entry for entry in pool(candidates) if not is_refusal(entry.best.text) or _all_refuse(candidates)]
    return max(answers, key=weight).best if answers else Candidate("", candidates[0].view, None)


def _close_up(photo: Photo, glance: Glance, angle: int) -> View:
    along = [line for line in glance.lines if angle_between(line.angle, angle) <= SAME_DIRECTION] or list(glance.lines)
    lines = [line for line in along if line.is_legible] or along
    corners = turn_points([corner for line in lines for corner in line.outline], angle)
    low, high = corners.min(axis=0), corners.max(axis=0)
    canvas = photo.canvas(angle)
    size = np.minimum(np.maximum((high - low) * _ROOM, _LEAST_SIDE * min(photo.size)), canvas)
    centre = np.clip((low + high) / 2, (size - canvas) / 2, (canvas - size) / 2)
    # Rounded twice, so that the last bit of a float cannot make the turns of one photo differ by a pixel.
    left, top, right, bottom = np.r_[centre - size / 2, centre + size / 2].round(2).round().astype(int).tolist()
    return View(angle, (left, top, right, bottom))


def _all_refuse(candidates: Sequence[Candidate]) -> bool:
    """A view that is the wrong way up, or cropped, may refuse for that reason alone."""
    return all(is_refusal(answer) for view, answer in favourites(candidates).items() if view.crop is None)
