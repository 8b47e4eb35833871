import json
from dataclasses import asdict, replace
from random import Random

import pytest

from rosa_core import RosaError
from rosa_core.answers.answer import Evidence
from rosa_core.answers.calibration import Calibration, thresholds_for
from rosa_core.answers.certainty import Thresholds, judge
from rosa_core.cli import main
from rosa_core.evaluation.fitting import fit
from rosa_core.evaluation.store import AnswerLine, read_run
from rosa_core.paths import ASSETS

FOUND = Evidence(
    0.5,
    1,
    found=True,
    words=2,
    prominence=1,
    echo=False,
    needs_reading=True,
    yes_or_no=False,
    number_unconfirmed=False,
    poor_photo=False,
    baseless=False,
)


def lines(is_right, count=400):
    rng = Random(0)
    for index in range(count):
        evidence = replace(FOUND, probability=rng.uniform(0.01, 1))
        scores = {"supported": float(is_right(evidence.probability)), "unanswerable": False}
        yield AnswerLine(str(index), "x.jpg", "as-taken", "guided", 0, 0, evidence=asdict(evidence), scores=scores)


def test_the_cuts_fall_where_answers_stop_being_right():
    thresholds = fit(list(lines(lambda probability: probability > 0.6)))
    verdicts = [judge(replace(FOUND, probability=probability), thresholds) for probability in (0.1, 0.5, 0.7)]
    assert verdicts == ["cannot_tell", "unsure", "sure"]


def test_a_model_that_is_never_right_is_never_sure():
    assert judge(replace(FOUND, probability=1), fit(list(lines(lambda _: False)))) != "sure"


def test_no_score_makes_an_unconfirmed_number_sure():
    thresholds = fit(list(lines(lambda _: True)))
    assert judge(replace(FOUND, probability=1, number_unconfirmed=True), thresholds) == "unsure"


def test_thresholds_fitted_on_a_real_run_serve_its_model_alone(tmp_path):
    path = str(tmp_path / "fitted.json")
    assert main(["calibrate", str(ASSETS / "runs" / "vizwiz-dev"), "--out", path]) == 0
    assert thresholds_for("HuggingFaceTB/SmolVLM-500M-Instruct", path)["guided"].weights["log_probability"] > 0
    with pytest.raises(RosaError, match="not for another"):
        thresholds_for("another", path)


def test_too_small_a_run_is_refused(capsys):
    assert main(["calibrate", str(ASSETS / "runs" / "samples")]) == 2
    assert "at least 40" in capsys.readouterr().err


def test_the_shipped_thresholds_serve_the_cpu_default_alone(assistant):
    assert "guided" in thresholds_for(assistant.model.info.name)
    assert thresholds_for("Qwen/Qwen3-VL-4B-Instruct") == {}


def test_a_file_of_format_1_opens(tmp_path):
    stored = {
        "format_version": 1,
        "model": "m",
        "strategies": {"rosa": {"weights": {"found": 2}, "sure": 1, "cannot_tell": 0}},
    }
    (tmp_path / "one.json").write_text(json.dumps(stored), encoding="utf-8-sig")
    assert judge(FOUND, thresholds_for("m", str(tmp_path / "one.json"))["rosa"]) == "sure"


@pytest.mark.parametrize("content", ["", "[]", '{"format_version": 99}', '{"format_version": 1, "model": "m"}'])
def test_any_other_file_is_refused_by_name(tmp_path, content):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(RosaError, match=r"bad\.json is not a calibration file"):
        thresholds_for("m", str(tmp_path / "bad.json"))


def test_a_report_judges_stored_answers_by_other_thresholds(tmp_path):
    never = Thresholds({"bias": 0}, sure=2, cannot_tell=1)
    (tmp_path / "never.json").write_text(
        Calibration("HuggingFaceTB/SmolVLM-500M-Instruct", {"guided": never}).to_json()
    )
    run, packed = str(ASSETS / "runs" / "samples"), tmp_path / "packed"
    assert main(["report", run, "--calibration", str(tmp_path / "never.json"), "--pack", str(packed)]) == 0
    guided = [line for line in read_run(packed).lines if line.strategy == "guided"]
    judged = {(line.evidence["verdict"], line.certainty) for line in guided}
    assert judged == {(None, "cannot_tell"), ("sure", "sure")}, "what the print settled stays, and the rest is judged"
