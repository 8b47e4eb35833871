"""The live camera, several sides and documents, in Chromium."""

import base64
import io
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from benchmarks.documents import typeset_pdf
from benchmarks.drawing import draw_label
from benchmarks.tins import turning, wrapped_label
from rosa_core.language.wording import say

EXPIRY = "When does this expire?"
FRONT, BACK = ("TOMATO SOUP", "Net weight 400 g"), ("Keep cool", "Use by 17 May 2029")


def hold_up(visitor, picture):
    file = io.BytesIO()
    (picture if isinstance(picture, Image.Image) else draw_label(picture, fill=0.7)).save(file, "JPEG", quality=90)
    visitor.page.evaluate("holdUp", f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}")


@pytest.fixture
def live(app, visit):
    """`live(picture)` is a visitor whose camera is open on it."""

    def start(picture, **options):
        visitor = visit(app.url, scripts=[Path(__file__).with_name("held_camera.js").read_text()], **options)
        hold_up(visitor, picture)
        visitor.press("Live camera")
        visitor.hears("Camera on")
        return visitor

    return start


def judged_frames(visitor, count):
    for _ in range(count):
        with visitor.page.expect_response("**/rosa_api/aim?*"):
            pass


def test_cues_are_the_phones_and_a_screen_reader_gets_one_in_three_seconds(app, live):
    label = draw_label(FRONT, angle=180, fill=0.5)
    visitor = live(label.point(lambda shade: shade // 30))
    visitor.hears("More light")
    assert visitor.page.evaluate("[phone.torch, phone.awake, phone.wishes.video.facingMode]") == [
        True,
        True,
        "environment",
    ]
    for cue, (right, down) in {"Left.": (-330, 0), "Lower.": (0, 290)}.items():
        moved = Image.new("RGB", label.size, label.getpixel((0, 0)))
        moved.paste(label, (right, down))
        hold_up(visitor, moved)
        visitor.hears(cue)
    times = [each["at"] for each in visitor.said()[1:]]
    assert min(later - earlier for earlier, later in pairwise(times)) >= 3000
    assert any(300 < tone < 1200 and tone % 1 for tone in visitor.spy("tones"))
    assert not app.model.asked and not app.model.prepared


def test_a_steady_frame_is_taken_and_said_once_and_disturbs_nothing(app, live):
    visitor = live(Image.new("RGB", (960, 720), "tan"))
    visitor.question.fill("What is in")
    hold_up(visitor, FRONT)
    visitor.hears("TOMATO SOUP")
    hold_up(visitor, ImageChops.offset(draw_label(FRONT, fill=0.7), 12, 0))
    judged_frames(visitor, 8)
    assert len(visitor.said("TOMATO SOUP")) == 1
    expect(visitor.question).to_be_focused()
    expect(visitor.question).to_have_value("What is in")

    # After an answer it rests until a press, and even then leaves the answer standing.
    visitor.ask("What is in this tin?")
    expect(visitor.answer).to_contain_text("TOMATO SOUP")
    hold_up(visitor, ("GREEN TEA",))
    visitor.page.wait_for_timeout(2500)
    assert not visitor.said("GREEN TEA")
    visitor.press("Repeat answer")
    visitor.hears("GREEN TEA")
    expect(visitor.answer).to_contain_text("TOMATO SOUP")


def test_nothing_sounds_into_the_microphone_which_has_a_stream_of_its_own(live, heard):
    visitor = live(draw_label(FRONT, fill=1.6))
    visitor.start_speaking()
    tones = len(visitor.spy("tones"))
    visitor.hears("You asked")
    assert visitor.spy("tones")[tones : tones + 2] == [880, 587]
    assert visitor.spy("intoMicrophone") == []
    assert visitor.spy("streams.map(stream => stream.getTracks().map(track => track.readyState))") == [
        ["live"],
        ["ended"],
    ]


def test_an_open_question_joins_sides_and_the_next_tin_starts_afresh(app, live):
    visitor = live(FRONT)
    with visitor.page.expect_response(lambda response: "/seek?" in response.url and response.json()["kept"]):
        visitor.ask(EXPIRY)
    visitor.hears("Turn it slowly")
    hold_up(visitor, BACK)
    expect(visitor.answer).to_contain_text("Use by 17 May 2029")
    assert not app.model.asked

    visitor.press("Close camera")
    visitor.ask("How much does it weigh?")
    visitor.hears("Net weight 400 grams")

    hold_up(visitor, ("BAKED BEANS", "Packed 12 Jan 2026"))
    visitor.page.clock.install()
    visitor.press("Live camera")
    visitor.hears("Camera on", 2)
    with visitor.page.expect_response(lambda response: "/seek?" in response.url and response.json()["kept"]):
        visitor.ask(EXPIRY)
    for _ in range(9):
        visitor.page.clock.run_for(5000)
        visitor.page.wait_for_timeout(200)
    expect(visitor.answer).to_contain_text("I did not find it.")
    expect(visitor.answer).to_contain_text("I saw: BAKED BEANS.")
    expect(visitor.answer).not_to_contain_text("20")


def test_a_dose_found_live_costs_one_answer_from_the_model(app, live):
    app.model.reply = lambda *_: "2.5 mL"
    visitor = live(("Syrup", "Give 2.5 mL twice a day."))
    visitor.ask("How much do I give?")
    visitor.hears("Give 2.5 milliliters twice a day")
    assert len(app.model.asked) == 1


def test_the_camera_is_released_and_focus_is_kept(live):
    visitor = live(Image.new("RGB", (960, 720), "tan"))
    page = visitor.page
    page.clock.install()
    hide = """() => { Object.defineProperty(document, "hidden", {value: true, configurable: true});
        document.dispatchEvent(new Event("visibilitychange")); delete document.hidden }"""
    ways = [
        lambda: visitor.press("Close camera"),
        lambda: page.keyboard.press("Escape"),
        lambda: visitor.press("Take a photo"),
        lambda: page.evaluate(hide),
        lambda: page.clock.fast_forward(61_000),
    ]
    for times, close in enumerate(ways, 2):
        visitor.button("Capture").focus()
        if close is ways[-1]:
            visitor.ask("What is in this tin?")
            expect(visitor.answer).not_to_contain_text("Nothing yet", use_inner_text=True)
        close()
        expect(visitor.button("Capture")).to_be_hidden()
        assert visitor.devices_are_released() and not page.evaluate("phone.awake")
        assert page.evaluate("document.activeElement.tagName") == "BUTTON"
        visitor.press("Live camera")
        visitor.hears("Camera on", times)


def test_another_side_is_added_in_the_live_view(live):
    visitor = live(BACK)
    visitor.hears("Keep cool")
    visitor.press("Add another side")
    hold_up(visitor, FRONT)
    visitor.hears("Side 2 added to the same thing.\nTOMATO SOUP")
    visitor.ask(EXPIRY)
    visitor.hears("Use by 17 May 2029")


def test_it_is_plain_whether_a_photo_joined_the_last_or_began_a_new_thing(visitor, label):
    visitor.photograph(label(*BACK))
    visitor.hears("Photo received")
    visitor.photograph(b"not a photo", "Add another side")
    visitor.hears(say("photo.not_a_photo"))
    visitor.photograph(label(*FRONT), "Add another side")
    visitor.hears("Side 2 added to the same thing")
    visitor.ask(EXPIRY)
    visitor.hears("Use by 17 May 2029")
    visitor.press("Read all the text")
    expect(visitor.answer.locator("#answer-text")).to_have_text(
        "Side 1. Keep coolUse by 17 May 2029Side 2. TOMATO SOUP Net weight 400 g"
    )

    visitor.photograph(label(*FRONT))
    visitor.hears("Photo received", 2)
    visitor.ask(EXPIRY)
    visitor.hears("I see no expiry date here")


def test_a_document_is_asked_about_like_a_photo(visitor):
    pages = [["Northern Water"], ["Meter read in May"], ["Amount due $86.40"], ["Terms of supply"]]
    visitor.photograph(typeset_pdf(pages), "Choose a saved photo", kind="application/pdf")
    visitor.hears("Document received. Pages: 4.")
    with visitor.page.expect_request("**/view?*") as view:
        visitor.ask("How much do I owe?")
    visitor.hears("Amount due 86 dollars and 40 cents")
    assert view.value.post_data_json["side"] == 2


def test_a_turning_tin_any_way_up_is_answered_on_the_real_models(serve, assistant, visit, fakes):
    assistant.warm_up()
    fakes.film(
        turning(wrapped_label([["#TOMATO", "#SOUP"], ["Packed 12 Jan 2026"], ["Use by 17 May 2029"]]), 40, angle=185)
    )
    visitor = visit(serve(assistant), is_mobile=True, viewport={"width": 390, "height": 844})
    visitor.press("Live camera")
    visitor.hears("Camera on")
    visitor.ask(EXPIRY)
    expect(visitor.answer.locator("#answer-text")).to_have_text("Use by 17 May 2029.")
