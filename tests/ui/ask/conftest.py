from pathlib import Path

import pytest
from playwright.sync_api import expect

HERE = Path(__file__).parent


class Visitor:
    """Uses the page by the names that a screen reader gives, and knows what was said."""

    def __init__(self, page, frame=None):
        self.page, self.frame = page, frame or page
        self.answer = self.frame.get_by_role("region", name="Answer", exact=True)
        self.question = self.frame.get_by_role("textbox", name="Your question")
        page.on("filechooser", lambda _: None)  # caught from the start, or one opened by a key can slip by
        self.frame.locator("#take").wait_for()

    def button(self, name):
        return self.frame.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def choose(self, name):
        self.frame.get_by_role("radio", name=name).check()

    def photograph(self, content, button="Take a photo", kind="image/jpeg"):
        with self.page.expect_file_chooser() as opened:
            self.press(button)
        opened.value.set_files({"name": "photo", "mimeType": kind, "buffer": content})

    def ask(self, question="What is in this tin?"):
        self.question.fill(question)
        self.press("Ask")

    def start_speaking(self):
        self.press("Speak a question")
        self.sees("Listening")

    def keep_speaking(self, milliseconds=600):
        self.page.wait_for_timeout(milliseconds)  # the length of the recording

    def sees(self, text):
        expect(self.frame.get_by_text(text).filter(visible=True).first).to_be_visible()

    def hears(self, text, times=1):
        """Wait until `text` has been said that often, and give each saying."""
        sayings = "spy.said.filter(each => each.text.includes(text))"
        self.frame.wait_for_function(f"([text, times]) => {sayings}.length >= times", arg=[text, times], polling=20)
        return self.said(text)

    def said(self, text=""):
        return [each for each in self.spy("said") if text in each["text"]]

    def heard_whole(self, text):
        """Wait until the device's voice has got to the end of `text`."""
        self.frame.wait_for_function("text => device.finished.some(each => each.includes(text))", arg=text, polling=20)

    def spy(self, name):
        return self.frame.evaluate(f"spy.{name}")

    def devices_are_released(self):
        return self.spy("streams.flatMap(stream => stream.getTracks()).every(track => track.readyState === 'ended')")

    def has_focus_on(self, name):
        expect(self.button(name)).to_be_focused()


@pytest.fixture
def visit(open_page):
    """`visit(url)` is a `Visitor` with the screen reader as the voice; `speech=None` leaves the choice to the page."""

    def start(url, *, speech="reader", device_voice=False, scripts=(), frame_of=None, **options):
        scripts = [(HERE / "spy.js").read_text(), *scripts]
        if device_voice:
            scripts.append((HERE / "device_voice.js").read_text())
        if speech:
            scripts.append(f"localStorage['rosa.speech'] ??= '{speech}'")
        page = open_page(url, scripts=scripts, **options)
        return Visitor(page, frame_of and frame_of(page))

    return start


@pytest.fixture
def visitor(app, visit):
    return visit(app.url)


@pytest.fixture
def heard(app, monkeypatch):
    """Every recording is heard as "What flavour is it?", and is added to this list."""
    recordings = []

    def hear(audio, language):
        recordings.append((audio, language))
        return "What flavour is it?"

    monkeypatch.setattr(app.assistant, "hear", hear)
    return recordings
