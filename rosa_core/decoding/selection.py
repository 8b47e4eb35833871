"""Picking one answer among the candidates."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from rosa_core.decoding.candidates import Candidate
from rosa_core.language.normaliser import normalise
from rosa_core.photo.views import View

_TIE = 1e-6  # in log-likelihood


@dataclass(frozen=True)
class Pooled:
    """All the candidates that give one answer."""

    answer: str  # normalised
    by_view: dict[View, float]  # its probability in each view that gave it
    best: Candidate

    @property
    def total(self) -> float:
        return sum(self.by_view.values())


def most_likely(candidates: Sequence[Candidate], rng: Random) -> Candidate:
    """The paper's rule: the highest sequence likelihood, then the vote, then a draw. Without likelihoods, all tie."""
    highest = max(candidate.score or 0 for candidate in candidates)
    tied = [candidate for candidate in candidates if highest - (candidate.score or 0) <= _TIE]
    votes = Counter(normalise(candidate.text) for candidate in tied)
    winner = rng.choice(sorted(answer for answer, count in votes.items() if count == max(votes.values())))
    return next(candidate for candidate in tied if normalise(candidate.text) == winner)


def pool(candidates: Sequence[Candidate]) -> list[Pooled]:
    """Finished, non-empty answers with their probabilities added up, the likeliest first."""
    samples = Counter(candidate.view for candidate in candidates)
    repeats = Counter((candidate.view, candidate.text) for candidate in candidates)

    def probability(candidate: Candidate) -> float:
        if candidate.score is None:
            return repeats[candidate.view, candidate.text] / samples[candidate.view]
        return math.exp(candidate.score)

    # A string that was sampled twice from a view is no likelier for it.
    distinct = {(candidate.view, candidate.text): candidate for candidate in candidates if candidate.finished}
    groups = defaultdict(list)
    for candidate in distinct.values():
        if answer := normalise(candidate.text):
            groups[answer].append(candidate)
    pooled = []
    for answer, group in groups.items():
        by_view: dict[View, float] = defaultdict(float)
        for candidate in group:
            by_view[candidate.view] += probability(candidate)
        pooled.append(Pooled(answer, dict(by_view), max(group, key=probability)))
    return sorted(pooled, key=lambda entry: (-entry.total, entry.answer))


def favourites(candidates: Sequence[Candidate]) -> dict[View, str]:
    """The likeliest normalised answer of each view that gave one."""
    views = dict.fromkeys(candidate.view for candidate in candidates)
    pools = {view: pool([each for each in candidates if each.view == view]) for view in views}
    return {view: pooled[0].answer for view, pooled in pools.items() if pooled}
