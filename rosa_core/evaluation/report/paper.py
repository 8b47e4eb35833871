"""The paper's Table 1, always marked as the paper's."""

import tomllib
from functools import cache
from typing import Any

from rosa_core.evaluation.choices import METRIC_TITLES, PAPER_STRATEGIES, PAPER_SUBSETS, STRATEGY_TITLES
from rosa_core.evaluation.report.parts import Table
from rosa_core.paths import ASSETS

BEST_MODEL = "Qwen2.5-VL-3B-Instruct"
_DATA_TITLES = {"vizwiz": "VizWiz-Text", "ocr-vqa": "OCR-VQA"}


def gain(data: str, subset: str, metric: str) -> float | None:
    """ROSA's score minus Greedy's for the paper's best model, if the paper has that subset and metric."""
    figures = _figures().get(data, {}).get(BEST_MODEL)
    if not figures or metric not in figures["rosa"].get(subset, ()):
        return None
    return figures["rosa"][subset][metric] - figures["greedy"][subset][metric]


def best_model_table(data: str) -> Table:
    metric = "acc" if data == "vizwiz" else "em"
    figures, subsets = _figures()[data][BEST_MODEL], PAPER_SUBSETS[data]
    rows = [
        [STRATEGY_TITLES[strategy], *(str(figures[strategy][subset][metric]) for subset in subsets)]
        for strategy in PAPER_STRATEGIES
    ]
    caption = (
        f"The paper's figures, not ours: {METRIC_TITLES[metric]} of its best model, {BEST_MODEL}, "
        f"on its {_DATA_TITLES[data]} (Maina et al., Table 1)"
    )
    return Table(caption, ["Strategy", *subsets], rows)


def whole_table(data: str) -> Table:
    metrics = ("em", "acc", "sas") if data == "vizwiz" else ("em", "sas")
    columns = [(subset, metric) for subset in PAPER_SUBSETS[data] for metric in metrics]
    rows = [
        [model, STRATEGY_TITLES[strategy], *(str(figures[strategy][subset][metric]) for subset, metric in columns)]
        for model, figures in _figures()[data].items()
        for strategy in PAPER_STRATEGIES
    ]
    header = ["Model", "Strategy", *(f"{subset} {METRIC_TITLES[metric]}" for subset, metric in columns)]
    caption = f"The paper's figures for all its models on {_DATA_TITLES[data]} (Maina et al., Table 1)"
    return Table(caption, header, rows, row_headers=2)


@cache
def _figures() -> dict[str, Any]:
    return tomllib.loads((ASSETS / "paper-table-1.toml").read_text(encoding="utf-8"))
