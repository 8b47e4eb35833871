"""The text that a PDF carries. It is exact and costs nothing, but only what can be seen on the page counts."""

import unicodedata
from dataclasses import replace

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from rosa_core.language.cues import folded
from rosa_core.photo.views import Photo, nearest_step
from rosa_core.reading.ink import Ink
from rosa_core.reading.lines import Glance, Line
from rosa_core.scheduling import in_parallel

_CHECKED = 3  # lines that are also read from the pixels
_ALIKE = 0.85
_VISIBLE = 40  # shades of grey between ink and paper
_SAME_SHAPE = str.maketrans("lio", "110")
_NO_MEANING = regex.compile(r"[\p{C}\ufffd]")
_LIGATURE = regex.compile(r"[\ufb00-\ufb06]")


def typeset_glance(photo: Photo) -> Glance | None:
    """Every such line; None if there are none, or a font's letters are not what the file calls them."""
    lines = []
    for text, corners in photo.typeset:
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        line = replace(Line.blank(Line.blank(corners).grown(0.1, 0.05).outline), text=text, confidence=1.0)
        if _may_be_print(line, photo):
            lines.append(line)
    lines = in_parallel(lambda line: replace(line, stroke=Ink(photo, line).stroke, is_final=True), lines)
    # Figures matter most, and may be in a font of their own.
    samples = sorted(lines, key=lambda line: (sum(map(str.isdigit, line.text)), len(line.text)))[-_CHECKED:]
    samples += sorted(lines, key=lambda line: len(line.text))[-1:]
    if not lines or not all(in_parallel(lambda line: _reads_alike(line, photo), set(samples))):
        return None
    lines.sort(key=lambda line: -line.height)
    return Glance(tuple(lines), (nearest_step(round(samples[-1].angle)),), decisive=True, is_typeset=True)


def _may_be_print(line: Line, photo: Photo) -> bool:
    if line.height < 4 or _NO_MEANING.search(line.text) or not any(map(str.isalnum, line.text)):
        return False
    if (np.abs(np.mean(line.outline, axis=0)) > np.divide(photo.size, 2)).any():
        return False
    return bool(np.ptp(np.asarray(line.grown(-0.15, -0.3).strip(photo, 12).convert("L"))) > _VISIBLE)


def _reads_alike(line: Line, photo: Photo) -> bool:
    ours, theirs = (
        "".join(filter(str.isalnum, folded(each.text).translate(_SAME_SHAPE))) for each in (line, line.read(photo))
    )
    return Levenshtein.normalized_similarity(ours, theirs) >= _ALIKE
