"""What a listener hears, on voices that take time and drop things as those of phones do."""

import re
import threading

import httpx
import pytest
from playwright.sync_api import expect

from rosa_core.assistant import Reading
from rosa_core.decoding.candidates import ModelInfo
from rosa_core.language.wording import say
from rosa_core.speech.recording import RATE, open_recording

LETTER = (
    "Dear reader,",
    *(
        f"{name} opens here. {name} goes on at some length. {name} ends, and so on."
        for name in ("Alpha", "Beta", "Gamma", "Delta")
    ),
)
DOSE_LABEL = ("Velmorin", "Take 1-2 tablets every 4-6 hrs.")


@pytest.fixture
def listener(app, visit):
    return visit(app.url, speech="device", device_voice=True)


@pytest.fixture
def letter(app, monkeypatch):
    monkeypatch.setattr(app.assistant, "read", lambda *_, **__: Reading(LETTER, (), 0))


def test_an_answer_that_cuts_off_working_is_heard_to_its_end(app, listener, label):
    listener.photograph(label())
    listener.heard_whole("Photo received")
    listener.page.evaluate("device.millisecondsACharacter = 20_000")
    listener.ask()
    listener.hears("Working")
    listener.page.evaluate("device.millisecondsACharacter = 20")
    listener.heard_whole("tomato soup")
    assert {(each["by"], each["session"]) for each in listener.said()} == {("device", "playback")}
    assert listener.spy("overlaps") == 0


def test_where_every_voice_is_the_default_a_plain_one_is_chosen(app, listener, label):
    names = ["Albert", "Bad News", "Daniel", "Eddy", "Samantha"]
    voices = [{"name": name, "lang": "en-GB" if name == "Daniel" else "en-US"} for name in names]
    listener.page.evaluate(
        "all => { device.voices = all.map(each => ({...each, default: true, localService: true})) }", voices
    )
    listener.photograph(label())
    assert listener.hears("Photo received")[0]["voice"] == "Samantha"


def test_one_press_asks_and_the_question_is_heard_whole_before_its_answer(app, listener, label, heard):
    listener.page.evaluate("device.millisecondsACharacter = 60")
    listener.photograph(label())
    listener.start_speaking()
    assert listener.page.evaluate("navigator.audioSession.type") == "play-and-record"
    listener.page.wait_for_function("spy.streams[0].getTracks()[0].readyState === 'ended'", polling=20)
    listener.press("Speak a question")  # meant to end it
    listener.heard_whole("tomato soup")
    assert "You asked: What flavour is it?" in listener.page.evaluate("device.finished")
    assert len(listener.spy("streams")) == len(heard) == 1
    assert listener.said("tomato soup")[0]["session"] == "playback"


def test_a_pause_for_breath_does_not_end_the_recording(app, visitor, label, heard, fakes):
    words_end = fakes.say("What kind of soup", 0.9, "is in this tin?", noise=0.003)
    visitor.photograph(label())
    visitor.start_speaking()
    visitor.hears("You asked")
    assert words_end < len(open_recording(heard[-1][0])) / RATE < words_end + 5


def test_a_screen_reader_gets_the_question_and_its_answer_as_one_message(app, visitor, label, heard):
    visitor.photograph(label())
    visitor.start_speaking()
    (said,) = visitor.hears("You asked")
    assert re.fullmatch(r"You asked: What flavour is it\? .*tomato soup.*", said["text"], re.I | re.S)


def test_repeat_is_of_the_last_answer_or_error_and_never_of_progress(app, visitor, label):
    visitor.ask()
    visitor.press("Repeat answer")
    visitor.hears("Take a photo first", 2)
    app.model.gate.clear()
    visitor.photograph(label())
    visitor.hears("Photo received")
    visitor.ask()
    visitor.press("Repeat answer")
    assert visitor.said()[-1]["text"] == say("status.nothing_to_repeat")


@pytest.mark.parametrize(
    ("speech", "words"),
    [
        ("reader", "Take 1 to 2 tablets every 4 to 6 hours."),
        ("device", "Take one to two tablets every four to six hours."),
        ("server", "Take one to two tablets every four to six hours."),
    ],
)
def test_figures_are_pronounced_and_shown_as_printed_above_a_smaller_reminder(app, visit, label, speech, words):
    visitor = visit(app.url, speech=speech, device_voice=True)
    visitor.photograph(label(*DOSE_LABEL, size=(960, 720)))
    visitor.ask("How many do I take?")
    visitor.hears(words)
    answer, reminder = visitor.answer.get_by_role("paragraph").all()
    expect(answer).to_have_text(DOSE_LABEL[1])
    expect(reminder).to_have_text(say("answer.medicine"))
    large, small = (each.evaluate("p => parseFloat(getComputedStyle(p).fontSize)") for each in (answer, reminder))
    assert large > 1.5 * small


def test_typing_starts_a_new_question_and_a_new_photo_clears_the_field(app, visitor, label):
    keyboard = visitor.page.keyboard
    visitor.photograph(label())
    visitor.question.press_sequentially("What is in this tin?\n")
    visitor.hears("tomato soup")
    keyboard.type("What brand?\n")
    expect(visitor.question).to_have_value("What brand?")
    for focus in (visitor.question.click, lambda: visitor.question.press_sequentially("")):
        visitor.press("Ask")
        focus()
        keyboard.type("How big?")
        expect(visitor.question).to_have_value("How big?")

    keyboard.press("Enter")
    keyboard.press("End")
    keyboard.type(" In grams?")
    expect(visitor.question).to_have_value("How big? In grams?")
    visitor.photograph(label())
    expect(visitor.question).to_have_value("")


def test_a_double_tap_asks_once(app, visitor, label, heard):
    visitor.photograph(label())
    visitor.question.fill("What is in this tin?")
    app.model.gate.clear()
    joins = []
    visitor.page.on("request", lambda request: "queue/join" in request.url and joins.append(request))
    visitor.button("Ask").dblclick()
    visitor.button("Ask").press("Enter")
    app.model.gate.set()
    visitor.hears("tomato soup")
    visitor.button("Speak a question").dblclick()
    visitor.hears("tomato soup", 2)
    assert (len(joins), len(heard), len(visitor.said("Working"))) == (2, 1, 2)


def test_repeat_read_everything_and_tell_me_more_work_typed_and_spoken(app, visitor, label, monkeypatch):
    visitor.photograph(label("tomato soup", "Heat gently"))
    visitor.ask("read everything, please")
    visitor.hears("Heat gently")
    app.model.reply = lambda *_: "A tin stands on a table."
    visitor.ask("Cuéntame más.")
    visitor.hears("A tin stands on a table")
    visitor.ask("Repeat")
    visitor.hears("A tin stands on a table", 2)
    monkeypatch.setattr(app.assistant, "hear", lambda *_, **__: "Could you repeat that?")
    visitor.start_speaking()
    visitor.hears("A tin stands on a table", 3)
    assert len(app.model.asked) == 1


def test_a_long_reading_pauses_at_a_sentence_and_moves_by_paragraph(listener, label, letter, axe):
    def next_said(button):
        count = len(listener.said())
        listener.press(button)
        listener.page.wait_for_function("count => spy.said.length > count", arg=count, polling=20)
        return listener.said()[count]["text"]

    listener.photograph(label())
    listener.page.evaluate("device.millisecondsACharacter = 20")
    listener.press("Read all the text")
    listener.hears("Alpha opens")
    listener.page.evaluate("device.millisecondsACharacter = 20_000")
    listener.hears("Alpha goes on")
    listener.press("Pause or resume")
    axe(listener.page)
    assert next_said("Pause or resume") == "Alpha goes on at some length."
    assert [next_said("Next paragraph") for _ in range(2)] == ["Beta opens here.", "Gamma opens here."]
    assert next_said("Previous paragraph") == "Beta opens here."
    assert next_said("Repeat answer") == "Dear reader,"

    listener.button("Pause or resume").focus()
    listener.page.evaluate("document.getElementById('more').click()")
    listener.has_focus_on("Speak a question")
    expect(listener.button("Pause or resume")).to_be_hidden()


def test_with_a_screen_reader_a_long_reading_is_announced_and_focused(visitor, label, letter):
    visitor.photograph(label())
    visitor.press("Read all the text")
    visitor.hears(say("status.reading_ready", count=len(LETTER)))
    expect(visitor.answer.get_by_text("Dear reader")).to_be_focused()
    assert not visitor.said("Alpha")


def test_a_change_of_where_photos_go_is_told_before_one_goes(app, visitor, label, monkeypatch):
    visitor.sees("stay on this computer")
    monkeypatch.setattr(app.model, "info", ModelInfo("fake", "0", "models.example", remote=True))
    visitor.photograph(label())
    visitor.hears(say("server.moved", host="models.example"))
    visitor.sees("sent on to the model server at models.example")
    assert not app.model.asked and not app.model.prepared
    visitor.ask()
    visitor.hears("tomato soup")


def test_a_sample_that_could_not_be_fetched_is_not_called_kept(visitor):
    visitor.page.context.set_offline(True)
    visitor.press("A tin, upside down")
    visitor.hears(say("status.sample_offline"))
    assert not visitor.said("kept")


def test_a_frozen_server_is_reported_within_thirty_seconds_and_a_slow_one_is_not(app, visitor, label, monkeypatch):
    page, release = visitor.page, threading.Event()
    monkeypatch.setattr(app.assistant, "hear", lambda *_, **__: release.wait(120) and "What is it?")
    visitor.photograph(label())
    page.clock.install()
    with page.expect_request("**/rosa_api/hear?*"):
        visitor.start_speaking()
    for _ in range(8):
        with page.expect_request_finished(lambda request: "app_id" in request.url):
            page.clock.run_for(5000)
    assert not visitor.said("cannot reach")
    page.route("**/app_id", lambda _: None)
    page.clock.run_for(29_000)
    assert visitor.said("cannot reach the server")
    release.set()


def test_how_i_read_it_works_when_the_server_has_lost_the_photo(app, visitor, label):
    with visitor.page.expect_response("**/rosa_api/photos?*") as upload:
        visitor.photograph(label())
    visitor.ask()
    visitor.sees("the way I read it")
    httpx.delete(f"{app.url}rosa_api/photos/{upload.value.json()['photo']}")
    visitor.page.get_by_text("How I read it").click()
    expect(visitor.page.locator("#views img:not([src])")).to_have_count(0)
