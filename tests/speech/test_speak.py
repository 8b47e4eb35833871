import io
import subprocess
import sys
import tempfile
import wave
from concurrent.futures import ThreadPoolExecutor

import pytest

from rosa_core import RosaError
from rosa_core.speech import speak
from rosa_core.speech.speak import Speaker


def seconds(wav):
    with wave.open(io.BytesIO(wav)) as sound:
        return sound.getnframes() / sound.getframerate()


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_each_thread_gets_its_own_words_and_nothing_stays_on_disk(scratch):
    with ThreadPoolExecutor(6) as pool:
        lengths = [seconds(wav) for wav in pool.map(Speaker().speak, ["tomato soup " * n for n in range(1, 7)])]
    assert lengths == sorted(set(lengths))
    assert not list(scratch.iterdir())


def test_nothing_is_on_disk_while_it_speaks(scratch):
    """So nothing is left, however the server ends."""
    with ThreadPoolExecutor(1) as pool:
        speaking, seen = pool.submit(Speaker().speak, "Take one tablet twice a day. " * 300), []
        while not speaking.done():
            seen += scratch.iterdir()
    assert seconds(speaking.result()) > 60
    assert not seen


def test_figures_are_put_into_words_once():
    spelled = "Password: capital S, u, n."
    assert Speaker().speak("1-2 tablets") == Speaker().speak("one to two tablets")
    assert Speaker().speak("Password: Sun.") == Speaker().speak(spelled, pronounce=False)


def test_triple_rate_is_about_three_times_as_fast():
    text = "Take one tablet twice a day with food and a glass of water."
    assert 2.5 < seconds(Speaker().speak(text)) / seconds(Speaker().speak(text, rate=3)) < 3.6


def test_a_long_reading_is_spoken_whole():
    sentence = "Take one tablet twice a day. "
    long, short = (seconds(Speaker().speak(sentence * count)) for count in (130, 10))
    assert long == pytest.approx(13 * short, rel=0.01)


def test_spanish_has_its_own_voice():
    assert abs(seconds(Speaker().speak("1999", "es")) - seconds(Speaker().speak("1999", "en"))) > 0.1


@pytest.mark.parametrize(
    ("markup", "plain"),
    [("[[h@l'oU]]", "[ [h@l'oU]]"), ("\x01900S tomato soup", "900S tomato soup"), ("one\x00two", "one two")],
)
def test_espeak_commands_stay_text(markup, plain):
    assert seconds(Speaker().speak(markup)) == pytest.approx(seconds(Speaker().speak(plain)), abs=0.03)


def test_ssml_is_read_out_and_not_obeyed():
    assert 2 < seconds(Speaker().speak('<speak>a<break time="60s"/>b</speak>')) < 10


@pytest.mark.parametrize(
    "fault",
    [
        "os.kill(os.getpid(), 9)",
        "time.sleep(600)",
        "pass",
        "w = wave.open(sys.stdout.buffer, 'wb'); w.setparams((1, 2, 22050, 0, 'NONE', '')); w.close()",
    ],
    ids=["killed", "hung", "no output", "no sound"],
)
def test_a_failed_voice_is_one_sentence_and_the_next_call_works(fault, scratch, monkeypatch):
    speaker = Speaker(seconds_allowed=0.5 if "sleep" in fault else 30)
    program = f"import os, sys, time, wave; {fault}"
    with monkeypatch.context() as patch:
        patch.setattr(speak, "_PROGRAM", (sys.executable, "-c", program))
        with pytest.raises(RosaError, match="voice did not work"):
            speaker.speak("hello")
    assert not list(scratch.iterdir())
    assert seconds(Speaker().speak("hello")) > 0.3


@pytest.mark.parametrize(("text", "rate"), [(" ", 1), ("a" * 20_001, 1), ("a", 4), ("a", float("nan"))], ids=range(4))
def test_bad_requests_are_refused(text, rate):
    with pytest.raises(RosaError):
        Speaker().speak(text, rate=rate)


def test_an_unguarded_script_runs_once_and_loads_no_torch(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys\nfrom rosa_core.speech.speak import Speaker\n"
        "open('runs', 'a').write('x')\nSpeaker().speak('hello')\nassert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)
    assert (tmp_path / "runs").read_text() == "x"
