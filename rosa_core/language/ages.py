"""Whom a text is about: "children 6 to 11 years", "under 2", "12 years and over", "my 8 year old", "adults"."""

import math
from typing import NamedTuple

from rosa_core.language.cues import cues
from rosa_core.language.figures import Figure, Kind, figures_in

_GROWN_UP = 18


class Ages(NamedTuple):
    """In years."""

    least: float
    under: float

    def overlap(self, other: "Ages") -> bool:
        return self.least < other.under and other.least < self.under


def ages_in(text: str) -> Ages | None:
    is_child, is_adult = (cues(f"ages.{who}").occur_in(text) for who in ("child", "adult"))
    # "6 to under 12 years" is one range.
    text, is_short_of = cues("ages.to_under").replaced(text, "-"), cues("ages.to_under").occur_in(text)
    for figure in figures_in(text):
        before, after = text[: figure.start], text[figure.end :]
        is_under = cues("ages.under").end(before)
        is_over = cues("ages.over").end(before) or cues("ages.and_over").begin(after)
        is_bare = (
            figure.kind == Kind.NUMBER and (is_child or is_adult) and (is_under or is_over or len(figure.numbers) > 1)
        )
        if not (is_bare or (figure.unit in ("year", "month") and not cues("ages.lasting").end(before))):
            continue
        first, last, step = _years(figure)
        if is_under or cues("ages.and_under").begin(after):
            return Ages(0, first + step * (not is_under))
        return Ages(first, math.inf if is_over else last + step * (not is_short_of))
    if is_child or is_adult:
        return Ages(0 if is_child else _GROWN_UP, math.inf if is_adult else _GROWN_UP)
    return None


def _years(figure: Figure) -> tuple[float, float, float]:
    """A range's two ends, and the step from one age to the next."""
    step = 1 / 12 if figure.unit == "month" else 1
    years = [int(number) * step for number in figure.numbers if number.isdecimal()] or [0]
    return years[0], years[-1], step
