"""The rule for doses, dates and prices: the finder must have read the same digits beside the same unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from rosa_core.decoding.quantities import Quantity, named_tokens, quantities
from rosa_core.decoding.words import is_number, mentions, phrases, tokens
from rosa_core.photo.passages import Passage

_FAMILIES = {"strength": {"mg", "mcg", "g", "ml", "iu", "percent"}, "price": {"dollar", "euro", "lb", "cent"}}
_CONTAINERS = {"tablet", "serving", "day"}  # asked about last: "milligrams in each tablet"
_MOST_COUNTED = 12
_STANDS_OUT = 1.25  # times the height of a rival's print


class Support(IntEnum):
    NO_NUMBER = 0
    CONFIRMED = 1
    UNCONFIRMED = 2
    MISPLACED = 3  # the digits are printed, but only beside another unit


@dataclass(frozen=True)
class NumberCheck:
    support: Support
    rival: str | None = None  # another number that is printed beside the same unit


def check_numbers(answer: str, question: str, passages: Sequence[Passage]) -> NumberCheck:
    """The support for the answer's worst number."""
    claims = quantities(answer)
    if not claims or _is_a_count(claims, question, passages):
        return NumberCheck(Support.NO_NUMBER)
    asked = units_asked(question)
    # In "2 tablets, 500 mg" the question's unit bears on one of the numbers only.
    answers_it = len(claims) > 1 and any(claim.units & asked for claim in claims)
    checks = (_check(claim, set() if answers_it else asked, question, passages) for claim in claims)
    return max(checks, key=lambda check: check.support)


def units_asked(question: str) -> set[str]:
    """The units of which one must stand beside the answer. Empty if the question names none."""
    words = named_tokens(question)
    known = phrases("units") | phrases("headings")
    # A unit that the question gives a number for ("the 500 mg ones") is not the one it asks about.
    named = [word for before, word in zip(["", *words], words, strict=False) if word in known and not is_number(before)]
    if (counted := _counted_word(question)) in known:
        return {counted}
    if measures := [name for name in named if name not in _CONTAINERS]:
        return {measures[0]}
    return {unit for family, units in _FAMILIES.items() if mentions(question, family) for unit in units}


def _check(claim: Quantity, asked: set[str], question: str, passages: Sequence[Passage]) -> NumberCheck:
    def fits(printed: Quantity) -> bool:
        return claim.units <= printed.units and (not asked or bool(asked & printed.units))

    printed = [(quantity, passage) for passage in passages for quantity in quantities(passage.text)]
    same = [(quantity, passage) for quantity, passage in printed if quantity.digits == claim.digits]
    rivals = [pair for pair in printed if (claim.units or asked) and fits(pair[0]) and pair[0].digits != claim.digits]
    rival = next((quantity.digits for quantity, passage in rivals if passage.is_whole), None)
    if same and all(quantity.units and not fits(quantity) for quantity, _ in same):
        return NumberCheck(Support.MISPLACED)
    for quantity, passage in same:
        same_noun = claim.units or claim.next_word in ("", quantity.next_word)
        is_clear = passage.is_whole and not _looks_cut(quantity.digits)
        is_meant = all(_outranks(passage, other, question) for _, other in rivals)
        if fits(quantity) and same_noun and is_clear and is_meant:
            return NumberCheck(Support.CONFIRMED)
    return NumberCheck(Support.UNCONFIRMED, rival)


def _outranks(passage: Passage, rival: Passage, question: str) -> bool:
    """Of two amounts in one unit, the one that the question names is meant, or else the one in larger print."""
    topics = {word for word in named_tokens(question) if len(word) > 3 and word not in phrases("units")}
    ours, theirs = (len(topics.intersection(named_tokens(each.text))) for each in (passage, rival))
    return ours > theirs or (ours == theirs and passage.height >= _STANDS_OUT * rival.height)


def _looks_cut(digits: str) -> bool:
    """What is left of 500 when its first digit is hidden."""
    return len(digits) > 1 and set(digits) == {"0"}


def _is_a_count(claims: Sequence[Quantity], question: str, passages: Sequence[Passage]) -> bool:
    """Whether the answer counts things in view, and does not read a printed amount."""
    thing = _counted_word(question)
    if not thing or not all(claim.digits.isdecimal() and int(claim.digits) <= _MOST_COUNTED for claim in claims):
        return False
    if thing in phrases("units"):
        return thing == "tablet" and not passages
    printed = (quantity for passage in passages for quantity in quantities(passage.text))
    return not any(claim.units for claim in claims) and all(quantity.next_word != thing for quantity in printed)


def _counted_word(question: str) -> str:
    """The word after "how many"."""
    words = tokens(question)
    for start in range(len(words)):
        for phrase in phrases("cues")["counting"]:
            if tuple(words[start : start + len(phrase)]) == phrase:
                return "".join(named_tokens(" ".join(words[start + len(phrase) :]))[:1])
    return ""
