"""The text finder: lines of print, with what they say and which way they run."""

import math
import statistics
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from cachetools import TTLCache, cached

from rosa_core.photo import ocr
from rosa_core.photo.direction import SAME_DIRECTION, Vote, main_directions
from rosa_core.photo.lines import FoundText, Line
from rosa_core.photo.views import Photo, View, angle_between, cut_out

Reader = Callable[[Line], Line]  # fills in the text of a blank line

_FIRST_PIXELS, _SECOND_PIXELS, _SMALL_PRINT_PIXELS, _THOROUGH_PIXELS = 640 * 480, 960 * 720, 1280 * 960, 2000 * 1500
_SMALL_PRINT = 14  # line height, in the detector's pixels, under which lines merge or go missing
_VOTERS = 10
_VOTE_LENGTH = 7  # in line heights: a few words tell which way a line runs
_CLEAR = 0.93  # words read upside down stay under this confidence
_LITTLE_TEXT = 20  # characters
_QUICK_LENGTH, _THOROUGH_LENGTH = 160, 8000  # of all the lines that are read, in line heights

_found: TTLCache[tuple[str, bool], FoundText] = TTLCache(maxsize=64, ttl=900)
_condition = threading.Condition()


def find_text(photo: Photo, *, every_line: bool = False) -> FoundText:
    """The photo's text, found once for all its quarter turns. Only the largest lines are read, unless `every_line`."""
    return _find(replace(photo, turn=0), every_line).turned(photo.turn)


def forget_text() -> None:
    with _condition:
        _found.clear()


@cached(_found, key=lambda photo, every_line: (photo.key, every_line), condition=_condition)
def _find(photo: Photo, every_line: bool) -> FoundText:
    read = cache(partial(_read, photo))
    if every_line:
        quick = find_text(photo)
        blanks = _detect(photo, quick.angle or 0, _THOROUGH_PIXELS)
        thorough = _read_all(read, blanks, quick.directions, quick.decisive, _THOROUGH_LENGTH)
        return max(thorough, quick, key=_characters)  # very large letters are lost at high resolution

    def look(blanks: Sequence[Line]) -> FoundText:
        return _read_all(read, blanks, *_vote(read, blanks), _QUICK_LENGTH)

    blanks = _detect(photo, 0, _FIRST_PIXELS)
    shrink = math.sqrt(math.prod(photo.size) / _FIRST_PIXELS)
    if blanks and shrink > 1.5 and statistics.median(line.height for line in blanks) / shrink < _SMALL_PRINT:
        return look(_detect(photo, 0, _SMALL_PRINT_PIXELS))
    first = look(blanks)
    if first.decisive and _characters(first) >= _LITTLE_TEXT:
        return first
    # The detector sees level text best, so it gets a second try with the photo turned.
    angle = first.directions[0] if first.decisive and angle_between(first.directions[0], 0) > SAME_DIRECTION else 90
    return max(
        first, look(_detect(photo, angle, _SECOND_PIXELS)), key=lambda found: (found.decisive, _characters(found))
    )


def _detect(photo: Photo, angle: int, max_pixels: int) -> list[Line]:
    """Blank lines, the most prominent first, detected with the photo turned by `angle`."""
    (width, height), canvas = photo.size, photo.canvas(angle)
    image = photo.render(View(angle), int(max_pixels * canvas.prod() / (width * height)))
    scale = canvas.max() / max(image.size)
    blanks = [Line.blank(outline * scale).turned(-angle) for outline in ocr.detect(image)]
    # Where it sees no text, the detector may outline the whole photo as one character.
    blanks = [line for line in blanks if line.width * line.height < 0.8 * width * height or line.length > 2]
    return sorted(blanks, key=lambda line: -line.height * math.sqrt(min(line.length, _VOTE_LENGTH)))


def _vote(read: Reader, blanks: Sequence[Line]) -> tuple[tuple[int, ...], bool]:
    """Each large line votes for the way in which it reads better, by how much better."""
    votes: list[Vote] = []
    for blank in blanks[:_VOTERS]:
        directions, decisive = main_directions(votes)
        sample = blank if blank.length < 2 * _VOTE_LENGTH else blank.middle(_VOTE_LENGTH)
        one = read(_ways(sample, directions)[0])
        if decisive and one.confidence >= _CLEAR and _agrees(one, directions):
            votes.append(Vote(one.angle, _clarity(one) / 2))
            continue
        worse, better = sorted((one, read(one.from_corner(2))), key=_clarity)
        votes.append(Vote(better.angle, _clarity(better) - _clarity(worse)))
    return main_directions(votes)


def _read_all(
    read: Reader, blanks: Sequence[Line], directions: tuple[int, ...], decisive: bool, budget: float
) -> FoundText:
    lines = []
    for blank in blanks:
        if budget <= 0:
            break
        readings = [read(way) for way in _ways(blank, directions if decisive else ())]
        lines.append(max(readings, key=_clarity))
        budget -= sum(line.length for line in readings)
    return FoundText(tuple(lines), directions, decisive, unread=len(blanks) - len(lines))


def _ways(blank: Line, directions: Sequence[int]) -> list[Line]:
    """The ways round that agree with a main direction, or else both along the long side."""
    # A lone digit is taller than it is wide, so a stubby line may run along its short side.
    ways = [blank.from_corner(corner) for corner in ((0, 2, 1, 3) if blank.length < 1.8 else (0, 2))]
    return [way for way in ways if _agrees(way, directions)] or ways[:2]


def _agrees(line: Line, directions: Iterable[int]) -> bool:
    return any(angle_between(line.angle, direction) <= SAME_DIRECTION for direction in directions)


def _read(photo: Photo, blank: Line) -> Line:
    size = (round(ocr.STRIP_HEIGHT * min(max(blank.length, 0.25), 80)), ocr.STRIP_HEIGHT)
    strip = cut_out(photo.pixels, np.add(blank.outline, np.divide(photo.size, 2)), size)
    return Line(*ocr.recognise(strip), blank.outline)


def _clarity(line: Line) -> float:
    """Roughly, how many letters and digits of any script were read without doubt."""
    return sum(map(str.isalnum, line.text)) * line.confidence**4


def _characters(found: FoundText) -> float:
    return sum(map(_clarity, found.legible))
