import math

import pytest
from PIL import Image

from benchmarks.drawing import draw_label
from rosa_core.answers.grounding import has_every_word
from rosa_core.decoding import guided
from rosa_core.decoding.candidates import Candidate, Prompt, Sampling
from rosa_core.decoding.strategies import BY_NAME, QUARTER_TURNS
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import View, angle_between
from rosa_core.scene import Side
from tests.printed import document

WHOLE, CLOSE = View(), View(3, (-50, -50, 50, 50))


def said(text, probability, view=WHOLE, finished=True):
    return Candidate(text, view, (math.log(probability),), finished)


def winner(*candidates, lines=()):
    return guided.pick(candidates, lambda text: has_every_word(text, document(*lines))).text


@pytest.fixture(scope="module")
def tilted():
    return Side.of(open_photo(draw_label(["Tomato soup", "with basil"], angle=110, fill=0.35)))


def test_the_views_are_the_upright_photo_and_a_level_close_up(tilted):
    whole, close = BY_NAME["guided"].views(tilted, 0)
    assert whole == View(270)
    close_up = open_photo(tilted.photo.render(close))
    assert math.prod(close_up.size) < math.prod(tilted.photo.size) / 4
    assert angle_between(Side.of(close_up).glance.angle, 0) <= 3
    assert {line.text for line in Side.of(close_up).glance.legible} == {"Tomato soup", "with basil"}


def test_without_text_the_views_are_the_papers():
    assert BY_NAME["guided"].views(Side.of(open_photo(Image.new("RGB", (400, 300), "tan"))), 0) == QUARTER_TURNS


def test_a_logo_does_not_answer_for_the_shirt(tilted):
    def generate(views, prompt, sampling):
        return [
            each for view in views for each in (said("Tomato", 0.9 if view.crop else 0.3, view), said("Red", 0.4, view))
        ]

    best, _ = BY_NAME["guided"].run(tilted, Prompt("What color is this shirt?"), Sampling(), generate, None)
    assert best.text == "Red"


def test_agreement_between_views_beats_one_likelier_answer():
    assert winner(said("rice", 0.5), said("tea", 0.3), said("Tea.", 0.3, CLOSE)) == "tea"


def test_what_the_finder_read_is_favoured_but_not_a_number_of_another_unit():
    assert winner(said("mint", 0.5), said("green tea", 0.2), lines=["GREEN TEA"]) == "green tea"
    doses = said("30 mg", 0.5), said("5", 0.3)
    assert winner(*doses, lines=["30 tablets", "5 mg"]) == "5"


def test_an_empty_or_cut_off_answer_never_wins():
    assert winner(said("", 0.9), said("rice and", 0.9, finished=False), said("tea", 0.01)) == "tea"


def test_a_refusal_wins_only_if_every_whole_view_refuses():
    assert winner(said("unanswerable", 0.9, View(180)), said("tea", 0.2)) == "tea"
    assert winner(said("unanswerable", 0.9), said("tea", 0.2, CLOSE)) == "unanswerable"
