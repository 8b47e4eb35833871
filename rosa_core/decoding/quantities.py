"""Numbers in a text, each with the units that stand beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rosa_core.decoding.words import is_number, phrases, tokens

_MAY_LEAD = {"dollar", "euro", "lb", "calorie", "serving"}  # "$5", "Calories 250"
_HEADING_REACH = 3  # words, as in "best before end of"
_LONGEST_NAME = 3


@dataclass(frozen=True)
class Quantity:
    digits: str
    units: frozenset[str]  # names from the catalogues' units and headings
    next_word: str


def quantities(text: str) -> list[Quantity]:
    words = named_tokens(text)
    units, headings = phrases("units"), phrases("headings")
    found = []
    for index, word in enumerate(words):
        if not is_number(word):
            continue
        before, after = words[:index], "".join(words[index + 1 : index + 2])
        beside = {name for name in before[-_HEADING_REACH:] if name in headings}
        if len(beside) > 1:
            beside = {next(name for name in reversed(before) if name in headings)}
        if after in units:
            beside.add(after)
        # In "90 calories 12", the unit is already taken.
        elif (before and before[-1] in _MAY_LEAD and not any(map(is_number, before[-2:-1]))) or (
            before and before[-1] in ("dollar", "euro")
        ):
            beside.add(before[-1])
        found.append(Quantity(word, frozenset(beside), after))
    return found


def named_tokens(text: str) -> list[str]:
    """The text's tokens, with each spelling of a unit or heading replaced by its name."""
    words, named = tokens(text), []
    while words:
        name, length = _name_at_start(words)
        named.append(name)
        del words[:length]
    return named


def _name_at_start(words: Sequence[str]) -> tuple[str, int]:
    for length in range(_LONGEST_NAME, 0, -1):
        for name, spellings in (phrases("units") | phrases("headings")).items():
            if len(words) >= length and tuple(words[:length]) in spellings:
                return name, length
    return words[0], 1
