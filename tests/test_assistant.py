"""The assistant's own rules, on the real text finder and a model that says what it is told to."""

import math
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from rosa_core import Assistant, RosaError
from rosa_core.decoding.candidates import Candidate, ModelInfo
from rosa_core.photo.finder import find_text
from rosa_core.photo.labels import draw_label, font, photograph
from rosa_core.photo.lines import Line
from rosa_core.photo.opening import open_photo

DOSE = "How many milligrams is each tablet?"


class Scripted:
    info = ModelInfo("scripted", "", "nowhere", english_only=True)

    def __init__(self, *texts, finished=True):
        self.texts, self.finished, self.prompts, self.prepared = texts, finished, [], []

    def prepare(self, photo, views):
        self.prepared += views

    def generate(self, photo, views, prompt, sampling):
        self.prompts.append(prompt)
        logprobs = (math.log(0.95 / len(self.texts)),)
        return [Candidate(text, view, logprobs, self.finished) for view in views for text in self.texts]


def saying(*texts, **options):
    return Assistant().using(Scripted(*texts, **options))


@pytest.fixture(scope="module")
def medicine():
    return open_photo(draw_label(["Paracetamol", "100 tablets, 500 mg"], angle=180))


@pytest.fixture(scope="module")
def coffee():
    return open_photo(draw_label(["Kona blend", "Ground coffee"], angle=90))


@pytest.mark.parametrize("strategy", ["guided", "rosa", "greedy", "repeat-rot", "random-rot"])
def test_a_dose_is_sure_only_beside_its_unit(medicine, strategy):
    right, wrong = (saying(text).ask(medicine, DOSE, strategy=strategy) for text in ("500 mg.", "100 mg"))
    assert right.certainty == "sure"
    assert right.spoken == "500 mg. Please confirm medicine details with a pharmacist or someone you trust."
    assert (wrong.certainty, wrong.text) == ("cannot_tell", "100 mg")
    assert "100 mg" not in wrong.spoken


def test_a_misread_number_names_the_finders_reading(medicine):
    assert saying("600 mg").ask(medicine, DOSE).spoken.startswith("I think 600 mg or 500. I could not confirm")


def test_a_dose_with_a_digit_covered_is_not_sure():
    label = Image.new("RGB", (700, 300), "white")
    ImageDraw.Draw(label).text((60, 100), "250 mg", "black", font(84))
    ImageDraw.Draw(label).rectangle((58, 100, 112, 195), "#d9a380")
    assert saying("50 mg").ask(photograph(label, angle=200), DOSE).certainty != "sure"


def test_an_uncalibrated_model_is_not_sure_on_its_probability_alone(coffee):
    assert saying("Tea").ask(coffee).spoken.startswith("I think Tea.")


def test_a_strong_rival_is_named(coffee):
    assert saying("Cocoa", "Tea").ask(coffee).spoken.startswith("I think Cocoa or Tea.")


def test_the_label_is_added_only_where_it_helps(coffee):
    assert saying("Kona blend").ask(coffee).spoken == "Kona blend. The label reads: Kona blend, Ground coffee."
    assert saying("Green").ask(coffee, "What colour is this?").spoken == "I think Green."


def test_a_doubtfully_read_line_is_not_spoken_as_the_label(monkeypatch):
    readings = [("Kelloyg's", 0.85), ("Special", 0.99)]
    photo = open_photo(draw_label(["Kellogg's", "Special"], seed=41))
    found = find_text(photo)
    lines = tuple(Line(*reading, line.outline) for line, reading in zip(found.lines, readings, strict=True))
    monkeypatch.setattr("rosa_core.photo.observation.find_text", lambda _: replace(found, lines=lines))
    assert saying("Cereal").ask(photo).spoken.endswith("The label reads: Special.")


def test_a_black_photo_gets_advice_and_no_guess():
    answer = saying("A cat").ask(Image.new("RGB", (640, 480)))
    assert answer.certainty == "cannot_tell"
    assert answer.spoken == f"I cannot tell. {answer.advice}"


@pytest.mark.parametrize("model", [Scripted(""), Scripted("Unanswerable."), Scripted("Kona", finished=False)])
@pytest.mark.parametrize("strategy", ["guided", "rosa"])
def test_no_usable_answer_is_said_to_be_none(coffee, model, strategy):
    assert Assistant().using(model).ask(coffee, strategy=strategy).certainty == "cannot_tell"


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


def test_a_description_is_cut_where_it_loops_and_its_numbers_are_checked(medicine):
    answer = saying("A box of 200 mg tablets. It is white. It is white. It is", finished=False).describe(medicine)
    assert (answer.text, answer.certainty, answer.view.angle) == (
        "A box of 200 mg tablets. It is white.",
        "unsure",
        180,
    )
    assert "I stopped there" in answer.spoken
    assert "I could not confirm the numbers" in answer.spoken


def test_preparation_stops_when_the_photo_is_no_longer_wanted(coffee):
    assistant = saying("Tea")
    assistant.prepare(coffee, strategy="rosa", wanted=lambda: not assistant.model.prepared)
    assert len(assistant.model.prepared) == 1


def test_an_overlong_question_is_refused(coffee):
    with pytest.raises(RosaError, match="too long"):
        saying("Tea").ask(coffee, "what " * 500)


def test_reading_gives_all_the_text_and_the_reminder(medicine):
    reading = Assistant().read(medicine)
    assert reading.text.split() == ["Paracetamol", "100", "tablets,", "500", "mg"]
    assert "pharmacist" in reading.notes[0]
