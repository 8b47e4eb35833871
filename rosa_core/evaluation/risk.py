"""Coverage against risk: how many questions get an answer at each certainty, and how many of those are wrong."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

from rosa_core.answers.answer import Certainty
from rosa_core.evaluation.intervals import DECIMALS
from rosa_core.evaluation.store import AnswerLine

CERTAINTIES = tuple(map(str, Certainty))  # the most trusted first
_CURVE_STEP = 1  # in points of coverage


def mean_percent(lines: Sequence[AnswerLine], metric: str) -> float | None:
    values = [value for line in lines if (value := line.score(metric)) is not None]
    return round(100 * fmean(values), DECIMALS) if values else None


def by_certainty(lines: Sequence[AnswerLine]) -> dict[str, Any]:
    """Unanswerable questions are counted apart, since there the right thing is not to answer."""
    return {
        "answerable": _shares([line for line in lines if not line.score("unanswerable")]),
        "unanswerable": _shares([line for line in lines if line.score("unanswerable")]),
    }


def risk_curve(lines: Sequence[AnswerLine]) -> list[tuple[float, float]]:
    """(coverage, risk) in percent, taking in answerable questions from the most trusted down.

    Risk is the share of the answers taken that no reference supports. Every change of certainty is a point.
    """

    def distrust(line: AnswerLine) -> tuple[int, float]:
        return CERTAINTIES.index(line.certainty), -(line.evidence.get("probability") or 0)

    ranked = sorted((line for line in lines if not line.score("unanswerable")), key=distrust)
    points: dict[tuple[int, int], tuple[float, float]] = {}
    taken = wrong = 0
    for (level, _), tied in groupby(ranked, distrust):
        for line in tied:
            taken, wrong = taken + 1, wrong + (not line.score("supported"))
        coverage = 100 * taken / len(ranked)
        points[level, int(coverage // _CURVE_STEP)] = round(coverage, 2), round(100 * wrong / taken, 2)
    return list(points.values())


def _shares(lines: Sequence[AnswerLine]) -> dict[str, Any] | None:
    if not lines:
        return None
    groups = {certainty: [line for line in lines if line.certainty == certainty] for certainty in CERTAINTIES}
    return {
        name: {
            "n": len(group),
            "share": round(100 * len(group) / len(lines), DECIMALS),
            **{metric: mean_percent(group, metric) for metric in ("em", "acc", "supported")},
        }
        for name, group in {**groups, "all": lines}.items()
    }
