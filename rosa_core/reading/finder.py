"""The text finder: outlines of print, and a quick glance at the largest of them."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from rosa_core.photo.views import Photo, View, angle_between
from rosa_core.reading import ocr
from rosa_core.reading.direction import SAME_DIRECTION, Vote, main_directions
from rosa_core.reading.lines import Glance, Line
from rosa_core.reading.typeset import typeset_glance
from rosa_core.scheduling import in_parallel

Reader = Callable[[Line], Line]  # fills in the text of a blank line

_FIRST_PIXELS, _SECOND_PIXELS, _SMALL_PRINT_PIXELS = 640 * 480, 960 * 720, 1280 * 960
_SMALL_PRINT = 14  # line height, in the detector's pixels, under which lines merge or go missing
_VOTERS = 10
_VOTE_LENGTH = 7  # in line heights: a few words tell which way a line runs
_CLEAR = 0.93  # words read upside down stay under this confidence
_LITTLE_TEXT = 20  # characters
_GLANCE_LENGTH = 160  # of all the lines that are read, in line heights


def glance_at(photo: Photo) -> Glance:
    if typeset := typeset_glance(photo):
        return typeset
    read = cache(lambda blank: blank.read(photo))

    def look(blanks: Sequence[Line]) -> Glance:
        return _read_largest(read, blanks, *_vote(read, blanks))

    blanks = outlines(photo, 0, _FIRST_PIXELS)
    shrink = math.sqrt(math.prod(photo.size) / _FIRST_PIXELS)
    if blanks and shrink > 1.5 and statistics.median(line.height for line in blanks) / shrink < _SMALL_PRINT:
        return look(outlines(photo, 0, _SMALL_PRINT_PIXELS))
    first = look(blanks)
    if first.decisive and first.clarity >= _LITTLE_TEXT:
        return first
    # The detector sees level text best, so it gets a second try with the photo turned.
    angle = first.directions[0] if first.decisive and angle_between(first.directions[0], 0) > SAME_DIRECTION else 90
    second = look(outlines(photo, angle, _SECOND_PIXELS))
    return max(first, second, key=lambda glance: (glance.decisive, glance.clarity))


def outlines(photo: Photo, angle: int, max_pixels: int) -> list[Line]:
    """Blank lines, the most prominent first, detected with the photo turned by `angle`."""
    canvas = photo.canvas(angle)
    image = photo.render(View(angle), int(max_pixels * canvas.prod() / math.prod(photo.size)))
    scale = canvas.max() / max(image.size)
    blanks = [Line.blank(corners * scale).turned(-angle) for corners in ocr.detect(image)]
    # Where it sees no text, the detector may outline the whole photo as one character.
    blanks = [line for line in blanks if line.area < 0.8 * math.prod(photo.size) or line.length > 2]
    return sorted(blanks, key=lambda line: -line.height * math.sqrt(min(line.length, _VOTE_LENGTH)))


def ways_round(blank: Line, directions: Sequence[int]) -> list[Line]:
    """The ways round that agree with a main direction, or else both along the long side."""
    # A lone digit is taller than it is wide, so a stubby line may run along its short side.
    ways = [blank.from_corner(corner) for corner in ((0, 2, 1, 3) if blank.length < 1.8 else (0, 2))]
    return [way for way in ways if _agrees(way, directions)] or ways[:2]


def _vote(read: Reader, blanks: Sequence[Line]) -> tuple[tuple[int, ...], bool]:
    """Each large line votes for the way in which it reads better, by how much better."""
    votes: list[Vote] = []
    samples = [
        blank if blank.length < 2 * _VOTE_LENGTH else blank.grown((_VOTE_LENGTH - blank.length) / 2)
        for blank in blanks[:_VOTERS]
    ]
    is_read_ahead = False
    for at, sample in enumerate(samples):
        directions, decisive = main_directions(votes)
        way = ways_round(sample, directions)[0]
        # `read` remembers, so what is likely to be wanted is read ahead.
        if not decisive:
            in_parallel(read, (way, way.from_corner(2)))
        elif not is_read_ahead:
            in_parallel(read, (ways_round(each, directions)[0] for each in samples[at:]))
            is_read_ahead = True
        one = read(way)
        if decisive and one.confidence >= _CLEAR and _agrees(one, directions):
            votes.append(Vote(one.angle, one.clarity / 2))
            continue
        worse, better = sorted((one, read(one.from_corner(2))), key=lambda line: line.clarity)
        votes.append(Vote(better.angle, better.clarity - worse.clarity))
    return main_directions(votes)


def _read_largest(read: Reader, blanks: Sequence[Line], directions: tuple[int, ...], decisive: bool) -> Glance:
    ways, budget = [], float(_GLANCE_LENGTH)
    for blank in blanks:
        if budget <= 0:
            break
        ways.append(ways_round(blank, directions if decisive else ()))
        budget -= sum(way.length for way in ways[-1])
    lines = in_parallel(lambda some: max(map(read, some), key=lambda line: line.clarity), ways)
    return Glance(tuple(lines), directions, decisive)


def _agrees(line: Line, directions: Iterable[int]) -> bool:
    return any(angle_between(line.angle, direction) <= SAME_DIRECTION for direction in directions)
