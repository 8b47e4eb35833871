"""Print on a tin or a bottle. Towards the edge its letters crowd together, and past it there may be more."""

import numpy as np

from rosa_core.reading.lines import Line

_NARROW, _WIDE = " !'(),./:;Iijlft|r-", "MWmw%"
_RUN = 3.0  # letters of the usual width
_CROWDED = 0.5  # of the room that the line's widest run has
_SLIVER = 0.22  # line heights for a letter


def runs_round_the_edge(line: Line) -> bool:
    widths = [0.5 if each.text in _NARROW else 1.4 if each.text in _WIDE else 1 for each in line.characters]
    letters = np.cumsum(widths) - np.divide(widths, 2)
    if line.is_final or not widths or letters[-1] - letters[0] < _RUN:
        return False
    places = [each.place * line.length for each in line.characters]
    starts = np.linspace(letters[0], letters[-1] - _RUN, 12)
    room = (np.interp(starts + _RUN, letters, places) - np.interp(starts, letters, places)) / _RUN
    return bool(min(room[0], room[-1]) < max(_CROWDED * np.percentile(room, 80), _SLIVER))
