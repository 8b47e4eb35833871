"""What a run is asked to do."""

from collections.abc import Iterator
from dataclasses import dataclass

from rosa_core.evaluation.choices import SUBSETS
from rosa_core.evaluation.lines import Key
from rosa_core.evaluation.subsets import Labels

# Strategies with many views go first, so that their views are batched, and timed, as a user's would be.
_ORDER_OF_WORK = ("rosa", "random-rot", "guided", "repeat-rot", "greedy")


@dataclass(frozen=True)
class Plan:
    subsets: tuple[str, ...]
    strategies: tuple[str, ...]
    seeds: tuple[int, ...]
    limit: int | None = None
    process: int = 0  # this one's number among the `processes` that share the work
    processes: int = 1

    def keys(self, question_id: str, labels: Labels | None) -> Iterator[Key]:
        """A question's lines, in the order of work. Without labels its turns are unknown."""
        for seed in self.seeds:
            for strategy in sorted(self.strategies, key=_ORDER_OF_WORK.index):
                for subset in sorted(self.subsets, key=SUBSETS.index):
                    for turn in labels.turns(subset, seed) if labels else (None,):
                        yield question_id, subset, turn, strategy, seed
