"""A run question by question, with the strategies side by side."""

from collections import defaultdict
from dataclasses import dataclass

from rosa_core.evaluation.choices import SUBSETS
from rosa_core.evaluation.lines import Line
from rosa_core.evaluation.store import Run
from rosa_core.evaluation.summary import headline_metric

_ORDER = ("greedy", "rosa", "guided", "repeat-rot", "random-rot")


@dataclass(frozen=True)
class Case:
    """One question about one turn of its photo."""

    lines: list[Line]  # one a strategy
    gain: float  # ROSA's score less Greedy's; 0 unless both answered


class Replay:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.metric = headline_metric(run.lines)
        groups: dict[tuple[str, str, int | None, int], dict[str, Line]] = defaultdict(dict)
        for line in run.lines:
            groups[line.subset, line.id, line.turn, line.seed][line.strategy] = line
        cases = defaultdict(list)
        for (subset, *_), lines in groups.items():
            cases[subset].append(Case([lines[name] for name in _ORDER if name in lines], self._gain(lines)))
        self.cases = {subset: cases[subset] for subset in SUBSETS if subset in cases}

    def _gain(self, lines: dict[str, Line]) -> float:
        rosa, greedy = (lines[name].score(self.metric) if name in lines else None for name in ("rosa", "greedy"))
        return 0 if rosa is None or greedy is None else rosa - greedy
