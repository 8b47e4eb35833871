"""What users stored with a released version still opens whole. Each folder of stored/ was written by that version."""

import shutil
from pathlib import Path

import pytest

from rosa_core import Settings
from rosa_core.answers.calibration import Calibration
from rosa_core.cli import main
from rosa_core.evaluation.store import read_run
from tests.printed import Printed, saying

RELEASES = sorted((Path(__file__).with_name("stored")).iterdir())


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_run_is_reported_and_judged_again(release, tmp_path):
    run = shutil.copytree(release / "run", tmp_path / "run")
    assert main(["report", str(run), "--calibration", str(release / "calibration.json")]) == 0
    assert len(read_run(run).lines) == 2
    assert (run / "answers.jsonl").read_bytes() == (release / "run/answers.jsonl").read_bytes()
    assert "Greedy" in (run / "report.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_calibration_file_judges_answers(release):
    path = release / "calibration.json"
    verdicts = []
    for probability in (0.9, 0.001):
        assistant = saying("Kona blend", probability=probability, name=Calibration.read(path).model)
        assistant.settings = Settings(calibration=str(path))
        verdicts.append(assistant.ask(Printed("Kona blend"), "Who roasted it?").certainty)
    assert verdicts == ["sure", "cannot_tell"]
