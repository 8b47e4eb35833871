"""Which way the text runs, from the votes of its lines."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

from rosa_core.photo.views import angle_between

SAME_DIRECTION = 25  # degrees
_DECISIVE_WEIGHT = 1.5  # about two clear characters
_RIVAL_SHARE = 0.35  # of the strongest direction's weight


class Vote(NamedTuple):
    angle: float
    weight: float


def main_directions(votes: Sequence[Vote]) -> tuple[tuple[int, ...], bool]:
    """The main directions, strongest first, and whether the vote was decisive."""
    tallies = _tally([vote for vote in votes if vote.weight > 0])
    if not tallies:
        return (), False
    leader, *others = tallies
    rivals = [other for other in others if other.weight >= max(_RIVAL_SHARE * leader.weight, _DECISIVE_WEIGHT)]
    return tuple(round(tally.angle) % 360 for tally in (leader, *rivals)), leader.weight >= _DECISIVE_WEIGHT


def _tally(votes: list[Vote]) -> list[Vote]:
    """Merge votes for nearly the same angle, heaviest first."""
    tallies = []
    while votes:
        groups = ([vote for vote in votes if angle_between(vote.angle, seed.angle) <= SAME_DIRECTION] for seed in votes)
        group = max(groups, key=_weight)
        mean = sum(cmath.rect(vote.weight, math.radians(vote.angle)) for vote in group)
        tallies.append(Vote(math.degrees(cmath.phase(mean)), _weight(group)))
        votes = [vote for vote in votes if vote not in group]
    return tallies


def _weight(votes: Sequence[Vote]) -> float:
    return sum(vote.weight for vote in votes)
