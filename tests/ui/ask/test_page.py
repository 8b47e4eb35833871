"""The Ask page in Chromium, as someone who cannot see it would use it."""

import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import gradio as gr
import httpx
import numpy as np
import pytest
import segno
from gradio_client import Client
from PIL import ExifTags, Image
from playwright.sync_api import expect

from benchmarks.drawing import draw_label
from rosa_core.assistant import Reading
from rosa_core.language.wording import say
from rosa_core.paths import ASSETS
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import View
from rosa_core.scene import Side

START_TONE, END_TONE = [587, 880], [880, 587]


def words_seen(photo):
    return " ".join(line.text for line in Side.of(photo).glance.lines)


def encoded(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def stop_the_clock(page):
    """From here the page's timers move only when the test moves them."""
    page.clock.install(time=datetime(2030, 1, 1))
    page.clock.pause_at(datetime(2030, 1, 2))


# Photos


def test_the_rear_camera_opens_in_one_action_and_no_camera_mirrors_text(app, visitor, label):
    with visitor.page.expect_file_chooser() as opened:
        visitor.page.keyboard.press("Enter")
    assert opened.value.element.get_attribute("capture") == "environment"
    opened.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": label()})
    visitor.ask()
    visitor.hears("tomato soup")
    assert "tomato soup" in words_seen(app.model.asked[-1].photo)

    visitor.press("Live camera")
    visitor.press("Capture")
    visitor.hears("Photo received", 2)
    visitor.press("Close camera")
    assert visitor.devices_are_released()
    visitor.ask()
    expect(visitor.answer).to_contain_text("GREEN TEA")
    assert "GREEN TEA" in words_seen(app.model.asked[-1].photo)


def test_a_camera_photo_is_sent_upright_with_its_pixels_and_without_its_place(app, visitor, monkeypatch):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "S"
    received = []
    visitor.page.route("**/rosa_api/photos?*", lambda route: received.append(route.request.post_data_buffer))
    with visitor.page.expect_request("**/rosa_api/photos?*"):
        visitor.photograph(encoded(Image.new("RGB", (4032, 3024), "white"), exif=exif))
    visitor.hears("Photo received")
    sent = Image.open(io.BytesIO(received[0]))
    assert sent.size == (3024, 4032)
    assert not sent.getexif()


@pytest.mark.parametrize("kind", ["TIFF", "PNG", "WEBP", "AVIF", "HEIC"])
def test_no_other_format_takes_its_place_along(app, visitor, kind, request):
    exif, latitude = Image.Exif(), (51.0, 28.0, 1234567 / 100_000)
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = latitude
    exif[ExifTags.Base.Make] = "Phone"
    xmp = b'<x exif:GPSLatitude="51,28.2057N"><exif:GPSLongitude>0,0.0883W</exif:GPSLongitude></x>'
    if kind == "HEIC":  # no encoder is installed, so the metadata goes into a box of its own
        notes = b"Exif\0\0" + exif.tobytes()[6:] + xmp
        file = (request.getfixturevalue("shared") / "media/photo.heif").read_bytes()
        file += (8 + len(notes)).to_bytes(4) + b"free" + notes
    else:
        file = encoded(draw_label(["tomato soup"]), kind, exif=exif.tobytes(), xmp=xmp)
    seconds = [number.to_bytes(4, order) for number in (1234567,) for order in ("big", "little")]
    assert any(each in file for each in seconds)

    with visitor.page.expect_request("**/rosa_api/photos?*") as upload:
        visitor.page.route("**/rosa_api/photos?*", lambda route: route.continue_())
        visitor.photograph(file, "Choose a saved photo", kind=f"image/{kind.lower()}")
    visitor.hears("Photo received")
    sent = upload.value.post_data_buffer
    assert not any(each in sent for each in (*seconds, b"28.2057", b"0.0883"))
    assert open_photo(sent).key == open_photo(file).key


def test_a_photo_that_cannot_be_opened_is_reported_before_any_question(app, visitor, label):
    bad = {"photo.not_a_photo": b"a letter", "photo.empty": b"", "photo.damaged": label()[:9000]}
    for key, content in bad.items():
        visitor.photograph(content, "Choose a saved photo")
        visitor.hears(say(key))
        visitor.has_focus_on("Take a photo")
    visitor.ask()
    visitor.hears("Take a photo first")
    assert not visitor.said("received")
    assert not app.model.asked

    visitor.photograph(encoded(draw_label(["tomato soup"]), "TIFF"), kind="image/tiff")  # no browser decodes it
    visitor.ask()
    visitor.hears("tomato soup")
    expect(visitor.page.get_by_role("img", name="Your photo")).to_be_visible()


def test_advice_and_codes_come_with_the_photo_and_never_block_asking(app, visitor, label):
    visitor.photograph(encoded(Image.open(io.BytesIO(label())).point(lambda shade: shade // 40)))
    (advice,) = visitor.hears("too dark")
    assert re.search("light|phone", advice["text"])
    assert not re.search(r"\b(left|right|top|bottom)\b", advice["text"])
    visitor.ask()
    expect(visitor.answer).not_to_contain_text("Nothing yet", use_inner_text=True)
    assert app.model.asked

    code, content = io.BytesIO(), "<a href='/there'>a code</a>"
    segno.make_qr(content).save(code, kind="png", scale=10)
    visitor.photograph(code.getvalue(), kind="image/png")
    visitor.hears(content)
    expect(visitor.page.locator("#photo-note")).to_contain_text(content)
    assert visitor.page.locator("#ask a").count() == 0


def test_a_sample_is_answered_in_one_tap_and_shown_the_way_it_was_read(app, visitor):
    with visitor.page.expect_request("**/view?*") as view:
        visitor.press("A tin, upside down")
    visitor.hears("TOMATO SOUP")
    assert abs(view.value.post_data_json["angle"] - 180) <= 10
    visitor.sees("Your photo, the way I read it")

    visitor.choose("ROSA as published")
    visitor.press("Ask")
    visitor.hears("TOMATO SOUP", 2)
    assert list(app.model.asked[-1].views) == [View(0), View(90), View(180), View(270)]
    visitor.page.get_by_text("How I read it").click()
    outlined = visitor.page.get_by_role("img", name="with that print outlined")
    expect(outlined).to_have_js_property("naturalWidth", 600)
    colours = np.asarray(Image.open(io.BytesIO(outlined.screenshot())).convert("RGB"), dtype=int)
    assert (np.abs(colours - (230, 230, 0)).max(axis=2) < 70).sum() > 100
    expect(visitor.page.locator("#quote")).to_contain_text("TOMATO SOUP")
    expect(visitor.page.locator("#views h3")).to_have_count(5)
    expect(visitor.page.locator("#views li").first).to_have_text("tomato soup (likelihood 0.99, samples: 5)")
    expect(visitor.page.locator("#views img[src]")).to_have_count(5)


# Spoken questions


def test_two_activations_give_an_answer_and_nothing_speaks_into_the_microphone(app, visitor, label, heard, monkeypatch):
    assert not visitor.spy("prompted")
    may_look, real_look = threading.Event(), app.assistant.look
    monkeypatch.setattr(app.assistant, "look", lambda *a, **k: may_look.wait(60) and real_look(*a, **k))
    keyboard = visitor.page.keyboard

    with visitor.page.expect_file_chooser() as opened:
        keyboard.press("Enter")
    opened.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": label("TOMATO SOUP", fill=1.6)})
    visitor.has_focus_on("Speak a question")
    as_announced = visitor.button("Speak a question").aria_snapshot()
    keyboard.press("Enter")
    visitor.sees("Listening")
    assert visitor.spy("tones")[-2:] == START_TONE
    may_look.set()  # the advice arrives while the microphone is open
    expect(visitor.page.locator("#photo-note")).to_be_visible()
    assert visitor.button("Speak a question").aria_snapshot() == as_announced

    expect(visitor.answer).not_to_contain_text("Nothing yet", use_inner_text=True)
    assert app.model.asked[0].prompt.question == "What flavour is it?"
    assert visitor.spy("tones")[-2:] == END_TONE
    assert visitor.devices_are_released()
    assert visitor.spy("intoMicrophone") == []
    assert len(visitor.hears(visitor.page.locator("#photo-note").inner_text())) == 1
    visitor.has_focus_on("Speak a question")

    # What was heard is said, shown and open to correction.
    visitor.hears("You asked: What flavour is it?")
    expect(visitor.question).to_have_value("What flavour is it?")
    visitor.ask("What brand is it?")
    expect(visitor.page.locator("#earlier li")).to_have_count(1)
    expect(visitor.answer).not_to_contain_text("Nothing yet", use_inner_text=True)
    assert "What brand is it?" in [each.prompt.question for each in app.model.asked]
    assert len(heard) == 1


def test_silence_is_not_a_question(app, visit, label):
    silent_microphone = """navigator.mediaDevices.getUserMedia = async () => {
        const context = new AudioContext(), microphone = context.createMediaStreamDestination();
        const nothing = new ConstantSourceNode(context, {offset: 0});
        nothing.connect(microphone);
        nothing.start();
        return microphone.stream;
    }"""
    visitor = visit(app.url, scripts=[silent_microphone])
    visitor.photograph(label())
    visitor.start_speaking()
    visitor.keep_speaking(1000)
    with visitor.page.expect_response("**/rosa_api/hear?*"):
        visitor.press("Speak a question")
    visitor.hears("I did not hear a question")
    assert not app.model.asked


def test_without_a_microphone_or_camera_the_page_says_so_and_typing_works(app, visit, label):
    visitor = visit(app.url, permissions=[])
    visitor.photograph(label())
    visitor.press("Live camera")
    visitor.hears("take or choose a photo")
    for name, key in (("NotAllowedError", "status.microphone_denied"), ("NotFoundError", "status.microphone_missing")):
        refuse = "name => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', name)) }"
        visitor.page.evaluate(refuse, name)
        visitor.press("Speak a question")
        visitor.hears(say(key))
        expect(visitor.question).to_be_focused()
    visitor.page.keyboard.type("What is it?\n")
    visitor.hears("tomato soup")


def test_a_recording_ends_by_itself_at_the_limit_and_a_new_photo_discards_one(app, visitor, label, heard):
    visitor.photograph(label())
    visitor.start_speaking()
    visitor.photograph(label())
    visitor.hears("Photo received", 2)
    assert visitor.devices_are_released()
    assert not heard

    visitor.page.clock.install()
    visitor.start_speaking()
    visitor.keep_speaking()
    visitor.page.clock.fast_forward(60_000)
    visitor.hears("tomato soup")
    assert visitor.devices_are_released()


# Voices


@pytest.mark.parametrize("voice", ["reader", "server", "device"])
def test_each_answer_is_said_once_by_one_voice_even_when_it_equals_the_last(app, visit, label, voice):
    visitor = visit(app.url, speech="reader" if voice == "reader" else None, device_voice=voice != "server")
    expect(visitor.page.get_by_role("radio", name=say(f"page.speech_{voice}"))).to_be_checked()
    visitor.photograph(label())
    for times in (1, 2):
        visitor.ask()
        visitor.hears("tomato soup", times)
        visitor.sees("Your photo, the way I read it")
    assert len(visitor.said("tomato soup")) == 2
    assert {each["by"] for each in visitor.said()} == {voice}
    assert {each.get("voice") for each in visitor.said()} <= {"Local", None}
    assert visitor.spy("overlaps") == 0


def test_the_screen_reader_takes_over_from_a_voice_that_fails(app, visit, label, monkeypatch):
    monkeypatch.setattr(app.assistant, "speak", failing(OSError()))
    visitor = visit(app.url, speech="server", device_voice=True)
    visitor.photograph(label())
    visitor.ask()
    visitor.hears("tomato soup")
    expect(visitor.answer).to_contain_text("tomato soup")

    visitor.choose("This device's voice")
    for times, trouble in enumerate(("error", "mute"), start=2):
        visitor.page.evaluate("trouble => { device.trouble = trouble }", trouble)
        visitor.press("Repeat answer")
        visitor.hears("tomato soup", times)
    assert [each["by"] for each in visitor.said("tomato soup")] == ["reader"] * 3


def test_the_rate_is_remembered_and_repeat_and_stop_need_no_server(app, visit, label):
    visitor = visit(app.url, speech="server")
    visitor.page.get_by_role("slider", name="Speech rate").press("End")
    visitor.page.reload()
    expect(visitor.page.get_by_role("slider", name="Speech rate")).to_have_value("3")
    visitor.photograph(label())
    visitor.ask()
    visitor.hears("tomato soup")

    visitor.page.context.set_offline(True)
    visitor.press("Repeat answer")
    assert [(each["by"], each["rate"]) for each in visitor.hears("tomato soup", 2)] == [("server", 3)] * 2
    visitor.page.get_by_role("slider", name="Speech rate").press("Home")
    visitor.press("Repeat answer")
    assert visitor.hears("tomato soup", 3)[-1]["rate"] == 0.5
    visitor.press("Stop speaking")
    assert visitor.spy("sounds.every(sound => sound.paused && !sound.ended)")
    visitor.press("Ask")
    assert visitor.hears("I cannot reach the server")[0]["by"] == "server"


# Waiting and failing


def test_each_stage_is_signalled_within_a_second_and_a_long_wait_is_not_silent(app, visitor, label):
    app.model.gate.clear()
    name = httpx.post(f"{app.url}rosa_api/photos", content=label(), timeout=60).json()["photo"]
    with ThreadPoolExecutor() as threads:
        ahead = threads.submit(Client(app.url, verbose=False).predict, name, api_name="/ask")
        while not app.model.asked:
            visitor.page.wait_for_timeout(20)
        stop_the_clock(visitor.page)

        visitor.photograph(label())
        assert visitor.spy("tones")
        visitor.hears("Photo received")
        visitor.page.evaluate(
            """() => { const Real = EventSource; window.EventSource = class extends Real { constructor(url) {
                super(url); this.addEventListener("message", () => console.log("in the queue")) } } }"""
        )
        with visitor.page.expect_console_message(lambda message: message.text == "in the queue"):
            visitor.ask()
            assert visitor.said("Working")
        visitor.page.clock.run_for(1000)
        assert len(visitor.said("Waiting in line. You are number 1.")) == 1
        visitor.page.clock.run_for(20_000)
        assert len(visitor.said("Waiting in line")) == 5

        app.model.gate.set()
        ahead.result()
    expect(visitor.answer).to_contain_text("tomato soup")

    app.model.gate.clear()
    asked = len(app.model.asked)
    visitor.ask()
    while len(app.model.asked) == asked or not visitor.said("Still working"):
        visitor.page.clock.run_for(5000 if len(app.model.asked) > asked else 0)
    app.model.gate.set()
    expect(visitor.answer).to_contain_text("tomato soup")
    said = len(visitor.said())
    visitor.page.clock.run_for(20_000)
    assert len(visitor.said()) == said


def test_a_new_photo_removes_the_old_answer_and_a_late_answer_is_never_said(app, visitor, label):
    app.model.reply = lambda photo, _: words_seen(photo).lower()
    visitor.photograph(label())
    visitor.ask()
    visitor.hears("tomato soup")
    visitor.photograph(label("BAKED BEANS"))
    expect(visitor.answer).not_to_contain_text("tomato soup")
    visitor.press("Repeat answer")
    assert len(visitor.said("tomato soup")) == 1

    app.model.gate.clear()
    app.model.asked.clear()
    visitor.ask()
    while not app.model.asked:
        visitor.page.wait_for_timeout(20)
    with visitor.page.expect_request(lambda request: request.method == "DELETE"):
        visitor.photograph(label("GREEN TEA"))
    app.model.gate.set()
    visitor.ask()
    visitor.hears("GREEN TEA")
    assert not visitor.said("baked beans")
    assert "baked beans" not in visitor.page.content()


def test_failures_are_plain_sentences_that_keep_the_photo_the_question_and_the_focus(
    app, visitor, label, heard, monkeypatch
):
    page, answers = visitor.page, 1
    visitor.photograph(label())
    visitor.has_focus_on("Speak a question")
    visitor.ask()
    visitor.hears("tomato soup")
    troubles = {
        "server.failed": lambda patch: patch.setattr(app.model, "reply", failing(RuntimeError("CUDA error"))),
        "server.quota": lambda patch: patch.setattr(
            app.model, "reply", failing(gr.Error("<a>Sign up</a>", title="ZeroGPU quota exceeded"))
        ),
        "server.busy": lambda patch: patch.setattr(app.blocks._queue, "max_size", 0),
        "status.offline": lambda _: page.context.set_offline(True),
    }
    for key, start in troubles.items():
        with monkeypatch.context() as patch:
            start(patch)
            visitor.press("Ask")
            assert [each["text"] for each in visitor.hears(say(key))] == [say(key)]
        page.context.set_offline(False)
        expect(visitor.answer).not_to_contain_text("tomato soup")
        visitor.has_focus_on("Ask")
        page.keyboard.press("Enter")
        visitor.hears("tomato soup", answers := answers + 1)
        assert app.model.asked[-1].prompt.question == "What is in this tin?"

    # A photo and a recording made with no network at all are kept too.
    page.context.set_offline(True)
    visitor.photograph(label("GREEN TEA"))
    visitor.hears(say("status.offline"), 2)
    visitor.start_speaking()
    visitor.keep_speaking()
    visitor.press("Speak a question")
    visitor.hears(say("status.offline"), 3)
    page.context.set_offline(False)
    visitor.press("Ask")
    expect(visitor.answer).to_contain_text("GREEN TEA")
    assert "What flavour is it?" in [each.prompt.question for each in app.model.asked]

    # Focus inside something that goes away moves to a control.
    page.get_by_text("How I read it").focus()
    page.evaluate("document.getElementById('more').click()")
    visitor.has_focus_on("Speak a question")


# Answers


def test_follow_ups_know_earlier_turns_without_a_new_upload_and_leave_out_withheld_guesses(app, visitor, label):
    uploads = []
    visitor.page.on("response", lambda response: "/rosa_api/photos?" in response.url and uploads.append(response))
    visitor.photograph(label("tomato soup", "Heat for 4 minutes"))
    visitor.ask()
    visitor.hears("tomato soup")

    app.model.reply, app.model.finished = lambda *_: "wild guess", False
    visitor.ask("What brand is it?")
    visitor.hears("I cannot tell")
    assert not visitor.said("wild guess")
    expect(visitor.answer).not_to_contain_text("wild guess")

    app.model.reply, app.model.finished = lambda *_: "4 minutes", True
    visitor.ask("And how long do I cook it?")
    visitor.hears("Heat for 4 minutes")
    assert app.model.asked[-1].prompt.history == (("What is in this tin?", "tomato soup"),)
    assert len(uploads) == 1

    httpx.delete(f"{app.url}rosa_api/photos/{uploads[0].json()['photo']}")  # as after a long pause
    visitor.press("Ask")
    visitor.hears("Heat for 4 minutes", 2)
    assert len(uploads) == 2

    visitor.photograph(label("GREEN TEA"))
    visitor.ask()
    visitor.hears("GREEN TEA")
    assert app.model.asked[-1].prompt.history == ()
    visitor.page.get_by_text("Earlier answers").click()
    earlier = visitor.page.locator("#earlier li")
    expect(earlier).to_have_count(4)
    expect(earlier.last).to_contain_text("Photo 1: What is in this tin?tomato soup")
    assert "wild guess" not in visitor.page.locator("#earlier").text_content()


def test_tell_me_more_and_a_long_reading_are_real_text_said_in_pieces(app, visit, label, monkeypatch):
    visitor = visit(app.url, speech="device", device_voice=True)
    visitor.page.evaluate("device.millisecondsACharacter = 1")
    visitor.photograph(label("TOMATO SOUP", "Heat gently", angle=180))
    app.model.reply = lambda *_: "A tin stands on a table."
    visitor.press("Tell me more")
    assert len(visitor.hears("A tin stands on a table")) == 1
    expect(visitor.answer).to_contain_text("A tin stands on a table")
    visitor.press("Read all the text")
    visitor.hears("Heat gently")
    expect(visitor.answer).to_contain_text(re.compile(r"TOMATO SOUP\s*Heat gently"))

    paragraphs = ("Dear reader,", "Take 0.5 ml twice a day. " * 30, "word " * 100 + "x" * 450)
    monkeypatch.setattr(app.assistant, "read", lambda *_, **__: Reading(paragraphs, ("That was all.",), 0))
    before = len(visitor.said())
    visitor.press("Read all the text")
    visitor.hears("That was all")
    pieces = [each["text"] for each in visitor.said()[before:] if "orking." not in each["text"]]
    assert max(map(len, pieces)) <= 201
    assert "".join("".join(pieces[31:]).split()) == "word" * 100 + "x" * 450 + "Thatwasall."
    assert pieces.count("Take zero point five milliliters twice a day.") == 30
    expect(visitor.answer.get_by_role("paragraph")).to_have_count(4)


def test_text_stays_text(app, visit, label):
    markup = "<img src=x onerror=alert()> **b** ${x+y} {{x}} [[slnc x]] {question}"
    app.model.reply = lambda *_: markup
    visitor = visit(app.url, speech="device", device_voice=True)
    visitor.photograph(label())
    for times in (1, 2):
        visitor.ask(markup)
        visitor.hears("< img src=x onerror=alert()> **b** ${x+y} {{x}} [ [slnc x]]", times)
    expect(visitor.answer).to_contain_text(markup)
    expect(visitor.page.locator("#earlier h3")).to_have_text(f"Photo 1: {markup}")
    expect(visitor.page.locator("#views b").first).to_have_text(markup)
    assert visitor.page.locator("img[src=x]").count() == 0


# Language, privacy and looks


def test_the_language_follows_the_browser_until_it_is_chosen(app, visit, label, heard):
    visitor = visit(app.url, locale="es-AR", speech=None, device_voice=True)
    page = visitor.page
    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.get_by_role("radio", name="La voz del servidor")).to_be_checked()  # its Spanish voice is not local
    expect(page.get_by_text(say("page.english_only", "es"))).to_be_hidden()
    visitor.photograph(b"x", "Tomar una foto")
    visitor.hears(say("photo.not_a_photo", "es"))
    app.model.reply = lambda *_: "crema de verduras"
    visitor.photograph(label(), "Tomar una foto")
    visitor.press("Decir una pregunta")
    visitor.sees("Escuchando")
    visitor.keep_speaking()
    visitor.press("Decir una pregunta")
    visitor.hears(say("answer.unsure", "es", answer="crema de verduras"))
    assert heard[0][1] == "es"

    page.get_by_role("tab", name="Evaluación").click()
    expect(page.locator("#evaluation:lang(en)")).to_be_visible()
    page.get_by_role("tab", name="Preguntar").click()
    expect(page.locator("#answer:lang(es)")).to_be_visible()
    expect(page.get_by_role("region", name="Respuesta")).to_contain_text("crema de verduras")

    visitor.choose("English")
    page.reload()
    visitor.has_focus_on("Take a photo")
    expect(page.locator("html")).to_have_attribute("lang", "en")


def test_no_third_party_is_called_and_nothing_asked_is_stored(app, visit, label, heard):
    visitor = visit(app.url, speech="server")
    addresses, blocked = [], []
    visitor.page.on("request", lambda request: addresses.append(urlsplit(request.url.removeprefix("blob:"))))
    visitor.page.on("console", lambda message: "Content Security" in message.text and blocked.append(message.text))
    visitor.page.reload()
    visitor.sees("stay on this computer")
    visitor.photograph(label())
    visitor.start_speaking()
    visitor.keep_speaking()
    visitor.press("Speak a question")
    visitor.hears("tomato soup")
    assert {address.netloc for address in addresses if address.scheme != "data"} == {urlsplit(app.url).netloc}
    assert not blocked
    stored = visitor.page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
    assert "flavour" not in stored and "soup" not in stored
    assert visitor.page.evaluate("indexedDB.databases()") == []


@pytest.mark.parametrize(("scheme", "width", "text_size"), [("light", 1280, 100), ("dark", 320, 200)])
def test_every_state_meets_wcag(app, visit, label, axe, scheme, width, text_size):
    visitor = visit(app.url, color_scheme=scheme, viewport={"width": width, "height": 800})
    page = visitor.page
    page.add_style_tag(content=f"html {{ font-size: {text_size}% !important }}")
    axe(page)
    visitor.press("Live camera")
    visitor.hears("GREEN TEA")
    axe(page)
    visitor.ask("When does this expire?")
    visitor.hears("Turn it slowly")
    axe(page)
    visitor.press("Close camera")
    visitor.photograph(label("TOMATO SOUP", fill=1.6))
    expect(page.locator("#photo-note")).to_be_visible()
    visitor.start_speaking()
    axe(page)
    visitor.press("Stop speaking")
    for _ in range(2):
        visitor.ask()
        expect(page.get_by_text("How I read it")).to_be_visible()
    page.get_by_text("How I read it").click()
    page.get_by_text("Earlier answers").click()
    visitor.choose("Español")
    axe(page)
    visitor.photograph(b"", "Tomar una foto")
    visitor.hears(say("photo.empty", "es"))
    axe(page)


def test_a_hosted_page_works_in_an_iframe_under_a_root_path_and_says_where_photos_go(
    serve, fake_assistant, visit, label, monkeypatch, tmp_path
):
    monkeypatch.setattr("rosa_core.ui.ask.get_space", lambda: "someone/rosa")
    assistant = fake_assistant(remote=True, runs_on="models.example", english_only=True)
    inner = serve(assistant, root_path="/rosa")
    (tmp_path / "index.html").write_text("<iframe style='width: 100%; height: 95vh'></iframe>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as outer:
        threading.Thread(target=outer.serve_forever).start()
        outside = []

        def proxy(route):
            """Strips the root path, as a reverse proxy does."""
            if not route.request.url.startswith(f"{inner}rosa/"):
                outside.append(route.request.url)
            route.continue_(url=route.request.url.replace(f"{inner}rosa/", inner))

        def embed(page):
            outer.shutdown()
            page.context.route(f"{inner}**", proxy)
            page.evaluate("url => { document.querySelector('iframe').src = url }", f"{inner}rosa/")
            return page.wait_for_selector("iframe").content_frame()

        visitor = visit(f"http://localhost:{outer.server_port}/", speech=None, frame_of=embed)
    visitor.sees(re.compile("hosted server, the Hugging Face Space someone/rosa.* model server at models.example"))
    visitor.photograph(label())
    visitor.ask()
    visitor.hears("tomato soup")
    visitor.choose("Español")
    visitor.sees(say("page.english_only", "es"))
    assert visitor.frame.evaluate("document.querySelector('[rel=manifest]').href") == f"{inner}rosa/manifest.json"
    assert not outside


def test_the_page_can_be_added_to_the_home_screen(app, visitor):
    devtools = visitor.page.context.new_cdp_session(visitor.page)
    problems = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {problem["errorId"] for problem in problems} <= {"in-incognito"}
    assert devtools.send("Page.getAppManifest")["manifest"]["startUrl"] == app.url


def test_an_upside_down_tin_and_a_spoken_question_get_the_real_models_answer_aloud(serve, assistant, visit):
    assistant.warm_up()
    visitor = visit(serve(assistant), speech=None, is_mobile=True, viewport={"width": 390, "height": 844})
    visitor.photograph((ASSETS / "samples/soup.jpg").read_bytes())
    with visitor.page.expect_response("**/rosa_api/hear?*") as heard:
        visitor.start_speaking()
    assert "what kind of" in heard.value.text().lower()
    expect(visitor.answer).to_contain_text(
        re.compile(r"Answer\s*(I think )?(Three Acres. )?tomato", re.I), use_inner_text=True
    )
    (said,) = visitor.hears(visitor.page.locator("#answer-text p").first.inner_text().split(". ")[0])
    assert said["by"] == "server"
