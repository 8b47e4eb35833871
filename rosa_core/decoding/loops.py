"""Cutting a long answer where the model starts to repeat itself or runs out of tokens."""

import re

from rosa_core.text import normalise

_STUTTER = re.compile(r"(\b.{2,80}?)(?:[\s,]+\1\b){2,}")
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+")


def without_loops(text: str, *, finished: bool) -> tuple[str, bool]:
    """The text up to its first repetition or last whole sentence, and whether anything was cut."""
    text = " ".join(text.split())
    stutter = _STUTTER.search(text)
    sentences = _SENTENCE_END.split(text[: stutter.end(1)] if stutter else text)
    if not finished and not stutter and len(sentences) > 1 and not text.endswith((".", "!", "?", "。")):
        sentences.pop()
    kept: dict[str, str] = {}
    for sentence in sentences:
        if normalise(sentence) in kept:
            break
        kept[normalise(sentence)] = sentence
    result = " ".join(kept.values())
    return result, result != text or not finished
