"""A run question by question, with the strategies side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rosa_core.evaluation.choices import SUBSETS
from rosa_core.evaluation.store import AnswerLine, Run
from rosa_core.evaluation.summary import headline_metric
from rosa_core.photo.views import nearest_step

FIXED, ALL = "ROSA fixed it", "All questions"
FILTERS = (FIXED, "ROSA broke it", ALL)
_ORDER = ("greedy", "rosa", "guided", "repeat-rot", "random-rot")


@dataclass(frozen=True)
class Case:
    """One question about one turn of its photo."""

    lines: list[AnswerLine]  # one a strategy
    gain: float  # ROSA's score minus Greedy's; 0 unless both answered

    @property
    def is_sideways(self) -> bool:
        return bool(nearest_step(self.lines[0].direction or 0))


class Replay:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.metric = headline_metric(run.lines)
        groups: dict[tuple[str, str, int | None, int], dict[str, AnswerLine]] = defaultdict(dict)
        for line in run.lines:
            groups[line.subset, line.id, line.turn, line.seed][line.strategy] = line
        cases = defaultdict(list)
        for (subset, *_), lines in groups.items():
            cases[subset].append(Case([lines[name] for name in _ORDER if name in lines], self._gain(lines)))
        self.cases = {subset: cases[subset] for subset in SUBSETS if subset in cases}
        self.is_packed = not any(line.question for line in run.lines)

    def _gain(self, lines: dict[str, AnswerLine]) -> float:
        rosa, greedy = (lines[name].score(self.metric) if name in lines else None for name in ("rosa", "greedy"))
        return 0 if rosa is None or greedy is None else rosa - greedy


def filtered(cases: Sequence[Case], shown: str) -> Sequence[Case]:
    """Of those that ROSA fixed or broke, the ones that show its point come first: turned text, and a clear change."""
    if shown == ALL:
        return cases
    changed = (case for case in cases if (case.gain > 0 if shown == FIXED else case.gain < 0))
    return sorted(changed, key=lambda case: (not case.is_sideways, -abs(case.gain)))


def opening(cases: dict[str, list[Case]]) -> tuple[str, str]:
    """The subset and filter to start with: a photo that was taken sideways and that ROSA fixed, if there is one."""
    for subset, some in cases.items():
        if any(case.gain > 0 and case.is_sideways for case in some):
            return subset, FIXED
    return next(iter(cases), ""), ALL
