"""A run's report: its summary, plots, Markdown and CSV, kept in the run's folder."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rosa_core.evaluation import store
from rosa_core.evaluation.report import exports
from rosa_core.evaluation.report.parts import Plot
from rosa_core.evaluation.report.sections import sections
from rosa_core.evaluation.scoring import rescored_run
from rosa_core.evaluation.summary import Summary, summarise
from rosa_core.files import write_whole

SUMMARY = "summary.json"


@dataclass(frozen=True)
class Report:
    summary: Summary
    plots: dict[str, str]  # SVG by name

    @classmethod
    def of(cls, run: store.Run) -> "Report":
        from rosa_core.evaluation.report.plots import draw  # matplotlib is slow to import

        summary = summarise(run)
        return cls(summary, {name: draw(name, summary) for name in _plot_names(summary)})

    def save(self, folder: Path) -> None:
        for name, svg in self.plots.items():
            write_whole(folder / f"{name}.svg", svg)
        write_whole(folder / SUMMARY, json.dumps(self.summary) + "\n")


def write_report(folder: Path, calibration: str = "") -> Report:
    """Score the run again, with no vision model, and write all the report's files."""
    store.read_header(folder)  # Refuse a wrong folder before making a lock file in it.
    with store.locked(folder):
        run = rescored_run(folder, calibration)
        report = Report.of(run)
        write_whole(folder / "report.md", exports.markdown(report.summary))
        write_whole(folder / "results.csv", exports.results_csv(report.summary))
        write_whole(folder / "answers.csv", exports.answers_csv(run.lines))
        report.save(folder)
    return report


def read_report(folder: Path) -> Report:
    """The saved report, or one from the stored scores if the run has grown since."""
    store.read_header(folder)
    answers, saved = folder / store.ANSWERS, folder / SUMMARY
    with suppress(OSError, ValueError, KeyError):
        if not answers.exists() or saved.stat().st_mtime_ns >= answers.stat().st_mtime_ns:
            summary = json.loads(saved.read_bytes())
            plots = {name: (folder / f"{name}.svg").read_text(encoding="utf-8") for name in _plot_names(summary)}
            return Report(summary, plots)
    return Report.of(store.read_run(folder))


def _plot_names(summary: Summary) -> list[str]:
    return [part.name for section in sections(summary) for part in section.parts if isinstance(part, Plot)]
