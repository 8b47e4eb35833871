"""Whether all of a line is in view. A thumb over "250" leaves a clean "50", so only the pixels can tell."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rosa_core.language.cues import cues
from rosa_core.photo.views import Photo
from rosa_core.reading.lines import Flaw, Line

_ROWS = 48  # of the strip, which is a line height longer at each end
_REACH = 0.8  # letter heights from the middle of a line's last letter to where a next one could start
_TOUCHING = 0.45  # and to where it ends
_WARY_REACH = 1.9  # past a narrow digit, a point and a space
_WIDEST_STROKE = 0.45  # letter heights
_SHADING = 30  # of 255, along one line
_LEAST_DIFFERENCE, _PLAIN_DIFFERENCE = 22, 55  # from the paper, of 255


def why_not_whole(photo: Photo, line: Line, *, in_bezel: bool = False, by_edge: bool = False) -> Flaw | None:
    """A display's own rim stands close by its figures, so `in_bezel` only a cover with a colour of its own counts.

    `by_edge` says that other lines are cut, so an edge anywhere near a first digit may have taken the one before it.
    """
    characters = [each for each in line.characters if each.text != " "]
    places = [(1 + each.place * line.length) * _ROWS for each in characters]
    if not places:
        return None
    wide = line.grown(1)
    pixels = np.asarray(wide.strip(photo, _ROWS), dtype=np.float32)
    top, bottom = _band(pixels[:, _ROWS:-_ROWS])
    letter = bottom - top
    # A digit, or a "not", may hide a word's gap away. A name is cut only where something touches its letters.
    is_name = not any(each.text.isnumeric() for each in characters) and _is_name(line.text)
    reach = (_TOUCHING if is_name or in_bezel else _REACH) * letter
    start, end, inset = places[0] - reach, places[-1] + reach, letter / 2 if is_name else 2

    if by_edge and characters[0].text.isnumeric():
        start = max(0, places[0] - _WARY_REACH * letter)

    corners = np.array(wide.outline)
    axes = [(corners[1] - corners[0]) / pixels.shape[1], (corners[3] - corners[0]) / _ROWS]
    sides = [(x, y) for x in (places[0], places[-1]) for y in (top + inset, bottom - inset)]
    rim = corners[0] + np.array([(start, _ROWS / 2), (end, _ROWS / 2), *sides]) @ axes
    if (np.abs(rim) >= np.divide(photo.size, 2)).any():
        return Flaw.CUT
    middles, is_plain, is_even = _blots(pixels, (top, bottom), (round(places[0]), round(places[-1])), in_bezel)
    digits = np.array([place for place, each in zip(places, characters, strict=True) if each.text.isnumeric()])
    by_digit = (np.abs(middles[:, None] - digits) < (_REACH + _WIDEST_STROKE / 2) * letter).any(axis=1)
    by_digit |= (start < middles) & (middles < places[0]) & by_edge & characters[0].text.isnumeric()
    by_word = (places[0] - _REACH * letter < middles) & (middles < places[-1] + _REACH * letter) & is_plain
    by_word &= is_even | (not is_name)  # around a name there are pictures, which a thumb is more even than
    return Flaw.HIDDEN if (by_digit | by_word).any() else None


def _is_name(text: str) -> bool:
    says_something = ("words.instruction", "words.negation_after", "words.verdict", "print.contains")
    return len(text.split()) <= 3 and not any(cues(key).occur_in(text) for key in says_something)


def _band(pixels: NDArray[np.float32]) -> tuple[int, int]:
    """The rows that the letters fill."""
    busy = np.abs(np.diff(pixels.mean(axis=2))).sum(axis=1)
    rows = np.flatnonzero(busy >= busy.min() + 0.25 * np.ptp(busy))
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    return (top, bottom) if bottom - top >= _ROWS // 6 else (_ROWS // 4, _ROWS * 3 // 4)


def _blots(
    pixels: NDArray[np.float32], rows: tuple[int, int], span: tuple[int, int], tinted: bool
) -> tuple[NDArray[np.intp], NDArray[np.bool_], NDArray[np.bool_]]:
    """Patches, wider than any stroke, that are not paper: the middle of each, whether it is plain, and even."""
    band, (first, last) = pixels[slice(*rows)], span
    # The paper is taken from stretches of the line itself, so that it follows the light.
    window = min(3 * _ROWS, last - first + _ROWS // 2)
    centres = np.linspace(first - _ROWS // 4 + window / 2, last + _ROWS // 4 - window / 2, 1 + (last - first) // _ROWS)
    shades = [np.median(pixels[:, round(at - window / 2) : round(at + window / 2)], axis=(0, 1)) for at in centres]
    # On a tin it falls off quickly towards the ends.
    for at, end in ((0, first + _ROWS // 8), (-1, last - _ROWS // 8)):
        near = np.median(pixels[:, end - _ROWS // 3 : end + _ROWS // 3], axis=(0, 1))
        if np.abs(near - shades[at]).max() < _SHADING and len(centres) > 2:
            centres[at], shades[at] = end, near
    offset = band - np.stack([np.interp(range(band.shape[1]), centres, each) for each in np.transpose(shades)], axis=1)
    difference = np.abs(offset).max(axis=2)
    contrast = np.percentile(difference[:, first : last + 1], 95)
    marked = (np.ptp(offset, axis=2) > 40) if tinted else (difference > max(_LEAST_DIFFERENCE, 0.1 * contrast))

    width = max(3, round(_WIDEST_STROKE * len(band)))
    middle = slice(len(band) // 6, len(band) - len(band) // 6)
    filled, patches = (sliding_window_view(each[middle], width, axis=1) for each in (marked, difference))
    places = np.arange(filled.shape[1]) + width // 2
    # Blurred letters fill their stretch too, but not evenly.
    is_even = patches.std(axis=(0, 2)) < 2 + 0.11 * patches.mean(axis=(0, 2))
    is_beyond = (places < first - len(band) / 2) | (places > last + len(band) / 2)
    is_blot = (filled.mean(axis=(0, 2)) > 0.95) & (is_even | is_beyond)
    is_plain = (patches[:, is_blot] > max(_PLAIN_DIFFERENCE, 0.4 * contrast)).mean(axis=(0, 2)) > 0.9
    return places[is_blot], is_plain, is_even[is_blot]
