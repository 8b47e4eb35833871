"""A run's summary as sentences, tables and plots: the one content of report.md and of the tab."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rosa_core.evaluation.choices import METRIC_TITLES, STRATEGY_TITLES
from rosa_core.evaluation.report import paper
from rosa_core.evaluation.report.parts import Command, Glossary, Part, Plot, Section, Table
from rosa_core.evaluation.risk import CERTAINTIES
from rosa_core.evaluation.subsets import NEEDING_TEXT
from rosa_core.evaluation.summary import DIRECTION_BIN, Summary

_NOTHING = "n/a"
_SUBSET_MEANINGS = {
    "as-taken": "photos as they were taken",
    "turned": "photos turned by 90, 180 or 270 degrees",
    "conventional": "photos turned in ways that touch cannot rule out",
    "random": "upright photos turned by 90, 180 or 270 degrees",
    "oriented": "photos whose text is upright",
}
STRATEGY_MEANINGS = {
    "greedy": "answers once, from the photo as it is",
    "repeat-rot": "samples as often as ROSA, without turning the photo",
    "random-rot": "samples from the photo and three random angles",
    "rosa": "tries four quarter turns and keeps the likeliest answer",
    "guided": "finds the print, and looks at it upright and close up",
}
_METRIC_MEANINGS = {
    "Acc": "VQA accuracy. The answer earns about a third of the credit for each person who gave the same one.",
    "EM": "Exact match. The answer is the one that most people gave.",
    "SAS": "Semantic answer similarity. How close the answer is in meaning to the one that most people gave.",
    "Heard": "The sentence that is spoken holds every word of an answer that people agree on.",
}
_DUEL = ("rosa", "greedy")
_CERTAINTY_TITLES = {"sure": "Sure", "unsure": "Unsure", "cannot_tell": "Cannot tell"}


def sections(summary: Summary) -> list[Section]:
    """The first is the point of the run. The tab folds the rest."""
    parts = {
        "Results": _results(summary),
        "The strategies and subsets": _names(summary),
        "Every metric, with times": _all_metrics(summary),
        "The paper's figures": _papers_figures(summary),
        "Differences between strategies": _differences(summary),
        "Coverage against risk": _risk(summary),
        "What each turn contributes": _turns(summary),
        "Which way the text runs": _directions(summary),
        "How this run was made": _making(summary),
    }
    return [Section(title, found) for title, content in parts.items() if (found := list(content))]


def headline(summary: Summary) -> str:
    """What ROSA changes, with what it changed in the paper; or nothing if the run does not compare it with Greedy."""
    gains, metric = _gains(summary), summary["metric"]
    subsets = [name for name in ("turned", "random", "conventional", "as-taken", "oriented") if name in gains]
    if not subsets:
        return ""
    papers = {name: paper.gain(summary["data"]["paper"], name, metric) for name in subsets}
    subset = min(subsets, key=lambda name: papers[name] is None or name == "oriented")
    gain = gains[subset]["estimates"][metric]
    interval = "" if gain["low"] is None else f"95% interval {gain['low']:+z.1f} to {gain['high']:+z.1f}, "
    ours = (
        f"On {_SUBSET_MEANINGS[subset]}, ROSA scores {_compared(gain['mean'], metric)} Greedy "
        f"({interval}n = {gains[subset]['n']:,})."
    )
    if (theirs := papers[subset]) is None:
        return ours
    return f"{ours} The paper's figure on its {subset} subset is {theirs:+.1f}, with {paper.BEST_MODEL}."


def _compared(gain: float, metric: str) -> str:
    if not round(gain, 1):
        return f"the same {METRIC_TITLES[metric]} as"
    return f"{abs(gain):.1f} points of {METRIC_TITLES[metric]} {'below' if gain < 0 else 'above'}"


def _gains(summary: Summary) -> dict[str, Any]:
    """Of ROSA over Greedy, by subset."""
    return {row["subset"]: row for row in summary["differences"] if (row["strategy"], row["baseline"]) == _DUEL}


def about(summary: Summary) -> str:
    data, failed = summary["data"], sum(summary["failures"].values())
    sentences = [f"{summary['settings']['model']} on {_count(summary['questions'], 'question')} of {data['title']}."]
    sentences += [data["note"]] if data["note"] else []
    sentences += [f"{_count(failed, 'answer')} failed, and failures are in no score."] if failed else []
    return " ".join(sentences)


def headline_table(summary: Summary) -> Table:
    metric = summary["metric"]
    cells = {(row["subset"], row["strategy"]): row["estimates"][metric] for row in summary["results"]}
    subsets = list(dict.fromkeys(subset for subset, _ in cells))
    rows = [
        [title, *(_estimate(cells.get((subset, strategy))) for subset in subsets)]
        for strategy, title in STRATEGY_TITLES.items()
        if any((subset, strategy) in cells for subset in subsets)
    ]
    if gains := {subset: row["estimates"][metric] for subset, row in _gains(summary).items()}:
        rows.append(["ROSA's gain over Greedy", *(_estimate(gains.get(subset), "+") for subset in subsets)])
        papers = [paper.gain(summary["data"]["paper"], subset, metric) for subset in subsets]
        if any(gain is not None for gain in papers):
            rows.append(["The paper's gain", *(_NOTHING if gain is None else f"{gain:+.1f}" for gain in papers)])
    return Table(f"This run: {METRIC_TITLES[metric]} in percent, with 95% intervals", ["Strategy", *subsets], rows)


def _results(summary: Summary) -> Iterator[Part]:
    metric = summary["metric"]
    if answered := [row for row in summary["results"] if row["n"]]:
        highest = (f"{name}, {_highest(rows, metric)}" for name, rows in _by_subset(answered).items())
        yield Plot(
            "results",
            f"Bar chart of {METRIC_TITLES[metric]} by strategy and subset, with 95% intervals",
            f"The highest on each subset: {'; '.join(highest)}.",
        )
    yield headline_table(summary)
    sizes = _sizes(summary)
    if fewer := [row for row in summary["results"] if row["n"] < sizes[row["subset"]]]:
        yield f"{_titles(fewer)} answered fewer questions, so compare them under Differences between strategies."
    yield Glossary(_METRIC_MEANINGS)


def _highest(rows: Sequence[Mapping[str, Any]], metric: str) -> str:
    best = max(round(row[metric], 1) for row in rows)
    tied = [row for row in rows if round(row[metric], 1) == best]
    return f"{_titles(tied)} {'tie ' if len(tied) > 1 else ''}at {best:.1f}" if best else "no strategy scores"


def _titles(rows: Iterable[Mapping[str, Any]]) -> str:
    *others, last = dict.fromkeys(STRATEGY_TITLES[row["strategy"]] for row in rows)
    return f"{', '.join(others)} and {last}" if others else last


def _sizes(summary: Summary) -> dict[str, int]:
    """By subset, the most answers that a strategy gave."""
    return {subset: max(row["n"] for row in rows) for subset, rows in _by_subset(summary["results"]).items()}


def _by_subset(results: Iterable[Mapping[str, Any]]) -> dict[str, list[Mapping[str, Any]]]:
    groups: dict[str, list[Mapping[str, Any]]] = {}
    for row in results:
        groups.setdefault(row["subset"], []).append(row)
    return groups


def _papers_figures(summary: Summary) -> Iterator[Part]:
    if data := summary["data"]["paper"]:
        yield from (paper.best_model_table(data), paper.whole_table(data))


def _all_metrics(summary: Summary) -> Iterator[Part]:
    rows = [
        [
            *_cell(row),
            f"{row['n']:,}",
            f"{row['failed']:,}",
            *(_estimate(row["estimates"][name]) for name in METRIC_TITLES),
            _number(row.get("heard")),
            _number(row.get("words")),
            _number(row["views"]),
            _number(row["seconds"], 2),
        ]
        for row in summary["results"]
    ]
    header = [
        "Subset",
        "Strategy",
        "n",
        "Failed",
        *METRIC_TITLES.values(),
        "Heard",
        "Words",
        "Views",
        "Seconds a question",
    ]
    yield Table("All metrics, views and times", header, rows, row_headers=2)
    yield "Words is the length of the spoken reply, and Views how many turns and close-ups the model looked at."


def _names(summary: Summary) -> Iterator[Part]:
    results, subsets = summary["results"], _sizes(summary)
    yield Glossary({STRATEGY_TITLES[row["strategy"]]: f"It {STRATEGY_MEANINGS[row['strategy']]}." for row in results})
    yield Glossary({name: f"{_SUBSET_MEANINGS[name].capitalize()} (n = {size:,})." for name, size in subsets.items()})
    if any(subset in NEEDING_TEXT for subset in subsets) and not summary["data"]["upright"]:
        yield (
            "The paper's lists are not public. Our conventional, random and oriented subsets are reconstructions, "
            "with model-labelled text direction and shape. They leave out "
            f"{_count(summary['without_text'], 'question')} with no text found in the photo."
        )
    if (seeds := max((row["seeds"] for row in results), default=0)) > 1:
        yield f"Figures are means over {seeds} seeds, and SD is the deviation between seeds."


def _differences(summary: Summary) -> Iterator[Part]:
    metric = summary["metric"]
    if oracle := summary["oracle"]:
        yield (
            "The paper's oracle is Greedy on upright photos. Against it, ROSA on the same photos turned scores "
            f"{_estimate(oracle['estimates'][metric], '+')} points of {METRIC_TITLES[metric]}, n = {oracle['n']:,}."
        )
    rows = [
        [
            row["subset"],
            f"{STRATEGY_TITLES[row['strategy']]} minus {STRATEGY_TITLES[row['baseline']]}",
            f"{row['n']:,}",
            *(_estimate(row["estimates"][name], "+") for name in METRIC_TITLES),
        ]
        for row in summary["differences"]
    ]
    if rows:
        header = ["Subset", "Strategies", "n", *METRIC_TITLES.values()]
        caption = "Paired differences in points, with 95% intervals from resampling photos"
        yield Table(caption, header, rows, row_headers=2)


def plotted_risk(summary: Summary) -> list[dict[str, Any]]:
    """The strategies of the run's first subset."""
    rows = [row for row in summary["certainty"] if row["curve"]]
    return [row for row in rows if row["subset"] == rows[0]["subset"]]


def _risk(summary: Summary) -> Iterator[Part]:
    if plotted := plotted_risk(summary):
        yield (
            "Coverage is the share of answerable questions that get an answer, taking the most trusted first. "
            "Risk is the share of those answers that no reference supports. An answer is supported if its words "
            "contain a reference's or are contained in one."
        )
        subset = plotted[0]["subset"]
        yield Plot("risk", f"Curves of risk against coverage on {subset}", _risk_finding(plotted))
        header = ["Strategy", "Coverage when sure", "Risk when sure", "Risk when answering all"]
        yield Table(f"Points of the curves on {subset}, in percent", header, list(map(_risk_points, plotted)))
    metric = summary["metric"]
    figures = {"share": "share", metric: METRIC_TITLES[metric], "supported": "supported"}
    for kind, columns in (("answerable", figures), ("unanswerable", {"share": "share"})):
        pairs = [(certainty, figure) for certainty in CERTAINTIES for figure in columns]
        rows = [
            [*_cell(row), f"{row[kind]['all']['n']:,}", *(_number(row[kind][level][name]) for level, name in pairs)]
            for row in summary["certainty"]
            if row[kind]
        ]
        header = ["Subset", "Strategy", "n", *(f"{_CERTAINTY_TITLES[level]}: {columns[name]}" for level, name in pairs)]
        if rows:
            yield Table(f"Certainty on {kind} questions, in percent", header, rows, row_headers=2)


def _risk_points(row: Mapping[str, Any]) -> list[str]:
    sure, everything = row["answerable"]["sure"], row["answerable"]["all"]
    risks = (_number(100 - group["supported"] if group["n"] else None) for group in (sure, everything))
    return [STRATEGY_TITLES[row["strategy"]], _number(sure["share"]), *risks]


def _risk_finding(rows: Sequence[Mapping[str, Any]]) -> str:
    most = max(row["answerable"]["sure"]["share"] for row in rows)
    tied = [row for row in rows if row["answerable"]["sure"]["share"] == most]
    title, coverage, risk, overall = _risk_points(tied[0])
    if not most:
        return "No strategy is ever sure here."
    if len(tied) > 1:
        return f"{_titles(tied)} tie for being sure most often: of {coverage}% of questions."
    return f"{title} is sure most often: of {coverage}% of questions, at a risk of {risk}% against {overall}% overall."


def _turns(summary: Summary) -> Iterator[Part]:
    if not summary["turns"] or not (sets := summary["turns"]["sets"]):
        return
    total = sum(entry["count"] for entry in sets)
    yield Plot(
        "turns",
        "UpSet plot of the turns that gave ROSA's exact matches",
        f"After the paper's Figure 3: which views had ROSA's answer among their candidates, for its exact matches on "
        f"{summary['turns']['subset']} (n = {total:,}). Angles count from upright text.",
    )
    rows = []
    for turn in (0, 90, 180, 270):
        giving = [entry for entry in sets if turn in entry["turns"]]
        alone = [entry for entry in giving if len(entry["turns"]) == 1]
        shares = (100 * sum(entry["count"] for entry in group) / total for group in (alone, giving))
        rows.append([f"{turn}°", *map(_number, shares)])
    yield Table("Exact matches that each turn gave, in percent", ["Turn", "Alone", "Alone or with others"], rows)
    rows = [
        [", ".join(f"{turn}°" for turn in entry["turns"]), f"{entry['count']:,}", f"{100 * entry['count'] / total:.1f}"]
        for entry in sets
    ]
    yield Table("Exact matches by the turns that gave them", ["Turns", "Answers", "Percent"], rows)


def _directions(summary: Summary) -> Iterator[Part]:
    bins = summary["directions"]
    if not (total := sum(entry["count"] for entry in bins)) or summary["data"]["upright"]:
        return
    commonest = [entry for entry in sorted(bins, key=lambda entry: -entry["count"])[:4] if entry["count"]]
    yield Plot(
        "directions",
        "Polar histogram of text directions",
        "After the paper's Figure 2: the model-labelled direction of text in the photos as taken "
        f"(n = {total:,}), counter-clockwise from upright.",
    )
    rows = [[f"{entry['angle']}°", _number(100 * entry["count"] / total)] for entry in commonest]
    yield Table("The commonest directions", ["Direction", "Percent"], rows)
    rows = [[f"{entry['angle']}°", f"{entry['count']:,}"] for entry in bins]
    yield Table(f"Text directions, to the nearest {DIRECTION_BIN}°", ["Direction", "Questions"], rows)


def _making(summary: Summary) -> Iterator[Part]:
    yield from map(Command, summary["commands"])
    yield (
        f"Hardware: {'; '.join(summary['hardware'])}. Times are for a new photo, with the text finder: "
        "work that was shared is charged in full to every answer that used it."
    )
    settings = [[name, str(value)] for name, value in summary["settings"].items() if value != ""]
    yield Table("Settings", ["Setting", "Value"], settings)
    if failures := summary["failures"]:
        yield Table("Failures", ["Reason", "Answers"], [[reason, f"{count:,}"] for reason, count in failures.items()])


def _cell(row: Mapping[str, Any]) -> list[str]:
    return [row["subset"], STRATEGY_TITLES[row["strategy"]]]


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _number(value: float | None, places: int = 1) -> str:
    return _NOTHING if value is None else f"{value:.{places}f}"


def _estimate(found: Mapping[str, Any] | None, sign: str = "") -> str:
    if not found:
        return _NOTHING
    details = [f"{found['low']:{sign}z.1f} to {found['high']:{sign}z.1f}"] if found["low"] is not None else []
    details += [f"SD {found['deviation']:.1f}"] if found["deviation"] is not None else []
    return f"{found['mean']:{sign}z.1f}" + (f" ({', '.join(details)})" if details else "")
