"""Checking each line against its own pixels: the recogniser is often confident of what it got wrong."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import regex

from rosa_core.photo.views import Photo
from rosa_core.reading import ocr
from rosa_core.reading.covers import why_not_whole
from rosa_core.reading.ink import Ink
from rosa_core.reading.lines import Flaw, Line

_READ, _TRUSTED = 0.85, 0.93  # a line's confidence
_WEAK_LETTER, _WEAK_DIGIT = 0.55, 0.7  # a character's
_NEAR_LETTER = 0.5  # line heights from a letter's ink to where the recogniser places it
_FOREIGN = 0.15  # of all the print
_FRACTION_SIGNS = regex.compile(r"[\p{No}∛⁄]|(?<![\d\p{L}])/\d")
_NOUGHT_IN_MONTH = regex.compile(r"(?i)(?<=^|[\s/.-]|\d\d)0(?=ct)|(?<=n)0(?=v)")
_YEAR_AND_TIME = regex.compile(r"(?<=[/.-]20\d\d)(?=\d\d:\d\d)")  # the space between them is often lost
_WHOLE_NUMBER = regex.compile(r"(?<![\d.,:/-] ?)\d(?: ?\d){1,3}(?![.,:/-]?\d)")
_FRACTIONS = dict(zip(["12", "13", "23", "14", "34", "18", "38", "58", "78"], "½⅓⅔¼¾⅛⅜⅝⅞", strict=True))
# The recogniser has no Cyrillic, and gives Latin or Greek letters of the same shape.
_LOOK_ALIKES = regex.compile(r"[ABCEFHKMNOPRTWXYabcekmnopruxy\p{Greek}\P{L}]+")
_MIXED_SCRIPTS = regex.compile(r"\p{Latin}(?![µμΩ])\p{Greek}|(?![µμΩ])\p{Greek}\p{Latin}")


def inspected(photo: Photo, line: Line) -> Line | None:
    """The line with its flaw and its strokes' width, and its figures put right; None for a rule or a row of stars."""
    ink = Ink(photo, line)
    if not any(map(str.isalnum, line.text)) and (
        line.text or ink.is_pattern or (len(ink.letters) < 2 and line.length > 6)
    ):
        return None
    line = _with_fractions(replace(line, stroke=ink.stroke), ink)
    line = _with_points(line, ink)
    line = replace(line, text=_YEAR_AND_TIME.sub(" ", _NOUGHT_IN_MONTH.sub("O", line.text)))
    return replace(line, flaw=_why_unread(line, ink) or why_not_whole(photo, line) or line.flaw or _doubt(line))


def without_look_alikes(lines: Sequence[Line]) -> list[Line]:
    """Beside print in an unknown script, a word that could be made of its letters probably is."""
    if sum(line.width for line in lines if line.flaw == Flaw.SCRIPT) <= _FOREIGN * sum(line.width for line in lines):
        return list(lines)
    return [replace(line, flaw=Flaw.SCRIPT) if _may_be_cyrillic(line) else line for line in lines]


def without_pictures(lines: Sequence[Line]) -> list[Line]:
    """The detector also outlines specks, logos, codes and whole labels, which are not unread print."""
    read = [line for line in lines if not line.is_unread]
    tallest = max((line.height for line in read), default=0)

    def is_picture(line: Line) -> bool:
        is_speck = line.height < 10 and line.width < 50  # pixels
        is_shape = line.length < 2.5 and (line.confidence < 0.5 or line.height > tallest or len(line.text) < 2)
        return is_speck or is_shape or any(line.overlap(other) > 0.5 * other.area for other in read)

    def is_edge(line: Line) -> bool:
        return line.text in ("1", "l", "I") and line.flaw in (Flaw.CUT, Flaw.HIDDEN)

    return [line for line in lines if not (is_edge(line) or (line.flaw == Flaw.UNREADABLE and is_picture(line)))]


def through_blur(lines: Sequence[Line]) -> list[Line]:
    """In a blurred photo the recogniser makes up letters, so it must be sure of every one."""

    def is_guess(line: Line) -> bool:
        weakest = min((each.confidence for each in line.characters if each.text.isalnum()), default=1)
        return line.flaw in (Flaw.UNREADABLE, Flaw.SCRIPT) or (weakest < _WEAK_DIGIT and line.confidence < 0.96)

    return [replace(line, flaw=Flaw.BLURRED) if is_guess(line) else line for line in lines]


def _why_unread(line: Line, ink: Ink) -> Flaw | None:
    read = sum(map(str.isalnum, line.text))
    places = np.array([each.place * line.length for each in line.characters if each.text != " "])
    missed = sum(not (np.abs(places - letter) < _NEAR_LETTER).any() for letter in ink.letters)
    mostly_missed = missed >= max(2, 0.3 * len(ink.letters))
    is_guess = line.confidence < 0.9 and len(ink.letters) > read + 1 and _LOOK_ALIKES.fullmatch(line.text)
    if ink.is_writing and (_MIXED_SCRIPTS.search(line.text) or mostly_missed or is_guess):
        return Flaw.SCRIPT
    weak = sum(each.confidence < _WEAK_LETTER for each in line.characters if each.text.isalnum())
    # The detector also outlines shapes, which read as a letter or two.
    is_scrap = len(line.text) < 3 and not line.text.isdigit() and (line.confidence < 0.97 or line.text[0] > "˿")
    if not read or line.confidence < _READ or weak > 0.15 * read or mostly_missed or is_scrap:
        return Flaw.UNREADABLE
    return None


def _doubt(line: Line) -> Flaw | None:
    weak_digit = any(each.confidence < _WEAK_DIGIT for each in line.characters if each.text.isdigit())
    weak = sum(each.confidence < _WEAK_DIGIT for each in line.characters if each.text.isalpha())
    return Flaw.DOUBTFUL if weak_digit or weak > 1 + len(line.text) // 40 or line.confidence < _TRUSTED else None


def _may_be_cyrillic(line: Line) -> bool:
    is_guess = line.is_unread or line.confidence < _TRUSTED or len(line.text) < line.length / 2
    return is_guess or bool(_LOOK_ALIKES.fullmatch(line.text))


def _with_points(line: Line, ink: Ink) -> Line:
    """A small decimal point is the easiest mark to lose, and losing it makes a dose ten times as large."""
    characters = list(line.characters)
    for number in reversed(list(_WHOLE_NUMBER.finditer("".join(each.text for each in characters)))):
        digits = [(at, characters[at].place) for at in range(*number.span()) if characters[at].text != " "]
        for (before, start), (after, end) in pairwise(digits):
            if any(start < point < end for point in ink.points):
                characters[before + 1 : after] = [ocr.Character(".", 1.0, (start + end) / 2)]
                break
    return (
        line
        if tuple(characters) == line.characters
        else replace(line.saying(characters), flaw=line.flaw or Flaw.DOUBTFUL)
    )


def _with_fractions(line: Line, ink: Ink) -> Line:
    """The recogniser knows only three fractions and confuses those, so their digits are read one by one."""
    characters, settled = list(line.characters), []
    for above, below in _stacked_pairs(ink):
        start, end = ink.boxes[above, 0] / ink.width, (ink.boxes[below, 0] + ink.boxes[below, 2]) / ink.width
        inside = [each for each in characters if start <= each.place <= end and each.text != " "]
        if inside and not any(each.text.isnumeric() or each.text == "/" for each in inside):
            continue  # a per cent sign has the same shape
        if fraction := _FRACTIONS.get(ink.digit(above) + ink.digit(below)):
            settled.append(ocr.Character(fraction if inside else f"{fraction} ", 1.0, (start + end) / 2))
            characters = sorted(
                [settled[-1], *(each for each in characters if each not in inside)], key=lambda each: each.place
            )
    unsettled = "".join(each.text for each in characters if each not in settled)
    line = line.saying(characters) if settled else line
    is_power = regex.search(r"\p{L}[²³]", unsettled)
    return replace(line, flaw=Flaw.FRACTION) if _FRACTION_SIGNS.search(unsettled) and not is_power else line


def _stacked_pairs(ink: Ink) -> list[tuple[int, int]]:
    """Two small marks, one raised and one lowered, with a taller one between them."""
    marks = sorted(range(1, len(ink.boxes)), key=lambda mark: ink.boxes[mark, 0] + ink.boxes[mark, 2] / 2)
    marks = [mark for mark in marks if ink.boxes[mark, 3] > 0.18 * ink.height]
    pairs = []
    for above, stroke, below in zip(marks, marks[1:], marks[2:], strict=False):
        (high, _, low), (first, tall, second) = ink.boxes[[above, stroke, below]][:, [1, 3]].T
        if max(first, second) < 0.72 * tall and low - high > 0.3 * tall:
            pairs.append((above, below))
    return pairs
