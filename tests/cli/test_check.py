from rosa_core import Assistant, RosaError
from rosa_core.cli.check import check
from rosa_core.evaluation import data
from tests.models.local.tiny import save_tiny

SAMPLES = data.samples().questions[:1]


def test_the_default_set_up_is_sound(assistant, capsys):
    status, lines = check(assistant, SAMPLES), capsys.readouterr().out.splitlines()
    assert [line.split(":")[0] for line in lines] == [
        *(f"OK. {name}" for name in ("Model", "Sample photos", "Voice", "Memory", "Fast path")),
        "This set-up is sound.",
    ]
    assert status == 0


def test_each_problem_is_reported_and_the_rest_still_run(tmp_path, monkeypatch, capsys):
    def mute(*_):
        raise RosaError("speech.silence")

    save_tiny("qwen2_5_vl", tmp_path)
    monkeypatch.setattr(Assistant, "speak", mute)
    monkeypatch.setattr("rosa_core.models.local.prompts.Prompter.after_prefix", lambda *_: (0, [50, 51]))
    status = check(Assistant(model=str(tmp_path), device="cpu", max_pixels=10_000), SAMPLES)
    verdicts = [line.split(".")[0] for line in capsys.readouterr().out.splitlines()[:-1]]
    assert (status, verdicts) == (1, ["OK", "PROBLEM", "PROBLEM", "OK", "PROBLEM"])
