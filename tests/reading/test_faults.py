from random import Random

import pytest
from PIL import Image, ImageDraw, ImageFilter

from benchmarks.advice import GENERATED, VOTE_FOR, kind_of_advice
from benchmarks.drawing import draw_label, font
from rosa_core.language.wording import LANGUAGES, catalogue
from rosa_core.paths import ASSETS
from rosa_core.photo import quality
from rosa_core.photo.opening import open_photo
from rosa_core.scene import Side

LINES = ["Chicken noodle soup", "Heat gently and stir well"]


def fault(image):
    return Side.of(open_photo(image)).fault


@pytest.mark.parametrize("kind", GENERATED)
@pytest.mark.parametrize("seed", [1, 2])
def test_each_generated_fault_gets_its_advice(kind, seed):
    photo = open_photo(GENERATED[kind](Random(seed)))
    assert kind_of_advice(photo) == kind
    assert bool(Side.of(photo).picture_fault) == (kind in {"dark", "glare", "blurred"})


@pytest.mark.parametrize("path", sorted((ASSETS / "samples").glob("*.jpg")), ids=lambda path: path.stem)
def test_the_samples_need_no_advice(path):
    assert fault(path) is None


@pytest.mark.parametrize(("turn", "side"), [(0, "right"), (90, "top"), (180, "left"), (270, "bottom")])
def test_the_side_is_the_users_own_whichever_way_the_text_runs(turn, side):
    label = draw_label(LINES).crop((0, 0, 600, 720)).rotate(turn, expand=True)
    assert fault(label) == f"cut_off_{side}"
    assert all(f"cut_off_{side}" in catalogue(language)["advice"] for language in LANGUAGES)


def test_a_shake_along_one_direction_is_blur():
    assert fault(draw_label(LINES).filter(ImageFilter.BoxBlur((12, 0)))) == "blurred"


def test_focus_is_judged_alike_at_any_resolution():
    label = draw_label(LINES, size=(2400, 1800))
    large, small = (quality.sharpness(quality.thumbnail(open_photo(each))) for each in (label, label.reduce(3)))
    assert large == pytest.approx(small, 0.1)


@pytest.mark.parametrize(
    ("ground", "paper", "ink"), [("white", "white", "black"), ("grey", "white", "black"), ("black", "black", "red")]
)
def test_white_paper_is_no_glare_and_a_lit_display_is_not_dark(ground, paper, ink):
    image = Image.new("RGB", (800, 600), ground)
    draw = ImageDraw.Draw(image)
    draw.rectangle((150, 120, 650, 480), paper)
    draw.text((400, 300), "12:45", ink, font(90), anchor="mm")
    assert fault(image) is None


@pytest.mark.parametrize("size", [(1, 1), (1, 5000), (640, 480)])
@pytest.mark.parametrize(("colour", "kind"), [("black", "dark"), ("grey", "no_text"), ("white", "glare")])
def test_a_blank_photo_of_any_shape_gets_advice(size, colour, kind):
    advice = kind_of_advice(Image.new("RGB", size, colour))
    assert advice == kind if size != (1, 5000) else advice in VOTE_FOR
