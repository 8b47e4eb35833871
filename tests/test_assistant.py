"""The assistant's own work, on the real text finder and a model that says what it is told to."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from benchmarks.drawing import draw_label
from rosa_core import Assistant, RosaError, scene
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import turn_points
from tests.printed import Printed, Scripted, saying

DOSE = "How many milligrams is each tablet?"


@pytest.fixture(scope="module")
def medicine():
    return open_photo(draw_label(["Paracetamol", "100 tablets, 500 mg"], angle=180))


@pytest.fixture(scope="module")
def coffee():
    return open_photo(draw_label(["Kona blend", "Ground coffee"], angle=90))


@pytest.fixture
def pages_read(monkeypatch):
    """For each page that is read, how many were being read just then."""
    counts, reading, read_lines = [], [], scene.page.read_lines

    def counted(*arguments):
        reading.append(None)
        counts.append(len(reading))
        try:
            return read_lines(*arguments)
        finally:
            reading.pop()

    monkeypatch.setattr(scene.page, "read_lines", counted)
    return counts


@pytest.mark.parametrize("strategy", ["guided", "rosa", "greedy", "repeat-rot", "random-rot"])
def test_a_figure_is_spoken_with_its_print(medicine, strategy):
    answer = saying("500 mg.").ask(medicine, DOSE, strategy=strategy)
    assert (answer.text, answer.certainty, answer.quote) == ("500 mg", "sure", "Paracetamol 100 tablets, 500 mg")
    assert (
        answer.spoken
        == "Paracetamol 100 tablets, 500 mg. Please confirm medicine details with a pharmacist or someone you trust."
    )


@pytest.mark.parametrize("turn", [0, 90])
def test_the_quote_is_outlined_where_it_stands_in_the_photo_as_taken(medicine, turn):
    _, outline = saying("500 mg").ask(medicine.turned(turn), DOSE).outlines
    assert turn_points(outline, -turn).mean(axis=0)[1] < -20  # the second line of a label that is upside down


def test_a_black_photo_gets_advice_and_no_guess():
    answer = saying("A cat").ask(Image.new("RGB", (640, 480)))
    assert answer.certainty == "cannot_tell"
    assert answer.spoken == f"I cannot tell. {answer.advice}"


def test_spanish_sentences_around_a_model_that_knows_only_english(coffee):
    assistant = saying("Tea")
    answer = assistant.ask(coffee, "  ", language="es")
    assert (answer.question, assistant.model.prompts[0].question) == ("¿Qué es esto?", "What is this?")
    assert answer.spoken.startswith("Creo que es Tea. La etiqueta dice:")


def test_history_reaches_the_model_and_is_not_kept(coffee):
    assistant = saying("Yes")
    assistant.ask(coffee, "Is it ground?", history=[("What is this?", "Coffee")])
    assistant.ask(coffee, "Is it ground?")
    assert [prompt.history for prompt in assistant.model.prompts] == [(("What is this?", "Coffee"),), ()]


def test_a_description_is_of_the_upright_photo_and_is_cut_where_it_loops(medicine):
    answer = saying("A box of 500 mg tablets. It is white. It is white. It is", finished=False).describe(medicine)
    assert (answer.text, answer.certainty, answer.view.angle) == (
        "A box of 500 mg tablets. It is white.",
        "unsure",
        180,
    )
    assert "I stopped there" in answer.spoken


def test_preparation_stops_when_the_photo_is_no_longer_wanted(coffee):
    assistant = saying("Tea", is_slow=True)
    assistant.prepare(coffee, strategy="rosa", wanted=lambda: not assistant.model.prepared)
    assert len(assistant.model.prepared) == 1


def test_an_overlong_question_is_refused(coffee):
    with pytest.raises(RosaError, match="too long"):
        saying("Tea").ask(coffee, "what " * 500)


def test_reading_gives_all_the_text_and_the_reminder(medicine):
    reading = Assistant().read(medicine)
    assert reading.text.split() == ["Paracetamol", "100", "tablets,", "500", "mg"]
    assert "pharmacist" in reading.notes[0]


def test_a_page_is_read_once_for_all_its_turns_until_it_is_forgotten(coffee, pages_read):
    assistant = Assistant().using(Scripted("Tea"))
    assistant.prepare(coffee)
    assistant.read(coffee.turned(90))
    assistant.describe(coffee)
    assert len(pages_read) == 1
    assistant.forget()
    assistant.read(coffee)
    assert len(pages_read) == 2


def test_only_so_many_pages_are_read_at_once(pages_read, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Assistant().read, [draw_label([f"Page {number}"], size=(400, 300)) for number in range(4)]))
    assert pages_read == [1] * 4


def test_reading_does_not_wait_for_a_model_that_hangs(coffee, medicine):
    model, started, release = Scripted("Tea"), threading.Event(), threading.Event()
    model.prepare = lambda photo, views: (started.set(), release.wait())
    assistant = Assistant().using(model)
    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(assistant.prepare, coffee)
            assert started.wait(120)
            assert "Paracetamol" in pool.submit(assistant.read, medicine).result(120).text
        finally:
            release.set()


@pytest.mark.parametrize(
    ("lines", "question", "views"),
    [
        (["Use by 17 May 2029"], "When does this expire?", 0),
        (["May contain nuts."], "Does it have nuts?", 0),
        (["17 May 2029"], "When does this expire?", 2),
        (["Give 5 mL twice a day."], "How much do I give?", 2),
        (["Kona blend"], "What is this?", 2),
    ],
)
def test_a_slow_model_is_left_out_where_clear_print_settles_it_but_never_for_a_dose(lines, question, views):
    def answer(is_slow):
        return saying("Kona blend", is_slow=is_slow).ask(Printed(*lines), question)

    frugal, full = answer(True), answer(False)
    assert [len({each.view for each in one.candidates}) for one in (frugal, full)] == [views, 2]
    assert (frugal.spoken, frugal.certainty) == (full.spoken, full.certainty)


def test_a_question_that_the_print_settles_loads_no_vision_model():
    assistant = Assistant(device="cpu", model="no-such/model")
    assert assistant.ask(Printed("Amount due $86.40"), "What do I owe?").text == "$86.40"
