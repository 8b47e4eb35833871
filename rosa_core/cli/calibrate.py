"""Fit a model's certainty thresholds from evaluation runs."""

import argparse
from pathlib import Path

from rosa_core.language.wording import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", metavar="DIR", nargs="+", type=Path, help="runs of `rosa eval` with one model")
    parser.add_argument("--out", metavar="FILE", type=Path, help="default: calibration.json in the first DIR")


def run(arguments: argparse.Namespace) -> None:
    from rosa_core.evaluation.fitting import calibrate
    from rosa_core.evaluation.store import read_run
    from rosa_core.files import write_whole

    calibration = calibrate([read_run(folder) for folder in arguments.folders])
    path = arguments.out or arguments.folders[0] / "calibration.json"
    write_whole(path, calibration.to_json())
    print(say("calibration.written", strategies=", ".join(calibration.strategies), model=calibration.model, path=path))
