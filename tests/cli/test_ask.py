import json
import os
import subprocess
import sys
import wave

import pytest

from benchmarks.drawing import draw_label
from rosa_core.cli import main
from rosa_core.language.wording import printable


@pytest.fixture
def photo(tmp_path):
    draw_label(["Mushroom soup", "Net weight 400 g"], angle=180).save(tmp_path / "soup.png")
    return str(tmp_path / "soup.png")


def test_a_spoken_question_gets_a_spoken_answer(assistant, photo, tmp_path, capsys, monkeypatch):
    loaded = assistant.model
    monkeypatch.setattr("rosa_core.assistant.load_model", lambda settings: loaded)
    question, spoken = tmp_path / "question.wav", tmp_path / "answer.wav"
    question.write_bytes(assistant.speak("What kind of soup is this?"))
    assert main(["ask", photo, "--audio", str(question), "--speak", str(spoken), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert set(answer) >= {"answer", "spoken", "question", "angle", "certainty", "advice", "candidates", "seconds"}
    assert "kind of" in answer["question"]
    assert "mushroom" in answer["answer"].lower()
    with wave.open(str(spoken)) as sound:
        assert sound.getnframes() > sound.getframerate() / 2


def test_read_prints_the_text(photo, capsys):
    assert main(["read", photo, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["text"].startswith("Mushroom soup")


def test_text_outside_the_terminals_encoding_is_not_lost(tmp_path):
    draw_label(["Café molido"]).save(tmp_path / "coffee.png")
    command = [sys.executable, "-c", "from rosa_core.cli import main; main()", "read", tmp_path / "coffee.png"]
    printed = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert printed.startswith(rb"Caf\xe9 molido")


@pytest.mark.parametrize("arguments", [["ask", "no-such.jpg"], ["ask", "x.jpg", "--samples", "0"], ["read", "."]])
def test_bad_input_exits_2_with_one_line(arguments, capsys):
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)


def test_errors_follow_the_language(capsys):
    assert main(["ask", "x.jpg", "--samples", "0", "--language", "es"]) == 2
    assert capsys.readouterr().err.startswith("El ajuste samples")


def test_text_cannot_command_the_terminal():
    assert printable("a\x1b[2Jb\nc") == "a [2Jb\nc"


def test_help_loads_no_heavy_library():
    code = "import sys; from rosa_core.cli import build_parser; build_parser(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "gradio", "numpy", "transformers"} & set(loaded)
