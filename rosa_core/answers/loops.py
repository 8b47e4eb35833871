"""Cutting a long answer where the model starts to repeat itself or runs out of tokens."""

import re

from rosa_core.language.normaliser import normalise
from rosa_core.language.words import sentences_in

# A figure may well be printed three times over, so a loop of digits alone is one that never ends.
_STUTTER = re.compile(r"(\b(?![\d.:]+[\s,]+\d).{2,80}?)(?:[\s,]+\1\b){2,}|(\b\d.{0,20}?)(?:[\s,]+\2\b){8,}")


def without_loops(text: str, *, finished: bool) -> tuple[str, bool]:
    """The text up to its first repetition or last whole sentence, and whether anything was cut."""
    text = " ".join(text.split())
    stutter = _STUTTER.search(text)
    sentences = sentences_in(text[: stutter.end(stutter.lastindex or 0)] if stutter else text)
    if not finished and not stutter and len(sentences) > 1 and not text.endswith((".", "!", "?", "。")):
        sentences.pop()
    kept: dict[str, str] = {}
    for sentence in sentences:
        if normalise(sentence) in kept:
            break
        kept[normalise(sentence)] = sentence
    result = " ".join(kept.values())
    return result, result != text or not finished
