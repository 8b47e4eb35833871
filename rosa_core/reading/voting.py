"""Reading a large figure by vote.

No one reading of it can be trusted: the detector outlines a part, and the recogniser drops a point or takes a display's
edge for a 1. So it is read in many ways, and the readings vote on every character, place by place.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from rosa_core.photo.views import Photo
from rosa_core.reading import ocr
from rosa_core.reading.lines import Flaw, Line
from rosa_core.scheduling import in_parallel

_MARKS = {"−": "-", "–": "-", "一": "-", "·": ".", "：": ":"}
_SAME_PLACE = 0.22  # line heights
_SIGN_REACH = 1.1
_MARK_SHARE = 0.3  # a point or a sign is far more often lost than made up
_AGREED = 0.8  # of the votes on the most disputed digit
_LEAST_PLAIN = 4
_MOST_OUTLINES = 4


def figure_by_vote(photo: Photo, readings: Sequence[Line], words: Sequence[Line]) -> Line | None:
    """The figure that these overlapping readings are of, or None if they do not agree that it is one."""
    outlines = sorted(readings, key=lambda line: -line.clarity)[:_MOST_OUTLINES]
    ballots = [each for line in outlines for each in _variants(photo, line, words) if each.confidence > 0.6]
    # The tightest outline gives the figure's place, unless it reads so badly that it must lie beside it.
    base = min((line for line in outlines if line.clarity >= outlines[0].clarity / 4), key=lambda line: line.height)
    characters = _elected(ballots, base)
    if not characters or len(ballots) < 3:
        return None
    figure = _around(base, characters)
    # Folds, shadows and letters pass for a few digits, so a short figure must be read plainly, and again and again.
    if len(figure.text) < 4 and sum(each.is_settled and figure.text in each.text for each in ballots) < _LEAST_PLAIN:
        return None
    if figure.text[0] != "-" and _has_distant_sign(photo, figure):
        sign = ocr.Character("-", 1.0, characters[0].place - _SIGN_REACH + 0.3)
        figure = _around(base, [sign, *characters])
    agreed = min(each.confidence for each in characters) >= _AGREED
    return replace(figure, is_final=True, flaw=None if agreed else Flaw.DOUBTFUL) if figure.confidence > 0.65 else None


def _has_distant_sign(photo: Photo, figure: Line) -> bool:
    """A 1 stands at the far side of its place on a display, a whole digit's width from a minus before it."""
    longer = figure.grown(_SIGN_REACH - 0.3)
    wide = Line.blank([longer.outline[0], *figure.outline[1:3], longer.outline[3]])
    readings = (
        "".join(_MARKS.get(each, each) for each in line.text if each != " ") for line in _variants(photo, wide, [])
    )
    return figure.text[0] == "1" and sum(text.startswith(f"-{figure.text[:2]}") for text in readings) > 1


def _variants(photo: Photo, line: Line, words: Sequence[Line]) -> list[Line]:
    """The outline as it is and longer, which takes in a sign; each with more contrast, and with thicker strokes."""
    longer = line.grown(0.5)
    if any(word.overlap(longer) > 0.2 * word.area for word in words):
        longer = Line.blank([longer.outline[0], *line.outline[1:3], longer.outline[3]])
    strips = []
    for outline, stretch in ((line.grown(0), 1), (longer, 1.15)):
        grey = np.asarray(outline.strip(photo, 2 * ocr.STRIP_HEIGHT, stretch).convert("L"))
        low, middle, high = np.percentile(grey[24:-24, grey.shape[1] // 5 : -grey.shape[1] // 5], [3, 55, 97])
        ink, paper = (high, middle) if high - middle > 2.5 * (middle - low) else (low, middle)  # lit, or dark
        plain = np.clip(30 + 170 * (grey - ink) / (paper - ink or 1), 0, 255).astype(np.uint8)
        for pixels in (grey, plain, cv2.erode(cv2.GaussianBlur(plain, (0, 0), 1.5), np.ones((5, 3), np.uint8))):
            strips.append((outline, Image.fromarray(pixels).reduce(2).convert("RGB")))
    return in_parallel(lambda strip: strip[0].saying(ocr.recognise(strip[1])), strips)


class _Vote(NamedTuple):
    place: float
    ballot: int
    text: str


def _elected(ballots: Sequence[Line], base: Line) -> list[ocr.Character]:
    """Characters with their share of the vote as confidence, placed in heights of `base` from its start."""
    spans, weights = [_span(ballot, base) for ballot in ballots], [ballot.confidence**8 for ballot in ballots]
    cast = [
        _Vote(start + each.place * (end - start), index, _MARKS.get(each.text, each.text))
        for index, (ballot, (start, end)) in enumerate(zip(ballots, spans, strict=True))
        for each in ballot.characters
    ]

    def elect(votes: list[_Vote], least: float) -> Iterator[ocr.Character]:
        while votes:
            near = ([vote for vote in votes if abs(vote.place - seed.place) <= _SAME_PLACE] for seed in votes)
            group = max(near, key=lambda group: len({vote.ballot for vote in group}) - len(group) / 100)
            votes = [vote for vote in votes if vote not in group]
            place, tally = median(vote.place for vote in group), defaultdict[str, float](float)
            for ballot, text in {vote[1:] for vote in group}:
                tally[text] += weights[ballot]
            looked = {index for index, (start, end) in enumerate(spans) if start + 0.2 < place < end - 0.2}
            total = sum(weights[index] for index in looked | {vote.ballot for vote in group})
            if sum(tally.values()) > least * total and len(group) > 1:
                text = max(sorted(tally), key=tally.__getitem__)
                yield ocr.Character(text, min(1, tally[text] / total), place)

    digits = sorted(elect([vote for vote in cast if vote.text.isdecimal()], 0.55), key=lambda each: each.place)
    if not digits:
        return []
    # A sign stands before the digits, and a point between them.
    first, last = digits[0].place, digits[-1].place
    signs = [vote for vote in cast if vote.text == "-" and first - _SIGN_REACH < vote.place < first]
    points = [vote for vote in cast if vote.text in ".,:" and first < vote.place < last]
    marks = [mark for votes in (signs, points) for mark in islice(elect(votes, _MARK_SHARE), 1)]
    marks += [mark for mark in elect(points, _AGREED) if mark not in marks]  # as in a date
    return sorted([*digits, *(mark._replace(confidence=1.0) for mark in marks)], key=lambda each: each.place)


def _span(line: Line, base: Line) -> tuple[float, float]:
    origin, end = np.array(base.outline[:2])
    ends = (np.array(line.outline[:2]) + line.outline[:1:-1]) / 2
    start, stop = (ends - origin) @ (end - origin) / base.width / base.height
    return start, stop


def _around(base: Line, characters: Sequence[ocr.Character]) -> Line:
    """The outline of `base`, lengthened or shortened to hold just these characters."""
    start, end = characters[0].place - 0.3, characters[-1].place + 0.3
    corners = np.array(base.outline)
    step = (corners[1] - corners[0]) / base.length
    line = Line.blank(corners[[0, 0, 3, 3]] + np.outer([start, end, end, start], step))
    return line.saying([each._replace(place=(each.place - start) / (end - start)) for each in characters])
