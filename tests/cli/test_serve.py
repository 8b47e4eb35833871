import socket
from types import SimpleNamespace

import pytest

from rosa_core import Assistant, RosaError
from rosa_core.cli import main
from rosa_core.ui import server


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def steps(monkeypatch):
    done = []

    def launch(_, server_name, server_port, **options):
        done.append((server_name, server_port))
        return SimpleNamespace(block_thread=lambda: None)

    monkeypatch.delenv("GRADIO_SERVER_NAME", raising=False)
    monkeypatch.setattr(Assistant, "warm_up", lambda _: done.append("warm"))
    monkeypatch.setattr(server, "launch", launch)
    return done


def test_it_warms_up_and_then_serves_this_computer_only(steps, port, capsys):
    assert main(["serve", "--port", str(port)]) == 0
    assert steps == ["warm", ("127.0.0.1", port)]
    assert capsys.readouterr().out == f"ROSA is ready at http://127.0.0.1:{port}/\n"


def test_gradios_variables_are_honoured(steps, port, monkeypatch):
    monkeypatch.setenv("GRADIO_SERVER_NAME", "localhost")
    monkeypatch.setenv("GRADIO_SERVER_PORT", str(port))
    main(["serve"])
    assert steps[-1] == ("localhost", port)


def test_a_port_in_use_is_one_sentence_before_any_model_loads(steps, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "is in use" in (message := capsys.readouterr().err)
    assert message.count("\n") == 1
    assert not steps


@pytest.mark.parametrize("text", ["http", "0", "70000"])
def test_a_bad_port_is_one_sentence(steps, capsys, text):
    assert main(["serve", "--port", text]) == 2
    assert "from 1 to 65535" in capsys.readouterr().err


def test_it_serves_without_the_speech_model(steps, port, monkeypatch, capsys):
    def fail(_):
        raise RosaError("speech.no_model", model="whisper")

    monkeypatch.setattr(Assistant, "warm_up", fail)
    assert main(["serve", "--port", str(port)]) == 0
    assert steps == [("127.0.0.1", port)]
    assert "type your question" in capsys.readouterr().err
