"""Comparing the words of questions, answers and print, whatever their case, accents and spacing."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

import regex

from rosa_core.text import normalise
from rosa_core.wording import cues

_TOKEN = regex.compile(r"-?\d+(?:[.,:/'-]\d+)*\p{No}?|\p{No}|\p{L}+|[\p{Sc}%°]")
_GAP_IN_NUMBER = regex.compile(r"(?<=\d)\s?[-–]\s?(?=\d)|(?<=\b\d+)(?:[.,]?\s|\s[.,])(?=\d)")
_SHORTEST_RUN_TOGETHER = 5


def tokens(text: str) -> list[str]:
    """Words, whole numbers and unit signs: "$4.50/500mg" has "$", "4.50/500" and "mg"."""
    # "1-2" and "1 500" stay in one piece, or a part of them could be confirmed.
    text = normalise(_GAP_IN_NUMBER.sub("/", text))
    return _TOKEN.findall(regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", text)))


def is_number(token: str) -> bool:
    return (any(map(str.isnumeric, token)) and not token.isalpha()) or (token,) in phrases("cues")["numerals"]


def mentions(text: str, cue: str) -> bool:
    """Whether the text holds a word or phrase of the catalogues' list `cues.<cue>`."""
    words = f" {' '.join(tokens(text))} "
    return any(f" {' '.join(phrase)} " in words for phrase in phrases("cues")[cue])


def is_one_of(text: str, cue: str) -> bool:
    return tuple(tokens(text)) in phrases("cues")[cue]


@cache
def phrases(section: str) -> dict[str, set[tuple[str, ...]]]:
    return {name: {tuple(tokens(phrase)) for phrase in listed} for name, listed in cues(section).items()}


def is_printed(text: str, lines: Iterable[str]) -> bool:
    """Whether every word of the text stands in the lines. Print often loses or gains a space, so that is let pass."""
    printed = [tokens(line) for line in lines]
    words = tokens(text)
    return bool(words) and (_stands_in("".join(words), printed) or all(_stands_in(word, printed) for word in words))


def _stands_in(word: str, printed: Sequence[Sequence[str]]) -> bool:
    run_together = len(word) >= _SHORTEST_RUN_TOGETHER and word.isalpha()
    return any(word in line or (run_together and word in "".join(line)) for line in printed)
