import os
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest

from rosa_core import Assistant, RosaError
from rosa_core.cli import main
from rosa_core.ui import server
from rosa_core.ui.lan.home import HomeNetwork


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def steps(monkeypatch, tmp_path):
    done = []

    def launch(_, server_name, server_port, **options):
        done.append((server_name, server_port, *(["guarded"] if "app_kwargs" in options else [])))
        return SimpleNamespace(block_thread=lambda: None)

    monkeypatch.setattr("rosa_core.ui.lan.home.DATA", tmp_path)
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


@pytest.mark.parametrize(
    ("flags", "space", "guarded"), [([], "", True), (["--behind-proxy"], "", False), ([], "a/b", False)]
)
def test_an_address_that_others_can_reach_asks_for_the_code(steps, port, monkeypatch, capsys, flags, space, guarded):
    if space:
        monkeypatch.setenv("SPACE_ID", space)
    main(["serve", "--host", "0.0.0.0", "--port", str(port), *flags])
    assert steps[-1] == ("0.0.0.0", port, *["guarded"] * guarded)
    assert ("Access code" in capsys.readouterr().out) == guarded


@pytest.mark.skipif(sys.platform != "linux", reason="only there does a variable move the data folder")
def test_lan_through_a_restart_and_a_new_code(tmp_path, port):
    """Real processes, on loopback. The model server is named and never asked."""
    command = [sys.executable, "app.py", "--host", "127.0.0.1", "--port", str(port), "--model", "none"]
    command += ["--endpoint", f"http://127.0.0.1:{port}/v1"]
    environment = {**os.environ, "XDG_DATA_HOME": str(tmp_path)}

    @contextmanager
    def serving(flag):
        with subprocess.Popen([*command, flag], stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                yield next(line for line in server.stdout if "Access code" in line).split(":")[1]
            finally:
                server.kill()

    def phone(cookies=None):
        trust = ssl.create_default_context(cafile=tmp_path / "rosa/lan/127.0.0.1-authority.crt")
        return httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trust, cookies=cookies)

    with serving("--lan") as code:
        cookies = phone().post("/sign-in", data={"code": code}).cookies
        beside = subprocess.run([*command, "--new-code"], capture_output=True, text=True, env=environment)
        assert (beside.returncode, "the access code is as it was" in beside.stderr) == (2, True)
    with serving("--lan") as same:
        assert (same, phone(cookies).get("/config").status_code) == (code, 200)
        HomeNetwork("127.0.0.1", new_code=True, folder=tmp_path / "rosa/lan")
        assert phone(cookies).get("/config").status_code == 401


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
