"""The server without a browser: its API, its limits, and what it keeps."""

import gc
import json
import os
import secrets
import socket
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from benchmarks.documents import typeset_pdf
from rosa_core.language.wording import say
from rosa_core.photo.opening import MAX_PHOTO_BYTES, open_photo
from rosa_core.reading import page
from rosa_core.scene import Side
from rosa_core.ui import limits
from rosa_core.ui.server import launch


class Caller:
    """Makes the requests that the page makes."""

    def __init__(self, app):
        self.http = httpx.Client(base_url=app.url, timeout=120)
        self.ask_index = next(index for index, each in app.blocks.fns.items() if each.api_name == "ask")

    def send(self, photo):
        return self.http.post("rosa_api/photos", content=photo).raise_for_status().json()["photo"]

    def join(self, photo, question="", history=(), strategy="greedy", language="en"):
        session = secrets.token_hex(8)
        data = [photo, question, history, strategy, language]
        body = json.dumps({"data": data, "fn_index": self.ask_index, "session_hash": session})
        reply = self.http.post("gradio_api/queue/join", content=body, headers={"Content-Type": "application/json"})
        return reply, session

    def outcome(self, session):
        events = self.http.get("gradio_api/queue/data", params={"session_hash": session}).text.split("data: ")[1:]
        output = next(each["output"] for each in map(json.loads, events) if each["msg"] == "process_completed")
        return output["data"][0] if "data" in output else output["error"]

    def ask(self, *given, **options):
        reply, session = self.join(*given, **options)
        reply.raise_for_status()
        return self.outcome(session)


@pytest.fixture
def caller(app):
    caller = Caller(app)
    yield caller
    caller.http.close()


@pytest.fixture
def disk(app, tmp_path, monkeypatch):
    """An empty folder that takes whatever the server would write."""
    folder = tmp_path / "disk"
    folder.mkdir()
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(app.blocks.app, "uploaded_file_dir", str(folder))
    return folder


@pytest.fixture(scope="module", autouse=True)
def quick_sweeps():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rosa_core.ui.server._SWEEP_SECONDS", 0.2)
        yield


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def test_gradio_client_asks_follows_up_and_reads_with_nothing_on_disk(app, label, tmp_path, disk):
    (photo := tmp_path / "tin.jpg").write_bytes(label(angle=180))
    client = Client(app.url, verbose=False)
    first = client.predict(handle_file(photo), "What is in this tin?", api_name="/ask")
    assert (first["answer"], first["certainty"], first["angle"]) == ("tomato soup", "sure", 180)

    history = [[first["question"], first["answer"]]]
    client.predict(first["photo"], "Is it spicy?", history=history, strategy="rosa", api_name="/ask")
    assert app.model.asked[-1].prompt.history == (("What is in this tin?", "tomato soup"),)
    assert len(app.model.asked[-1].views) == 4
    assert client.predict(first["photo"], api_name="/read")["text"] == "tomato soup"
    assert "tomato soup" in client.predict(first["photo"], api_name="/describe")["spoken"]
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {"/ask", "/describe", "/read"}

    photo.write_bytes(b"a letter" * 300_000)
    with pytest.raises(AppError, match=say("photo.not_a_photo", "es")):
        client.predict(handle_file(photo), language="es", api_name="/ask")
    assert not list(disk.rglob("*"))


def test_the_servers_voice_is_heard_as_a_question(caller):
    sound = caller.http.post("rosa_api/speak", content="What is the price?")
    assert sound.headers["content-type"] == "audio/wav"
    assert "price" in caller.http.post("rosa_api/hear", content=sound.content).json()["question"]


def test_a_photo_is_prepared_on_arrival_until_it_is_dropped(app, caller, label, monkeypatch):
    started, go_on, prepared = threading.Event(), threading.Event(), []

    def prepare(photo, views):
        prepared.append(photo.key)
        started.set()
        go_on.wait(60)

    monkeypatch.setattr(app.model, "prepare", prepare)
    monkeypatch.setattr(app.model, "info", replace(app.model.info, is_slow=True))  # so it takes a view at a time
    old, new = label("OLD"), label("NEW")
    name = caller.http.post("rosa_api/photos?strategy=rosa", content=old).json()["photo"]
    assert started.wait(60)
    caller.http.delete(f"rosa_api/photos/{name}")
    caller.http.post("rosa_api/photos?strategy=rosa", content=new)
    go_on.set()
    until(lambda: prepared.count(open_photo(new).key) == 4)
    assert prepared.count(open_photo(old).key) == 1
    assert caller.ask(name) == say("server.photo_gone")


def test_twenty_visitors_at_once_each_get_their_own_answer(app, label):
    photos = [label(f"TIN {number}", size=(160, 120), seed=number) for number in range(20)]
    app.model.reply = lambda photo, prompt: f"{photo.key[:12]} {prompt.question} {prompt.history[0][1]}"

    def visit(number):
        caller = Caller(app)
        with caller.http:
            return caller.ask(caller.send(photos[number]), f"q{number}", [["before", f"h{number}"]])["answer"]

    with ThreadPoolExecutor(20) as visitors:
        answers = list(visitors.map(visit, range(20)))
    assert answers == [f"{open_photo(photo).key[:12]} q{number} h{number}" for number, photo in enumerate(photos)]


def test_a_full_line_refuses_at_once_and_a_visitor_who_leaves_gives_up_their_place(app, caller, label):
    photo = caller.send(label())
    app.model.gate.clear()
    _, first = caller.join(photo, "first")
    until(lambda: app.model.asked)
    _, leaver = caller.join(photo, "never mind")
    others = [caller.join(photo, "waiting")[1] for _ in range(limits.MAX_WAITING - 1)]
    assert caller.join(photo)[0].status_code == 503

    for session in (leaver, first):  # one leaves the line, and one leaves in mid-question
        with caller.http.stream("GET", "gradio_api/queue/data", params={"session_hash": session}) as stream:
            next(stream.iter_lines())
    until(lambda: len(app.blocks._queue) < limits.MAX_WAITING)
    app.model.gate.set()
    assert all(caller.outcome(session)["answer"] == "tomato soup" for session in others)
    assert "never mind" not in [each.prompt.question for each in app.model.asked]


def test_work_outside_the_queue_is_bounded_too(caller, label, monkeypatch):
    photo = label() + bytes(limits.MAX_MESSAGE_BYTES)
    for limit in ("MAX_AT_ONCE", "MAX_INCOMING_BYTES"):
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, 0)
            reply = caller.http.post("rosa_api/photos?language=es", content=photo)
        assert (reply.status_code, reply.json()["error"]) == (503, say("server.busy", "es"))
    assert caller.send(photo)


def test_500_questions_leave_memory_flat_and_nothing_behind(app, caller, label, disk, monkeypatch):
    file = label()
    read = Side.of(open_photo(file))
    for name in ("document", "glance", "fault"):  # reading would take most of this test's time
        monkeypatch.setattr(Side, name, getattr(read, name))

    def memory_after(questions):
        for _ in range(questions // 10):
            photo = caller.send(file)
            for session in [caller.join(photo, f"question {number} " * 50)[1] for number in range(10)]:
                assert caller.outcome(session)["answer"] == "tomato soup"
            caller.http.delete(f"rosa_api/photos/{photo}")
            app.model.reset()
        gc.collect()
        return psutil.Process().memory_info().rss

    sessions = set(app.blocks.state_holder.session_data)
    before = memory_after(50)
    assert memory_after(500) - before < 30_000_000  # keeping the 50 photos would take twice that
    assert set(app.blocks.state_holder.session_data) <= sessions
    until(lambda: len(app.blocks._queue.pending_event_ids_session) <= 1)
    assert len(app.blocks._queue.pending_messages_per_session) <= 1
    assert not list(disk.rglob("*"))


def test_a_model_error_is_one_sentence_and_no_question_or_answer_is_logged(app, caller, label, capfd, caplog):
    photo, question = caller.send(label()), "Is this my insulin?"

    def fail(_, prompt):
        raise ValueError(prompt.question)

    app.model.reply = fail
    assert caller.ask(photo, question) == say("server.failed")
    app.model.reset()
    assert caller.ask(photo, question)["answer"] == "tomato soup"
    assert caller.ask(photo, [question]) == say("server.bad_request")
    too_few = {"data": [question], "fn_index": caller.ask_index, "session_hash": "x"}
    caller.http.post("gradio_api/queue/join", json=too_few)
    assert caller.outcome("x") == say("server.bad_request")
    event = caller.http.post("gradio_api/call/v2/ask", json={"photo": photo, "question": question}).json()["event_id"]
    assert "tomato soup" in caller.http.get(f"gradio_api/call/ask/{event}").text
    log = "".join(capfd.readouterr()) + caplog.text
    assert "ValueError" in log
    assert "insulin" not in log and "soup" not in log


def test_bad_arguments_get_one_sentence(caller, label):
    photo = caller.send(label())
    assert caller.ask(photo, "x" * 1001) == say("question.too_long", limit=1000)
    assert caller.ask(photo, history=[["only a question"]]) == say("server.bad_request")
    assert caller.ask(photo, strategy="best").startswith("The setting strategy must be")
    assert caller.ask(photo, language="xx").startswith("The setting language must be")
    assert caller.ask(photo, "half an emoji \ud83d")["answer"] == "tomato soup"
    for view in ({"angle": "up"}, {"crop": [5, 5, 5, 5]}, {"crop": [0, 0, 10**9, 10**9]}):
        assert caller.http.post(f"rosa_api/photos/{photo}/view", json=view).json()["key"] == "server.bad_request"
    for route in ("gradio_api/queue/join", "gradio_api/upload"):
        assert caller.http.post(route, content=b"{").json()["key"] == "server.bad_request"


@pytest.mark.parametrize(
    ("route", "size", "words"),
    [
        ("/rosa_api/photos", MAX_PHOTO_BYTES, "100 megabytes"),
        ("/gradio_api/upload", MAX_PHOTO_BYTES, "100 megabytes"),
        ("/rosa_api/hear", 25_000_000, "25 megabytes"),
        ("/gradio_api/queue/join", limits.MAX_MESSAGE_BYTES, "too large"),
    ],
)
def test_a_large_request_is_refused_before_its_body_is_sent(app, route, size, words):
    connection = HTTPConnection(urlsplit(app.url).netloc, timeout=60)
    connection.request("POST", route, headers={"Content-Length": str(size + 1)})
    reply = connection.getresponse()
    assert reply.status == 413
    assert words in json.load(reply)["error"]
    connection.close()


def test_a_request_that_hides_its_size_is_refused_too(caller):
    assert caller.http.post("rosa_api/speak", content=iter([b"word " * 10_000] * 5)).status_code == 413


def test_no_request_reads_a_file_outside_the_app(app, caller, label, tmp_path):
    (private := tmp_path / "private.jpg").write_bytes(label("PRIVATE"))
    for photo in (str(private), {"path": str(private), "meta": {"_type": "gradio.FileData"}}):
        assert caller.ask(photo) == say("server.photo_gone")
    climb = os.path.relpath(private, "/").replace("/", "%2F")
    folders = ("rosa_api/page", "rosa_api/site", "rosa_api/samples", "assets", "static")
    routes = [f"{folder}/{'..%2F' * 12}{climb}" for folder in folders]
    for route in (*routes, f"gradio_api/file={private}", f"gradio_api/file/{private}"):
        assert caller.http.get(route).status_code in (403, 404), route
    assert not app.model.asked


def test_no_request_makes_the_server_fetch_an_address(caller):
    visits = []

    class Counter(BaseHTTPRequestHandler):
        def parse_request(self):
            visits.append(self.raw_requestline)

    with HTTPServer(("127.0.0.1", 0), Counter) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{other.server_port}/photo.jpg"
        # Gradio refuses loopback itself, in other words. These sentences show that it never saw the address.
        assert caller.ask(handle_file(address)) == say("server.photo_gone")
        for route in (f"gradio_api/file={address}", f"gradio_api/proxy={address}"):
            assert caller.http.get(route).json()["error"] == say("server.not_found")
        other.shutdown()
    assert not visits


@pytest.mark.parametrize(
    "route",
    ["gradio_api/deep_link?session_hash=x", "gradio_api/run/ask", "gradio_api/process_recording", "pwa_icon/9"],
)
def test_gradios_other_routes_are_closed(caller, route):
    for method in ("GET", "POST"):
        assert caller.http.request(method, route).json()["error"] == say("server.not_found")


def test_a_sign_in_that_would_leave_routes_open_is_refused(fake_assistant):
    with pytest.raises(ValueError, match="middleware"):
        launch(fake_assistant(), auth=("name", "word"))


def test_a_stalled_upload_is_given_up_and_frees_its_room(app, label, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 0.5)
    monkeypatch.setattr(limits, "MAX_INCOMING_BYTES", 1_000_000)
    with socket.create_connection(("127.0.0.1", httpx.URL(app.url).port), timeout=60) as phone:
        phone.sendall(
            b"POST /rosa_api/photos HTTP/1.1\r\nHost: rosa\r\nContent-Length: 2000000\r\n\r\n" + bytes(900_000)
        )
        assert b" 408 " in phone.recv(1000)
        assert httpx.post(f"{app.url}rosa_api/photos", content=label() + bytes(500_000), timeout=60).is_success


def test_several_photos_are_one_thing_through_the_client(app, label, tmp_path):
    paths = [tmp_path / name for name in ("front.jpg", "back.jpg")]
    for path, line in zip(paths, ("TOMATO SOUP", "Use by 17 May 2029"), strict=True):
        path.write_bytes(label(line))
    client = Client(app.url, verbose=False)
    reply = client.predict(list(map(handle_file, paths)), "When does this expire?", api_name="/ask")
    assert (reply["spoken"], reply["side"]) == ("Use by 17 May 2029.", 1)
    assert client.predict(reply["photo"], api_name="/read")["text"].startswith("Side 1.\nTOMATO SOUP")


def test_a_long_document_holds_up_nobodys_question(app, label, monkeypatch):
    reading, release, read_lines = threading.Event(), threading.Event(), page.read_lines

    def send(file):
        return httpx.post(f"{app.url}rosa_api/photos?live=", content=file, timeout=60).json()["photo"]

    client, photo = Client(app.url, verbose=False), send(label())
    client.predict(photo, api_name="/read")
    monkeypatch.setattr(page, "read_lines", lambda *given: (reading.set(), release.wait(120), read_lines(*given))[2])
    long = client.submit(send(typeset_pdf([["Terms"]] * 3)), api_name="/ask")
    try:
        assert reading.wait(60)
        assert client.submit(photo, api_name="/ask").result(60)["answer"] == "tomato soup"
    finally:
        release.set()
    assert long.result(60)["spoken"]
