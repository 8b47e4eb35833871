"""The endpoint against a real llama-server: `make test-llama`."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from benchmarks.drawing import draw_label
from rosa_core import Assistant, RosaError

FOLDER = Path(os.environ.get("ROSA_LLAMA", ""))
pytestmark = pytest.mark.skipif("ROSA_LLAMA" not in os.environ, reason="it is slow; run make test-llama")


@contextmanager
def llama_server(port):
    files = ["-m", FOLDER / "model.gguf", "--mmproj", FOLDER / "mmproj.gguf"]
    command = [FOLDER / "conda/bin/llama-server", *files, "--host", "127.0.0.1", "--port", str(port), "-np", "2"]
    with subprocess.Popen(command) as server:
        try:
            while not is_healthy(port):
                assert server.poll() is None
                time.sleep(0.2)
            yield
        finally:
            server.kill()


def is_healthy(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health").is_success
    return False


def test_a_real_server_answers_with_scores_and_its_going_away_is_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    assistant = Assistant(endpoint=f"http://127.0.0.1:{port}/v1", endpoint_timeout=600, samples=3)  # over its slots
    photo = draw_label(["TOMATO", "SOUP"], angle=180)
    with llama_server(port):
        answer = assistant.ask(photo, "What flavor is this soup?")
    assert "tomato" in answer.text.lower()
    assert len(answer.candidates) == 6 and all(each.score < 0 for each in answer.candidates)
    with pytest.raises(RosaError, match="could not reach"):
        assistant.ask(photo, "What flavor is this soup?")
