"""A strategy chooses the views, how to sample them, and the winner."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from rosa_core.decoding import guided
from rosa_core.decoding.candidates import Candidate, Sampling
from rosa_core.decoding.selection import most_likely
from rosa_core.photo.observation import Observation
from rosa_core.photo.views import Photo, View

Generate = Callable[[Sequence[View], Sampling], list[Candidate]]


class Rosa:
    """The paper's method. The other strategies each change a part of it."""

    def views(self, photo: Photo, seed: int) -> Sequence[View]:
        """They do not depend on the question, so they can be prepared while it is asked."""
        return guided.QUARTER_TURNS

    def sampling(self, sampling: Sampling) -> Sampling:
        return sampling

    def run(
        self, photo: Photo, question: str, seen: Observation, generate: Generate, sampling: Sampling
    ) -> tuple[Candidate, list[Candidate]]:
        """The winner and all the candidates."""
        candidates = generate(self.views(photo, sampling.seed), self.sampling(sampling))
        return self.pick(candidates, question, seen, Random(sampling.seed)), candidates

    def pick(self, candidates: Sequence[Candidate], question: str, seen: Observation, rng: Random) -> Candidate:
        return most_likely(candidates, rng)


class RepeatRot(Rosa):
    def views(self, photo: Photo, seed: int) -> Sequence[View]:
        return [View()]

    def sampling(self, sampling: Sampling) -> Sampling:
        return replace(sampling, count=len(guided.QUARTER_TURNS) * sampling.count)


class Greedy(RepeatRot):
    def sampling(self, sampling: Sampling) -> Sampling:
        return replace(sampling, count=1, temperature=0)


class RandomRot(Rosa):
    def views(self, photo: Photo, seed: int) -> Sequence[View]:
        rng = Random(f"{seed}/{photo.view_key(View())}")
        return [View(), *map(View, rng.sample(range(1, 360), 3))]


class Guided(Rosa):
    def views(self, photo: Photo, seed: int) -> Sequence[View]:
        return guided.guided_views(photo)

    def pick(self, candidates: Sequence[Candidate], question: str, seen: Observation, rng: Random) -> Candidate:
        return guided.pick(candidates, seen)


BY_NAME = {"guided": Guided(), "rosa": Rosa(), "greedy": Greedy(), "repeat-rot": RepeatRot(), "random-rot": RandomRot()}
