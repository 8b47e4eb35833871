"""The whole way through, on the CPU's default model."""

import pytest
from PIL import Image, ImageDraw

from benchmarks.cases import FAMILIES, cases
from benchmarks.drawing import draw_label
from benchmarks.everyday import Outcome, judged
from rosa_core import Assistant
from rosa_core.language.normaliser import normalise
from rosa_core.models.local import cpu
from rosa_core.photo.opening import open_photo

FLAVOUR = "What flavour is this soup?"


@pytest.fixture(scope="module")
def soup():
    return open_photo(draw_label(["Mushroom soup", "Heat for 3 minutes", "Net weight 400 g"], angle=180))


def test_an_upside_down_label_gets_a_sure_answer_from_upright_views(assistant, soup):
    answer = assistant.ask(soup, FLAVOUR)
    assert "mushroom" in normalise(answer.text)
    assert (answer.certainty, round(answer.view.angle / 10)) == ("sure", 18)
    assert len({candidate.view for candidate in answer.candidates}) == 2


def test_rosa_samples_five_answers_from_each_of_four_turns(assistant, soup):
    answer = assistant.ask(soup, FLAVOUR, strategy="rosa")
    assert [candidate.view.angle for candidate in answer.candidates] == [0] * 5 + [90] * 5 + [180] * 5 + [270] * 5
    assert "mushroom" in normalise(answer.text)


def test_the_same_seed_gives_the_same_candidates_whatever_ran_before(assistant, soup):
    first = assistant.ask(soup, seed=7)
    assistant.forget()
    assistant.ask(soup, "What colour is it?", strategy="greedy")
    assert assistant.ask(soup, seed=7).candidates == first.candidates


def test_each_turn_of_a_photo_gets_the_same_answer(assistant, soup):
    assert len({assistant.ask(soup.turned(turn), FLAVOUR).spoken for turn in (0, 90, 180, 270)}) == 1


def test_a_follow_up_knows_the_earlier_turn(assistant, soup):
    answer = assistant.ask(soup, "And how long do I heat it?", history=[("What is this?", "Mushroom soup")])
    assert normalise(answer.text) == "3 minutes"


def test_tell_me_more_describes_the_upright_photo(assistant, soup):
    answer = assistant.describe(soup)
    assert (answer.certainty, answer.view.angle) == ("unsure", 180)
    assert {"text", "soup"} & set(normalise(answer.spoken).split())
    disc = Image.new("RGB", (640, 480), "white")
    ImageDraw.Draw(disc).circle((320, 240), 180, "green")
    assert "green" in normalise(assistant.describe(disc).spoken)


def test_a_legible_strength_is_sure_and_a_missing_one_is_not_guessed(assistant):
    def ask(*lines):
        return assistant.ask(draw_label(["Lorazepam", *lines, "30 tablets"], angle=125), "What strength is this?")

    assert [(answer.text, answer.certainty) for answer in map(ask, ["0.5 mg", "100 mg"])] == [
        ("0.5 mg", "sure"),
        ("100 mg", "sure"),
    ]
    assert ask().spoken.startswith("I see no strength here.")


def test_one_generated_photo_of_each_kind_is_answered(assistant):
    answers = [(case, assistant.ask(case.thing, case.question)) for case in cases(range(len(FAMILIES)), seed=0)]
    assert [answer.spoken for case, answer in answers if judged(case, answer) != Outcome.RIGHT] == []


def test_a_spanish_question_about_print_is_answered(assistant, soup):
    assert assistant.ask(soup, "¿Cuánto pesa?", language="es").spoken == "Net weight 400 g."


def test_forgetting_one_photo_leaves_the_models_work_on_the_others(assistant, soup):
    other = open_photo(draw_label(["Green tea"]))
    sides = [side for photo in (soup, other) for side in assistant.sides_of(photo)]
    assistant.forget()
    for side in sides:
        assistant.prepare(side, strategy="greedy")
    assistant.forget(sides[0])
    assert [key.split("/")[0] for key in assistant.model._prefixes] == [other.key]


def test_the_default_takes_no_lossy_step(assistant):
    assert not assistant.model.info.runs_on.endswith("int8")


@pytest.mark.skipif(not cpu.has_fast_kernels(), reason="int8 needs an x86 processor with AVX2")
def test_int8_reads_the_label_too(soup):
    fast = Assistant(device="cpu", quantize="int8")
    assert "mushroom" in normalise(fast.ask(soup, FLAVOUR).text)
    assert fast.model.info.runs_on.endswith("int8")
