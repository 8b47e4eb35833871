"""Accuracy, ablations and certainty of a run, apart for the even and the odd rows of its data.

The ablations choose again among the run's stored candidates, so no model is needed.
"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from benchmarks.tables import table
from rosa_core import Settings
from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.selection import most_likely, pool
from rosa_core.evaluation.data import open_dataset
from rosa_core.evaluation.intervals import Observation, estimate
from rosa_core.evaluation.metrics import vqa_accuracy
from rosa_core.evaluation.risk import by_certainty, mean_percent
from rosa_core.evaluation.scoring import rescored_run
from rosa_core.evaluation.store import AnswerLine
from rosa_core.photo.views import View, nearest_step

Lines = dict[str, AnswerLine]  # one question's, by strategy


def candidates(line: AnswerLine) -> list[Candidate]:
    stored: list[Any] = line.candidates
    return [
        Candidate(
            each["text"], View(each["angle"], each["crop"] and tuple(each["crop"])), (each["score"],), each["finished"]
        )
        for each in stored
    ]


def pooled(line: AnswerLine, keep: Callable[[View], bool] = lambda view: True) -> str:
    """The pooled answer of the views that are kept, or of all where the line has no such view."""
    if not line.candidates:  # the print answered, and the model was not asked
        return line.answer or ""
    answers = pool([each for each in candidates(line) if keep(each.view)] or candidates(line))
    return answers[0].answer if answers else ""


def likeliest(line: AnswerLine) -> str:
    return most_likely(candidates(line), Random(0)).text if line.candidates else line.answer or ""


def upright_view_of_rosa(lines: Lines) -> str:
    direction = lines["rosa"].direction
    return pooled(lines["rosa"], lambda view: direction is not None and view == View(nearest_step(direction)))


METHODS: dict[str, Callable[[Lines], str]] = {
    "`greedy`": lambda lines: lines["greedy"].answer or "",
    "`rosa`": lambda lines: lines["rosa"].answer or "",
    "Four turns, pooled": lambda lines: pooled(lines["rosa"]),
    "Upright view, the paper's prompt": upright_view_of_rosa,
    "Upright view, our prompt": lambda lines: pooled(lines["guided"], lambda view: view.crop is None),
    "Close-up, our prompt": lambda lines: pooled(lines["guided"], lambda view: view.crop is not None),
    "Both, the likeliest sample": lambda lines: likeliest(lines["guided"]),
    "Both, pooled": lambda lines: pooled(lines["guided"]),
    "`guided`: both, pooled, checked against the print": lambda lines: lines["guided"].answer or "",
}


def accuracy(method: Callable[[Lines], str], lines: Lines) -> float:
    return vqa_accuracy(method(lines), lines["guided"].references or ())


def gain(method: Callable[[Lines], str], over: str, questions: Iterable[Lines]) -> str:
    gains = [Observation(each[over].image, 0, accuracy(method, each) - each[over].score("acc")) for each in questions]
    return "{mean:+.1f} ({low:+.1f} to {high:+.1f})".format_map(estimate(gains) or {})


def accuracy_table(halves: dict[str, list[Lines]]) -> str:
    rows = [
        [name, *(f"{100 * fmean(accuracy(method, each) for each in half):.1f}" for half in halves.values())]
        for name, method in METHODS.items()
    ]
    guided = list(METHODS.values())[-1]
    rows += [
        [f"`guided` over `{over}`", *(gain(guided, over, half) for half in halves.values())]
        for over in ("rosa", "greedy")
    ]
    measures: dict[str, Callable[[list[AnswerLine]], float | None]] = {
        "Views": lambda lines: fmean(len(line.by_view()) for line in lines),
        "Heard": lambda lines: mean_percent(lines, "heard"),
        "Words": lambda lines: fmean(len((line.spoken or "").split()) for line in lines),
    }
    rows += [
        [f"{name} of `guided`", *(f"{measure([each['guided'] for each in half]) or 0:.1f}" for half in halves.values())]
        for name, measure in measures.items()
    ]
    return table(["Acc", *(f"{name} ({len(half)})" for name, half in halves.items())], rows)


def certainty_table(halves: dict[str, list[Lines]], strategies: Sequence[str]) -> str:
    figures = ("share", "supported", "acc")
    rows = [
        [
            strategy,
            name,
            kind,
            certainty,
            group["n"],
            *(group[figure] and round(group[figure], 1) for figure in figures),
        ]
        for strategy in strategies
        for name, half in list(halves.items())[:2]
        for kind, groups in by_certainty([each[strategy] for each in half]).items()
        for certainty, group in (groups or {}).items()
    ]
    return table(["Strategy", "Rows", "Questions", "Certainty", "n", "Share", "Supported", "Acc"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a run of greedy, rosa and guided")
    parser.add_argument("--subset", nargs="+", default=["as-taken"], choices=["as-taken", "turned", "oriented"])
    parser.add_argument("--certainty", nargs="*", default=["guided"], metavar="STRATEGY")
    parser.add_argument("--calibration", default="", help="judge certainty again by this file")
    arguments = parser.parse_args()
    run = rescored_run(arguments.run, arguments.calibration)
    order = [question.image for question in open_dataset(run.header.data.source, Settings.load()).questions]
    for subset in arguments.subset:
        questions: dict[str, Lines] = {}
        for line in run.lines:
            if line.subset == subset:
                questions.setdefault(line.image, {})[line.strategy] = line
        parts = {"Even rows": order[::2], "Odd rows": order[1::2], "All": order}
        halves = {name: [questions[image] for image in part if image in questions] for name, part in parts.items()}
        print(subset, accuracy_table(halves), certainty_table(halves, arguments.certainty), sep="\n\n", end="\n\n")


if __name__ == "__main__":
    main()
