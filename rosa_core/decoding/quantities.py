"""Numbers in a text, each with the units that stand beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from rosa_core.decoding.words import is_number, phrases, tokens

_CURRENCIES = {"dollar", "euro"}
_MAY_LEAD = {"lb", "calorie", "serving"}  # "£5", "Calories 250"
_HEADING_REACH = 3  # words, as in "best before end of"
_LONGEST_NAME = 3


@dataclass(frozen=True)
class Quantity:
    digits: str
    units: frozenset[str]  # names from the catalogues' units and headings
    next_word: str


def quantities(text: str) -> list[Quantity]:
    words = named_tokens(text)
    numbers = [index for index, word in enumerate(words) if is_number(word)]
    return [_quantity(words[:index], words[index], words[index + 1 : index + 3]) for index in numbers]


def _quantity(before: Sequence[str], digits: str, following: Sequence[str]) -> Quantity:
    after, later = [*following, "", ""][:2]
    if after in _CURRENCIES and is_number(later):  # "2 $5" is not two dollars
        after = ""
    units = [name for name in before[-_HEADING_REACH:] if name in phrases("headings")][-1:]
    earlier, previous = ["", "", *before][-2:]
    if previous in _CURRENCIES:
        units.append(previous)
    elif after in phrases("units"):
        units.append(after)
    elif previous in _MAY_LEAD and not is_number(earlier):  # in "90 calories 12" the unit is taken
        units.append(previous)
    return Quantity(digits, frozenset(units), after)


def named_tokens(text: str) -> list[str]:
    """The text's tokens, with each spelling of a unit or heading replaced by its name."""
    words, named = tokens(text), []
    while words:
        name, length = _name_at_start(words)
        named.append(name)
        del words[:length]
    return named


def _name_at_start(words: Sequence[str]) -> tuple[str, int]:
    for length in range(min(_LONGEST_NAME, len(words)), 0, -1):
        if name := _names().get(tuple(words[:length])):
            return name, length
    return words[0], 1


@cache
def _names() -> dict[tuple[str, ...], str]:
    named = phrases("units") | phrases("headings")
    return {spelling: name for name, spellings in named.items() for spelling in spellings}
