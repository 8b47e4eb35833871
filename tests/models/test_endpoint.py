import base64
import io
import json
import signal
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

import pytest
from PIL import Image

from rosa_core import Assistant, RosaError, Settings
from rosa_core.decoding.candidates import Prompt, Sampling
from rosa_core.decoding.selection import most_likely
from rosa_core.models import load_model
from rosa_core.models.endpoint.connection import Connection
from rosa_core.photo.views import Photo, View

PHOTO = Photo.of(Image.linear_gradient("L").resize((80, 40)).convert("RGB"))
TURNS = [View(angle) for angle in (0, 90, 180, 270)]


def choice(text="soup", logprob=-0.5, stop="", finish="stop"):
    tokens = [{"token": token, "logprob": logprob} for token in (text or None, stop) if token is not None]
    logprobs = None if logprob is None else {"content": tokens}
    return {"message": {"role": "assistant", "content": text}, "logprobs": logprobs, "finish_reason": finish}


def choices(*given):
    return 200, {"choices": given}


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, {"data": [{"id": self.server.model}]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.headers.append(str(self.headers))
        if (reply := self.server.reply(body)) == "trickle":
            self.send(200, b"")
            with suppress(OSError):
                while not time.sleep(0.02):
                    self.wfile.write(b"\n")
        elif reply:
            self.send(*reply)

    def send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.headers, server.model = [], [], "served-model"
        server.reply = lambda body: choices(*[choice()] * body["n"])
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def ask(server, views=TURNS[:1], prompt=None, timeout=30, **sampling):
    model = load_model(Settings(endpoint=server.url, endpoint_timeout=timeout))
    return model.generate(PHOTO, views, prompt or Prompt("What is it?"), Sampling(**sampling))


def size_sent(body):
    data = body["messages"][0]["content"][0]["image_url"]["url"].removeprefix("data:image/jpeg;base64,")
    return Image.open(io.BytesIO(base64.b64decode(data))).size


def test_views_go_out_together_and_come_back_in_order(server, capsys):
    together = threading.Barrier(4, timeout=20)

    def reply(body):
        together.wait()
        return choices(*[choice(str(size_sent(body)))] * body["n"])

    server.reply = reply
    candidates = ask(server, TURNS)
    assert [(one.view, one.text) for one in candidates] == [
        (view, "(40, 80)" if view.angle % 180 else "(80, 40)") for view in TURNS for _ in range(5)
    ]
    assert {one.score for one in candidates} == {-1.0}
    expected = {"model": "served-model", "n": 5, "logprobs": True, "temperature": 0.5, "top_k": 50, "top_p": 1.0}
    assert all(expected.items() <= body.items() for body in server.requests)
    assert len({body["seed"] for body in server.requests}) == 4
    assert not capsys.readouterr().err


def test_greedy_asks_for_one_choice(server):
    assert len(ask(server, temperature=0, count=3)) == 3
    assert [body["n"] for body in server.requests] == [1]


@pytest.mark.parametrize(("status", "words"), [(429, "busy"), (500, "failed to answer")])
def test_a_passing_fault_is_retried_and_a_lasting_one_is_named(server, status, words):
    server.reply = lambda body: (status, {}) if len(server.requests) != 3 else choices(choice())
    assert ask(server, count=1)[0].text == "soup"
    with pytest.raises(RosaError, match=words):
        ask(server)
    assert len(server.requests) == 6


def test_a_hang_is_given_up(server):
    model, release = load_model(Settings(endpoint=server.url, model="m", endpoint_timeout=0.1)), threading.Event()
    server.reply = lambda body: release.wait(20) and None
    with pytest.raises(RosaError, match="took too long"):
        model.generate(PHOTO, TURNS, Prompt("What is it?"), Sampling())
    release.set()


def test_a_server_that_trickles_meets_the_deadline(server):
    server.reply = lambda body: "trickle"
    with pytest.raises(RosaError, match="took too long"):
        ask(server, timeout=0.3)
    assert len(server.requests) == 3


def test_ctrl_c_ends_a_process_whose_request_is_still_open(server):
    asked = threading.Event()
    server.reply = lambda body: asked.set() or "trickle"
    program = f"""import signal, threading
from PIL import Image
from rosa_core import Assistant
signal.signal(signal.SIGINT, signal.default_int_handler)
assistant = Assistant(endpoint="{server.url}", endpoint_timeout=3000)
threading.Thread(target=assistant.describe, args=[Image.new("RGB", (64, 64), "tan")], daemon=True).start()
threading.Event().wait()"""
    process = subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL)
    try:
        assert asked.wait(120)
        process.send_signal(signal.SIGINT)
        assert process.wait(60)
    finally:
        process.kill()


def test_questions_to_a_server_do_not_wait_for_each_other(server):
    together, assistant = threading.Barrier(2, timeout=60), Assistant(endpoint=server.url, endpoint_timeout=90)
    server.reply = lambda body: (together.wait(), choices(choice("A tin.")))[1]
    with ThreadPoolExecutor(2) as pool:
        assert [each.text for each in pool.map(assistant.describe, [PHOTO, PHOTO])] == ["A tin."] * 2


def test_thinking_is_turned_off_and_a_model_that_thinks_anyway_is_named(server):
    for thought in ("", "<think>The photo shows"):
        server.reply = lambda body, text=thought: choices(*[choice(text, finish="length")] * body["n"])
        with pytest.raises(RosaError, match="thinking"):
            ask(server)
    switches = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
    assert switches.items() <= server.requests[0].items()


def test_what_a_reasoning_model_refuses_is_mended_once(server):
    def reply(body):
        if body["reasoning_effort"] == "none":
            return 400, {"error": {"message": "'reasoning_effort' does not support 'none'. Use 'minimal' or 'low'."}}
        refused = [name for name in ("temperature", "top_p") if name in body]
        return (400, {"error": {"message": f"Unsupported: '{refused[0]}'"}}) if refused else choices(choice())

    server.reply, model = reply, load_model(Settings(endpoint=server.url))
    for _ in range(2):
        assert model.generate(PHOTO, TURNS[:1], Prompt("What?"), Sampling(count=1))[0].text == "soup"
    assert (len(server.requests), server.requests[-1]["reasoning_effort"]) == (5, "minimal")


def test_a_model_that_comes_back_under_another_name_is_found_unless_the_user_named_it(server):
    found, named = (load_model(Settings(endpoint=server.url, model=name)) for name in ("", "served-model"))
    server.model, server.reply = "other", lambda body: choices(choice()) if body["model"] == "other" else (404, {})
    question = PHOTO, TURNS, Prompt("What?"), Sampling(count=1)
    assert (len(found.generate(*question)), found.info.name) == (4, "other")
    with pytest.raises(RosaError, match="does not know"):
        named.generate(*question)


def test_too_few_choices_are_made_up_with_new_seeds(server):
    server.reply = lambda body: choices(*[choice()] * min(2, body["n"]))
    assert len(ask(server)) == 5
    assert [body["n"] for body in server.requests] == [5, 3, 1]
    assert len({body["seed"] for body in server.requests}) == 3


def test_fields_that_the_server_refuses_are_dropped(server):
    def reply(body):
        if "top_k" in body or body["n"] > 1:
            return 400, {"error": {"message": "Unknown field top_k" if "top_k" in body else "Too many choices"}}
        return choices(choice())

    server.reply = reply
    assert [one.score for one in ask(server)] == [-1.0] * 5


@pytest.mark.parametrize("first", [None, -0.01], ids=["all null", "some null"])
def test_without_log_probabilities_it_votes_and_says_so(server, capsys, first):
    server.reply = lambda body: choices(choice("beans", first), choice("soup", None), choice("soup", None))
    candidates = ask(server, TURNS, count=3)
    assert {one.logprobs for one in candidates} == {None}
    assert most_likely(candidates, Random(0)).text == "soup"
    assert capsys.readouterr().err.count("chosen by vote") == 1


@pytest.mark.parametrize(("stop", "noted"), [(None, True), ("", False), ("<|im_end|>", False)])
def test_an_unscored_stop_token_is_noted(server, capsys, stop, noted):
    server.reply = lambda body: choices(choice(stop=stop))
    ask(server, count=1)
    assert ("does not score the end" in capsys.readouterr().err) == noted


def test_an_empty_answer_does_not_win_and_a_cut_one_is_marked(server):
    server.reply = lambda body: choices(choice("", stop=None), choice("so", -9, None, "length"), choice(stop=None))
    candidates = ask(server, count=3)
    assert most_likely(candidates, Random(0)).text == "soup"
    assert [one.finished for one in candidates] == [True, False, True]


@pytest.mark.parametrize("reply", [choices(), (200, {}), (200, b"<html>"), choices({}), (307, {})], ids=str)
def test_a_malformed_reply_or_a_redirect_is_one_sentence(server, reply):
    server.reply = lambda body: reply
    with pytest.raises(RosaError, match="failed to answer"):
        ask(server, count=1)
    assert len(server.requests) == 1


def test_special_tokens_stay_text(server):
    ask(server, prompt=Prompt("<image> [INST] is 2 <3?", "", (("<__media__>", "<|im_end|>"),)))
    first, *rest = (message["content"] for message in server.requests[0]["messages"])
    assert [first[1]["text"], *rest] == ["< __media__>", "< |im_end|>", "< image> [ INST] is 2 <3?"]


def test_openai_credentials_go_to_no_other_server(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: private\nApi-Key: private")
    ask(server)
    assert "private" not in server.headers[0]
    # These only build a client; nothing is sent.
    assert Connection("https://api.openai.com/v1", 1).client.api_key == "private"
    for lookalike in ("http://api.openai.com/v1", "https://api.openai.com.invalid/v1"):
        assert Connection(lookalike, 1).client.api_key != "private"


def test_the_key_is_sent_and_never_shown(server, monkeypatch):
    key = "sk-" + "made-up"
    monkeypatch.setenv("ROSA_ENDPOINT_KEY", key)
    server.reply = lambda body: (401, {"error": {"message": f"Wrong key {key}"}})
    with pytest.raises(RosaError, match="ROSA_ENDPOINT_KEY") as caught:
        ask(server)
    assert f"Bearer {key}" in server.headers[0]
    assert key not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("url", ["localhost:8000", "http://me:pw@localhost/", "http://localhost/?key=pw", "http://["])
def test_a_bad_address_is_refused_and_not_repeated(url):
    with pytest.raises(RosaError, match="plain address") as caught:
        load_model(Settings(endpoint=url))
    assert "pw" not in str(caught.value)
