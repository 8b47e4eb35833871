"""Which subsets a question belongs to, and how its photo is turned in each."""

from dataclasses import dataclass

from rosa_core.evaluation.data.questions import digest
from rosa_core.evaluation.shapes import UNFELT_TURNS
from rosa_core.photo.views import angle_between

_UPRIGHT_WITHIN = 45
NEEDING_TEXT = ("conventional", "random", "oriented")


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
        return {"oriented": (0,), "random": seeded, "conventional": UNFELT_TURNS[self.shape]}[subset]
