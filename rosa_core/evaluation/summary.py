"""Every figure of a run, as summary.json holds it. Tables and plots are drawn from this alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from rosa_core.evaluation.choices import METRIC_TITLES, STRATEGY_TITLES, SUBSETS
from rosa_core.evaluation.intervals import Observation, estimate
from rosa_core.evaluation.metrics import normalise
from rosa_core.evaluation.risk import by_certainty, mean_percent, risk_curve
from rosa_core.evaluation.store import AnswerLine, Run
from rosa_core.photo.views import nearest_step

DIRECTION_BIN = 30

Summary = dict[str, Any]
Cells = Mapping[tuple[str, str], Sequence[AnswerLine]]  # by subset and strategy


def summarise(run: Run) -> Summary:
    cells = _cells(run.lines)
    answered = {cell: [line for line in lines if line.scores] for cell, lines in cells.items()}
    directions = [labels.direction for labels in run.labels.values()]
    return {
        **run.header.as_json(),
        "metric": headline_metric(run.lines),
        "questions": len({line.id for line in run.lines}),
        "without_text": directions.count(None),
        "shapes": dict(sorted(Counter(labels.shape for labels in run.labels.values()).items())),
        "failures": dict(Counter(line.error for line in run.lines if line.error).most_common()),
        "results": [_result(*cell, lines) for cell, lines in cells.items()],
        "differences": list(_differences(answered)),
        "oracle": _oracle(answered),
        "certainty": [
            {"subset": subset, "strategy": strategy, **by_certainty(lines), "curve": risk_curve(lines)}
            for (subset, strategy), lines in answered.items()
            if lines
        ],
        "turns": _turn_contributions(answered),
        "directions": _direction_counts([direction for direction in directions if direction is not None]),
    }


def headline_metric(lines: Sequence[AnswerLine]) -> str:
    accuracies = [line.score("acc") for line in lines if line.scores]
    return "acc" if accuracies and None not in accuracies else "em"


def _cells(lines: Sequence[AnswerLine]) -> Cells:
    cells = defaultdict(list)
    for line in lines:
        cells[line.subset, line.strategy].append(line)
    order = [(subset, strategy) for subset in SUBSETS for strategy in STRATEGY_TITLES]
    return {cell: cells[cell] for cell in order if cell in cells}


def _result(subset: str, strategy: str, lines: Sequence[AnswerLine]) -> dict[str, Any]:
    answered = [line for line in lines if line.scores]
    lengths = [len(line.spoken.split()) for line in answered if line.spoken is not None]
    per_seed = Counter(line.seed for line in answered)
    estimates = {
        metric: estimate(
            Observation(line.image, line.seed, value) for line in answered if (value := line.score(metric)) is not None
        )
        for metric in METRIC_TITLES
    }
    return {
        "subset": subset,
        "strategy": strategy,
        "n": max(per_seed.values(), default=0),
        "failed": len(lines) - len(answered),
        "seeds": len(per_seed),
        **{metric: found["mean"] if found else None for metric, found in estimates.items()},
        "supported": mean_percent(answered, "supported"),
        **({"heard": mean_percent(answered, "heard"), "words": round(fmean(lengths), 1)} if lengths else {}),
        "seconds": round(fmean(line.seconds for line in answered), 3) if answered else None,
        "views": round(fmean(len(line.by_view()) for line in answered), 2) if answered else None,
        "estimates": estimates,
    }


def _differences(cells: Cells) -> Iterator[dict[str, Any]]:
    for (subset, baseline), (other_subset, strategy) in combinations(cells, 2):
        if subset == other_subset and (paired := _paired(cells[subset, strategy], cells[subset, baseline])):
            yield {"subset": subset, "strategy": strategy, "baseline": baseline, **paired}


def _oracle(cells: Cells) -> dict[str, Any] | None:
    """ROSA on turned photos against the paper's oracle: Greedy on the same photos, upright."""
    return _paired(cells.get(("random", "rosa"), ()), cells.get(("oriented", "greedy"), ()), same_turn=False)


def _paired(
    lines: Sequence[AnswerLine], baseline: Sequence[AnswerLine], *, same_turn: bool = True
) -> dict[str, Any] | None:
    """`lines` minus `baseline`, over the questions that both answered."""

    def key(line: AnswerLine) -> tuple[str, int, int | None]:
        return line.id, line.seed, line.turn if same_turn else None

    others = {key(line): line for line in baseline}
    pairs = [(line, others[key(line)]) for line in lines if key(line) in others]
    if not pairs:
        return None
    estimates = {
        metric: estimate(
            Observation(line.image, line.seed, line.score(metric) - other.score(metric))
            for line, other in pairs
            if line.score(metric) is not None and other.score(metric) is not None
        )
        for metric in METRIC_TITLES
    }
    return {"n": max(Counter(line.seed for line, _ in pairs).values()), "estimates": estimates}


def _turn_contributions(cells: Cells) -> dict[str, Any] | None:
    """The paper's Figure 3: of ROSA's exact matches, how many came from each set of turns."""
    subset = next((name for name in ("conventional", *SUBSETS) if cells.get((name, "rosa"))), None)
    if subset is None:
        return None
    sets = Counter(
        _giving_turns(line, line.direction)
        for line in cells[subset, "rosa"]
        if line.score("em") and line.direction is not None
    )
    ranked = sorted(sets.items(), key=lambda entry: (-entry[1], len(entry[0]), entry[0]))
    return {"subset": subset, "sets": [{"turns": list(turns), "count": count} for turns, count in ranked]}


def _giving_turns(line: AnswerLine, upright: int) -> tuple[int, ...]:
    """The views with the final answer among their candidates, as quarter turns from upright text."""
    answer = normalise(line.answer or "")
    angles = {candidate["angle"] for candidate in line.candidates if normalise(candidate["text"]) == answer}
    return tuple(sorted((angle - nearest_step(upright)) % 360 for angle in angles))


def _direction_counts(directions: Sequence[int]) -> list[dict[str, int]]:
    """The paper's Figure 2. Text that a turn of 90 degrees puts upright runs at 270."""
    counts = Counter(nearest_step(-direction, DIRECTION_BIN) for direction in directions)
    return [{"angle": angle, "count": counts[angle]} for angle in range(0, 360, DIRECTION_BIN)]
