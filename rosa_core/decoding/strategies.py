"""A strategy chooses the views, how to sample them, and the winner."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from rosa_core.decoding import guided
from rosa_core.decoding.candidates import Candidate, Prompt, Sampling
from rosa_core.decoding.selection import most_likely
from rosa_core.photo.views import View
from rosa_core.scene import Side

Generate = Callable[[Sequence[View], Prompt, Sampling], list[Candidate]]
IsPrinted = Callable[[str], bool] | None  # tests an answer against the print; None where print has no say
Outcome = tuple[Candidate, list[Candidate]]  # the winner and all the candidates

QUARTER_TURNS = (View(0), View(90), View(180), View(270))


class Rosa:
    """The paper's method. The other strategies each change a part of it."""

    keeps_winner = True  # as the short answer, whatever the print says, so that the paper's table can be reproduced

    def views(self, side: Side, seed: int) -> Sequence[View]:
        """They do not depend on the question, so they can be prepared while it is asked."""
        return QUARTER_TURNS

    def sampling(self, sampling: Sampling) -> Sampling:
        return sampling

    def run(self, side: Side, prompt: Prompt, sampling: Sampling, generate: Generate, printed: IsPrinted) -> Outcome:
        candidates = generate(self.views(side, sampling.seed), prompt, self.sampling(sampling))
        return most_likely(candidates, Random(sampling.seed)), candidates


class RepeatRot(Rosa):
    def views(self, side: Side, seed: int) -> Sequence[View]:
        return [View()]

    def sampling(self, sampling: Sampling) -> Sampling:
        return replace(sampling, count=len(QUARTER_TURNS) * sampling.count)


class Greedy(RepeatRot):
    def sampling(self, sampling: Sampling) -> Sampling:
        return replace(sampling, count=1, temperature=0)


class RandomRot(Rosa):
    def views(self, side: Side, seed: int) -> Sequence[View]:
        rng = Random(f"{seed}/{side.photo.view_key(View())}")
        return [View(), *map(View, rng.sample(range(1, 360), 3))]


class Guided(Rosa):
    keeps_winner = False

    def views(self, side: Side, seed: int) -> Sequence[View]:
        return guided.text_views(side.photo, side.glance) if side.glance.decisive else QUARTER_TURNS

    def run(self, side: Side, prompt: Prompt, sampling: Sampling, generate: Generate, printed: IsPrinted) -> Outcome:
        views = self.views(side, sampling.seed)
        if printed is None:  # a close-up of the logo says nothing of the shirt
            views = [view for view in views if view.crop is None]
        elif side.glance.decisive:
            prompt = replace(prompt, instruction="", closing=guided.BRIEFLY)
        candidates = generate(views, prompt, sampling)
        return guided.pick(candidates, printed or (lambda _: False)), candidates


BY_NAME = {"guided": Guided(), "rosa": Rosa(), "greedy": Greedy(), "repeat-rot": RepeatRot(), "random-rot": RandomRot()}
