"""A summary's plots, as SVG. Strategies differ by position, dashes or marks as well as by colour."""

import io
import threading
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rosa_core.evaluation.choices import METRIC_TITLES, STRATEGY_TITLES
from rosa_core.evaluation.report.sections import plotted_risk
from rosa_core.evaluation.summary import DIRECTION_BIN, Summary

_INK = "#1a1a1a"
_BLUE = "#0061a8"
_LOOKS = {  # colour and dashes
    "greedy": ("#767676", (0, (4, 2))),
    "repeat-rot": ("#b8578f", (0, (1, 1.5))),
    "random-rot": ("#b87800", (0, (5, 1.5, 1, 1.5))),
    "rosa": (_BLUE, (0, (9, 1.5))),
    "guided": ("#00875f", "solid"),
}
_STYLE: dict[Any, Any] = {
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#dddddd",
    "legend.frameon": False,
    "svg.hashsalt": "rosa",  # The same run gives the same file.
}
_drawing = threading.Lock()  # matplotlib's style and fonts belong to the whole process


def draw(name: str, summary: Summary) -> str:
    with _drawing, matplotlib.rc_context(_STYLE):
        svg = io.StringIO()
        _PLOTS[name](summary).savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        return svg.getvalue()


def _results(summary: Summary) -> Figure:
    metric = summary["metric"]
    rows = [row for row in summary["results"] if row["estimates"][metric]]
    subsets = list(dict.fromkeys(row["subset"] for row in rows))
    groups = [[row for row in rows if row["subset"] == subset] for subset in subsets]
    figure = Figure((5.6, 0.7 + 0.22 * len(rows) + 0.34 * len(groups)), layout="constrained")
    panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=list(map(len, groups)))[:, 0]
    right = max(row["estimates"][metric]["high"] or row[metric] for row in rows)
    for axes, subset, group in zip(panels, subsets, groups, strict=True):
        for place, row in enumerate(group):
            found = row["estimates"][metric]
            axes.barh(place, found["mean"], 0.76, color=_LOOKS[row["strategy"]][0], alpha=0.8)
            if found["low"] is not None:
                axes.plot((found["low"], found["high"]), (place, place), "|-", color=_INK, linewidth=1.1, clip_on=False)
            axes.text(1.1, place, f"{found['mean']:.1f}", transform=axes.get_yaxis_transform(), ha="right", va="center")
        axes.set_yticks(range(len(group)), [STRATEGY_TITLES[row["strategy"]] for row in group])
        axes.set(xlim=(0, min(100, max(10, 1.04 * right))), ylim=(len(group) - 0.5, -0.5))
        axes.set_title(subset, loc="left", fontsize=11, fontweight="bold", pad=3)
        axes.spines["bottom"].set_visible(False)
        axes.tick_params(length=0)
        axes.grid(axis="x")
    panels[-1].set_xlabel(f"{METRIC_TITLES[metric]} (%), with 95% intervals")
    return figure


def _risk(summary: Summary) -> Figure:
    figure = Figure((5.6, 4.2), layout="constrained")
    axes = figure.subplots()
    for row in plotted_risk(summary):
        colour, dashes = _LOOKS[row["strategy"]]
        coverage, risk = np.transpose(row["curve"])
        axes.plot(coverage, risk, color=colour, linestyle=dashes, label=STRATEGY_TITLES[row["strategy"]], clip_on=False)
        shares = row["answerable"]
        for mark, share in (("o", shares["sure"]["share"]), ("s", 100 - shares["cannot_tell"]["share"])):
            if share:
                axes.plot(share, np.interp(share, coverage, risk), mark, color=colour, clip_on=False)
    axes.plot([], [], "o", color=_INK, label="sure")
    axes.plot([], [], "s", color=_INK, label="sure or unsure")
    axes.set(xlabel="Coverage: questions answered (%)", ylabel="Risk: unsupported answers (%)", xlim=(0, 100))
    axes.set_ylim(0, min(100, max(10, axes.get_ylim()[1])))
    axes.grid()
    figure.legend(loc="outside upper center", ncols=4, fontsize=10, columnspacing=1.2)
    return figure


def _turns(summary: Summary) -> Figure:
    sets, turns = summary["turns"]["sets"], (0, 90, 180, 270)
    counts = np.array([entry["count"] for entry in sets])
    figure = Figure((5.6, 4.2), layout="constrained")
    bars, dots = figure.subplots(2, sharex=True, height_ratios=(5, 2))
    bars.bar_label(bars.bar(range(len(sets)), 100 * counts / counts.sum(), 0.7, color=_BLUE), fmt="%.0f", fontsize=10)
    bars.set(ylabel="ROSA's exact matches (%)", xticks=[], xlim=(-0.7, max(len(sets), 4) - 0.3))
    bars.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    for place, entry in enumerate(sets):
        dots.plot([place] * len(turns), turns, "o", color="#dddddd", markersize=9)
        dots.plot([place] * len(entry["turns"]), entry["turns"], "o-", color=_INK, markersize=9)
    dots.set_yticks(turns, [f"{turn}°" for turn in turns])
    dots.set(ylim=(315, -45), xlabel="Turns that gave the answer (0° is upright text)")
    dots.spines[:].set_visible(False)
    dots.tick_params(length=0)
    return figure


def _directions(summary: Summary) -> Figure:
    figure = Figure((5.6, 4.2), layout="constrained")
    axes = figure.add_subplot(projection="polar")
    angles, counts = np.transpose([(entry["angle"], entry["count"]) for entry in summary["directions"]])
    axes.bar(np.radians(angles), counts, np.radians(DIRECTION_BIN), color=_BLUE, edgecolor="white")
    # A wedge's area, not its length, is what the eye compares.
    axes.set_yscale("function", functions=(lambda count: np.sqrt(np.abs(count)), np.square))
    axes.set_ylim(0, 1.1 * counts.max())
    axes.yaxis.set_major_locator(MaxNLocator(3, integer=True, prune="lower"))
    axes.set_xticks(np.radians(angles), [f"{angle}°" for angle in angles])
    axes.tick_params(axis="x", pad=8)
    axes.tick_params(axis="y", labelsize=9)
    axes.spines["polar"].set_color("#999999")
    axes.set_title("Questions by the direction of their text (0° is upright)", fontsize=11, pad=14)
    return figure


_PLOTS: dict[str, Callable[[Summary], Figure]] = {
    "results": _results,
    "risk": _risk,
    "turns": _turns,
    "directions": _directions,
}
