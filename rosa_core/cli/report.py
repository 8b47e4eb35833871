"""Score a run again, with no vision model, and write its Markdown, CSV and plots."""

import argparse
import sys
from pathlib import Path

from rosa_core.cli.options import add_settings, settings_from
from rosa_core.errors import RosaError
from rosa_core.language.wording import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder written by `rosa eval`")
    parser.add_argument(
        "--pack",
        type=Path,
        metavar="TARGET",
        help="instead, write a compact copy to share, without questions, references or paths",
    )
    add_settings(parser, ("calibration", "language"))


def run(arguments: argparse.Namespace) -> None:
    settings = settings_from(arguments)
    if arguments.pack:
        from rosa_core.evaluation.report.packing import pack

        pack(arguments.folder, arguments.pack, settings.calibration)
    else:
        show_report(arguments.folder, settings.language, settings.calibration)


def show_report(folder: Path, language: str, calibration: str = "") -> None:
    from rosa_core.evaluation.report import write_report
    from rosa_core.evaluation.report.exports import as_markdown
    from rosa_core.evaluation.report.sections import about, headline, headline_table

    summary = write_report(folder, calibration).summary
    if not any(row["n"] for row in summary["results"]):
        reason = next(iter(summary["failures"]), None)
        raise RosaError("run.all_failed", reason=reason) if reason else RosaError("run.no_answers", folder=folder)
    print(*filter(None, (about(summary), as_markdown(headline_table(summary)), headline(summary))), sep="\n\n")
    print(say("run.reported", language, file=folder / "report.md"), file=sys.stderr)
