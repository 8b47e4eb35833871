"""A strategy chooses the views, how to sample them, and the winner."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from rosa_core.decoding import guided
from rosa_core.decoding.candidates import Candidate, Prompt, Sampling
from rosa_core.decoding.selection import most_likely
from rosa_core.decoding.words import mentions
from rosa_core.photo.finder import find_text
from rosa_core.photo.observation import observe
from rosa_core.photo.views import Photo, View

Generate = Callable[[Sequence[View], Prompt, Sampling], list[Candidate]]
Outcome = tuple[Candidate, list[Candidate]]  # the winner and all the candidates

QUARTER_TURNS = (View(0), View(90), View(180), View(270))


class Rosa:
    """The paper's method. The other strategies each change a part of it."""

    def views(self, photo: Photo, seed: int) -> Sequence[View]:
        """They do not depend on the question, so they can be prepared while it is asked."""
        return QUARTER_TURNS

    def sampling(self, sampling: Sampling) -> Sampling:
        return sampling

    def run(self, photo: Photo, prompt: Prompt, sampling: Sampling, generate: Generate) -> Outcome:
        candidates = generate(self.views(photo, sampling.seed), prompt, self.sampling(sampling))
        return most_likely(candidates, Random(sampling.seed)), candidates


class RepeatRot(Rosa):
    def views(self, photo: Photo, seed: int) -> Sequence[View]:
        return [View()]

    def sampling(self, sampling: Sampling) -> Sampling:
        return replace(sampling, count=len(QUARTER_TURNS) * sampling.count)


class Greedy(RepeatRot):
    def sampling(self, sampling: Sampling) -> Sampling:
        return replace(sampling, count=1, temperature=0)


class RandomRot(Rosa):
    def views(self, photo: Photo, seed: int) -> Sequence[View]:
        rng = Random(f"{seed}/{photo.view_key(View())}")
        return [View(), *map(View, rng.sample(range(1, 360), 3))]


class Guided(Rosa):
    def views(self, photo: Photo, seed: int) -> Sequence[View]:
        found = find_text(photo)
        return guided.text_views(photo, found) if found.decisive else QUARTER_TURNS

    def run(self, photo: Photo, prompt: Prompt, sampling: Sampling, generate: Generate) -> Outcome:
        views, seen = self.views(photo, sampling.seed), observe(photo)
        if mentions(prompt.question, "appearance") and not mentions(prompt.question, "reading"):
            # A close-up of the logo says nothing of the shirt.
            views, seen = [view for view in views if view.crop is None], replace(seen, passages=())
        elif find_text(photo).decisive:
            prompt = replace(prompt, instruction="", closing=guided.BRIEFLY)
        candidates = generate(views, prompt, sampling)
        return guided.pick(candidates, prompt.question, seen), candidates


BY_NAME = {"guided": Guided(), "rosa": Rosa(), "greedy": Greedy(), "repeat-rot": RepeatRot(), "random-rot": RandomRot()}
