"""Which subsets a question belongs to, and how its photo is turned in each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rosa_core.evaluation.data.questions import digest
from rosa_core.language.normaliser import normalise
from rosa_core.photo.views import angle_between

_UPRIGHT_WITHIN = 45
NEEDING_TEXT = ("conventional", "random", "oriented")

# The turns that touch cannot rule out. Most printed things are oblong, so that is the guess where no word helps.
_UNFELT_TURNS = {"symmetric": (90, 180, 270), "long": (180,), "unknown": (180,), "topped": ()}

# A fixed, model-written table of the shapes of things.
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


@dataclass(frozen=True)
class Labels:
    """What decides a question's subsets. Neither label depends on the model under test."""

    id: str
    image: str
    direction: int | None  # the view angle that makes the text of the photo as taken upright; None without text
    shape: str
    long_side: int = 0  # in pixels, so that a crop can be replayed on a copy of another size

    def turns(self, subset: str, seed: int) -> tuple[int, ...]:
        """The question is asked once for each of these counter-clockwise turns. None: it is not in the subset."""
        seeded = (90 * (1 + int(digest(self.id, seed), 16) % 3),)
        if subset not in NEEDING_TEXT:
            return seeded if subset == "turned" else (0,)
        if self.direction is None:
            return ()
        if angle_between(self.direction, 0) > _UPRIGHT_WITHIN:
            return (0,) if subset == "conventional" else ()
        return {"oriented": (0,), "random": seeded, "conventional": _UNFELT_TURNS[self.shape]}[subset]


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
