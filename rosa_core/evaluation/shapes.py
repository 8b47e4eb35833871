"""The shape of the thing in a photo, guessed from the question and references by a fixed, model-written word table."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rosa_core.language.normaliser import normalise

# The turns that touch cannot rule out. Most printed things are oblong, so that is the guess where no word helps.
UNFELT_TURNS = {"symmetric": (90, 180, 270), "long": (180,), "unknown": (180,), "topped": ()}

_WORDS = {
    "symmetric": "capsule coaster coin disc disk k-cup kcup keurig lid cap packet pod sachet tub pizza dial knob cd",
    "long": (
        "bar bill box card carton cheque coupon dinner document dollar envelope label letter mail meal note package "
        "page paper pen receipt tag ticket tube voucher"
    ),
    "topped": (
        "beer book bottle cola coke computer display drink dvd jar jug laptop lotion magazine microwave monitor mug "
        "oven pepsi phone screen shampoo shirt sign soda spray television thermostat tv window windows wine"
    ),
}
_SHAPE_OF = {
    form: shape
    for shape, words in _WORDS.items()
    for word in map(normalise, words.split())
    for form in (word, f"{word}s")
}


def shape_of(question: str, references: Sequence[str]) -> str:
    """The shape that the question names, or else the one that the references name most often."""
    for texts in ([question], references):
        if votes := Counter(shape for text in texts for shape in _named(text)):
            return votes.most_common(1)[0][0]
    return "unknown"


def _named(text: str) -> list[str]:
    words = normalise(text).split()
    pairs = map(" ".join, pairwise(words))
    return [_SHAPE_OF[name] for name in (*words, *pairs) if name in _SHAPE_OF]
