"""A served app, real Chromium with a fake camera and microphone, and an accessibility check."""

import io
import threading
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import FakeDevices, launch_chromium
from benchmarks.drawing import draw_label
from rosa_core import Assistant
from rosa_core.decoding.candidates import Candidate, ModelInfo
from rosa_core.ui.server import launch

PATIENCE_SECONDS = 120  # for a busy machine; nothing that passes waits this long
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
SMALL_TARGETS = """() => [...document.querySelectorAll("button, input, select, summary, [role=tab]")]
    .filter(control => control.checkVisibility({visibilityProperty: true}) && !control.closest("[aria-hidden=true]"))
    .map(control => control.closest("label") ?? control)
    .filter(target => Math.min(target.offsetWidth, target.offsetHeight) < 48)
    .map(target => target.outerHTML.slice(0, 120))"""

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def serve():
    """`serve(assistant, **launch_options)` gives the address of an app on loopback."""
    apps = []

    def start(assistant, **options):
        apps.append(launch(assistant, server_name="127.0.0.1", prevent_thread_lock=True, quiet=True, **options))
        return apps[-1].local_url

    start.apps = apps
    yield start
    for app in apps:
        app.close(verbose=False)


@pytest.fixture(scope="session")
def label():
    """`label(*lines, angle=0)` is a JPEG of a label."""

    def draw(*lines, **options):
        file = io.BytesIO()
        draw_label(lines or ["tomato soup"], **{"size": (640, 480), **options}).save(file, "JPEG", quality=90)
        return file.getvalue()

    return draw


@pytest.fixture(scope="module")
def devices(tmp_path_factory):
    return tmp_path_factory.mktemp("devices")


@pytest.fixture
def fakes(devices, label):
    """The camera sees GREEN TEA and the microphone hears "What kind of soup is this?", until a test says otherwise."""
    fakes = FakeDevices(devices)
    fakes.film([label("GREEN TEA")])
    fakes.say("What kind of soup is this?")
    return fakes


@pytest.fixture(scope="module")
def browser(devices):
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright, FakeDevices(devices))
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, fakes):
    """`open_page(url, **context_options)` is a new visitor's page. Any uncaught script error fails the test."""
    contexts, errors = [], []

    def start(url, *, scripts=(), **options):
        defaults = {"locale": "en-US", "permissions": ["camera", "microphone"], "reduced_motion": "reduce"}
        contexts.append(browser.new_context(**defaults | options))
        contexts[-1].set_default_timeout(PATIENCE_SECONDS * 1000)
        for script in scripts:
            contexts[-1].add_init_script(script)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        return page

    yield start
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` asserts WCAG 2.2 AA, targets of 48 px and no sideways scrolling."""

    def check(page):
        results = Axe().run(page, options={"runOnly": WCAG_22_AA, "resultTypes": ["violations"]})
        assert not results.violations_count, results.generate_report()
        assert page.evaluate(SMALL_TARGETS) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways"

    return check


class FakeModel:
    """Says what it is told to, once `gate` is open, and keeps what it was asked."""

    def __init__(self, **info):
        self.info = ModelInfo(**{"name": "fake", "revision": "0", "runs_on": "cpu", **info})
        self.gate = threading.Event()
        self.reset()

    def reset(self):
        self.reply = lambda photo, prompt: "tomato soup"
        self.finished = True
        self.asked, self.prepared, self.forgotten = [], [], []
        self.gate.set()

    def prepare(self, photo, views):
        self.prepared.append(photo.key)

    def generate(self, photo, views, prompt, sampling):
        self.asked.append(SimpleNamespace(photo=photo, views=views, prompt=prompt))
        assert self.gate.wait(PATIENCE_SECONDS)
        text = self.reply(photo, prompt)
        return [Candidate(text, view, (-0.01,), self.finished) for view in views for _ in range(sampling.count)]

    def forget(self, key=None):
        self.forgotten.append(key)


@pytest.fixture(scope="session")
def fake_assistant():
    """`fake_assistant(**model_info)` is the real assistant on a `FakeModel`."""
    return lambda **info: Assistant().using(FakeModel(**info))


@pytest.fixture(scope="module")
def _app(serve, fake_assistant):
    assistant = fake_assistant()
    return SimpleNamespace(url=serve(assistant), assistant=assistant, model=assistant.model, blocks=serve.apps[-1])


@pytest.fixture
def app(_app):
    """A served app on a `FakeModel`: its `url`, `assistant`, `model` and Gradio `blocks`."""
    _app.model.reset()
    yield _app
    _app.model.gate.set()
