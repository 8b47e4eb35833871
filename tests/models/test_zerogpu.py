import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spaces
from PIL import Image

from benchmarks.drawing import draw_label
from rosa_core import RosaError
from rosa_core.decoding.candidates import Candidate, ModelInfo, Prompt, Sampling
from rosa_core.models.zerogpu import on_zerogpu
from rosa_core.photo.views import Photo, View

QUESTION = (Photo.of(Image.new("RGB", (8, 8))), [View(0), View(90)], Prompt("What is it?"), Sampling(count=1))


@pytest.fixture
def gpu_calls(monkeypatch):
    """`spaces.GPU` as ZeroGPU runs it: a fork, pickled arguments and results, a new thread, and errors lost."""
    durations = []

    def gpu(task, duration):
        def work(pipe):
            with ThreadPoolExecutor(1) as thread:
                pipe.send(thread.submit(task, *pipe.recv()).result())

        def call(*arguments):
            durations.append(duration(*arguments))
            ours, theirs = multiprocessing.Pipe()
            worker = multiprocessing.get_context("fork").Process(target=work, args=[theirs], daemon=True)
            worker.start()
            theirs.close()
            try:
                ours.send(arguments)
                assert ours.poll(300), "the worker hung"
                return ours.recv()
            finally:
                worker.kill()
                worker.join()

        return call

    monkeypatch.setattr(spaces, "GPU", gpu)
    return durations


class Witness:
    info = ModelInfo("witness", "", "cuda")

    def __init__(self, error=None):
        self.error, self.unpicklable = error, lambda: None

    def generate(self, photo, views, prompt, sampling):
        if self.error:
            raise self.error
        return [Candidate(str(os.getpid()), view, (-1.0,)) for view in views]

    def forget(self):
        pass


def test_only_generate_takes_the_gpu(gpu_calls):
    model = on_zerogpu(Witness(), 1000)
    model.prepare(*QUESTION[:2])
    model.forget()
    assert not gpu_calls
    candidates = model.generate(*QUESTION)
    assert [candidate.view for candidate in candidates] == QUESTION[1]
    assert candidates[0].text != str(os.getpid())
    assert gpu_calls == [15]


def test_only_the_rendered_views_reach_the_charged_call(monkeypatch):
    sent, photo = [], Photo.of(draw_label(["Soup"], size=(2000, 1500)))
    monkeypatch.setattr(spaces, "GPU", lambda *_, **__: lambda *arguments: sent.append(pickle.dumps(arguments)) or [])
    on_zerogpu(Witness(), 10_000).generate(photo, *QUESTION[1:])
    arrived = pickle.loads(sent[0])[0]
    assert len(sent[0]) < 100_000
    assert (arrived.render(View(90)), arrived.view_key(View(90))) == (
        photo.render(View(90), 10_000),
        photo.view_key(View(90)),
    )


def test_an_endpoint_on_zerogpu_declares_the_function_without_which_the_space_is_stopped():
    program = """from rosa_core import Assistant
Assistant(endpoint="http://127.0.0.1:9/v1", model="named").model
from spaces.zero.decorator import decorated_cache
assert decorated_cache"""
    subprocess.run(
        [sys.executable, "-c", program],
        env={**os.environ, "SPACES_ZERO_GPU": "true", "SPACES_ZERO_DEVICE_API_URL": "http://127.0.0.1:9"},
        check=True,
    )


def test_a_sentence_from_the_worker_reaches_the_user(gpu_calls):
    with pytest.raises(RosaError, match="the limit is 60 seconds"):
        on_zerogpu(Witness(RosaError("speech.too_long", seconds=60)), 1000).generate(*QUESTION)


def test_a_question_to_the_real_model_is_one_call(gpu_calls, assistant):
    hosted, photo = (
        assistant.using(on_zerogpu(assistant.model, assistant.model.prompter.max_pixels)),
        draw_label(["TOMATO", "SOUP"], angle=180),
    )
    hosted.prepare(photo)
    assert "tomato" in hosted.ask(photo, "What flavor is this soup?").text.lower()
    assert len(gpu_calls) == 1
