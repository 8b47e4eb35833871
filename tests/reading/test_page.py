"""From pixels to statements, on the real detector and recogniser."""

from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from benchmarks.cases import hidden_dose
from benchmarks.drawing import draw_label, font, photograph
from benchmarks.reading import character_errors, draw_page
from benchmarks.stamps import draw_display, draw_lid, draw_stamp, round_a_tin
from rosa_core import Assistant
from rosa_core.paths import ASSETS
from rosa_core.reading import page


def read(source):
    return [line for paragraph in Assistant().read(source).paragraphs for line in paragraph.splitlines()]


@pytest.mark.parametrize(("columns", "angle", "seed"), [(1, 197, 318046), (2, 305, 1)])
def test_a_page_of_300_words_has_at_most_3_percent_errors(columns, angle, seed):
    assert character_errors(*draw_page(columns, angle, seed)) <= 0.03


def test_a_reading_that_must_stop_does_so_in_one_place_and_says_so(monkeypatch):
    monkeypatch.setattr(page, "MAX_LENGTH", 60)
    lines = [f"Rule number {number} ends here." for number in range(1, 13)]
    reading = Assistant().read(draw_label(["Rules", *lines], angle=180, size=(1000, 1400)))
    _, *rules, last = reading.text.replace("\n\n", "\n").splitlines()
    assert 2 < len(rules) < len(lines)
    assert (rules, last) == (lines[: len(rules)], "(I stopped here)")
    assert "photograph the rest" in reading.notes[0]


def test_the_sample_receipt_keeps_its_prices():
    prices = ["Bread 2.40", "Milk 1.35", "Apples 3.10", "Coffee 5.95", "TOTAL 12.80"]
    assert read(ASSETS / "samples/receipt.jpg")[1:6] == prices


@pytest.mark.parametrize(("angle", "skew"), [(8, 0), (130, 90), (270, -90)])
def test_a_long_receipt_seen_from_one_side_keeps_each_price_with_its_item(angle, skew):
    names = ["Bread", "Whole milk", "Apples", "Ground coffee", "Rice", "Lentils", "Tea", "Tomatoes", "Soap", "Butter"]
    rows = [(name, f"{price:.2f}") for name, price in zip(names, np.linspace(1.15, 9.9, len(names)), strict=True)]
    slip = Image.new("RGB", (800, 760), "white")
    draw = ImageDraw.Draw(slip)
    for index, (name, price) in enumerate(rows):
        draw.text((60, 150 + 46 * index), name, "black", font(34, "SansMono"))
        draw.text((740, 150 + 46 * index), price, "black", font(34, "SansMono"), anchor="ra")
    corners = (0, 0, 0, 760, 800, 760 + skew, 800, -skew)
    slip = slip.transform(slip.size, Image.Transform.QUAD, corners, 3, fillcolor="white")
    assert read(photograph(slip, angle=angle, size=(1000, 1000))) == [" ".join(row) for row in rows]


def test_a_picture_on_a_label_is_not_unreadable_text():
    assert "(unreadable)" not in read(ASSETS / "samples/ticket.jpg")
    assert read(draw_label(["", ""])) == []


@pytest.mark.parametrize(
    ("rows", "look"),
    [
        ([("128", "SYS"), ("81", "DIA"), ("67", "PULSE")], {}),
        ([("117", "SYS"), ("71", "DIA"), ("111", "PULSE")], {"slant": 0.08, "gap": 0.13}),
        ([("-18.5", "Freezer")], {}),
        ([("-12.9", "Freezer")], {"gap": 0.12}),
        ([("11.7", "mmol/L")], {"slant": 0.1}),
        ([("0.25", "kg")], {"glass": "#110000", "ink": "#ff3322"}),
        ([("36.9", "")], {"gap": 0.05}),
    ],
)
def test_seven_segment_figures_keep_their_sign_and_point(rows, look):
    photo = photograph(draw_display(rows, **look), angle=93, size=(1400, 1050))
    assert [line.removesuffix(" (uncertain)") for line in read(photo)] == [" ".join(row).strip() for row in rows]


@pytest.mark.parametrize("is_curved", [False, True])
def test_a_dot_matrix_stamp_is_read(is_curved):
    stamp = draw_stamp(["EXP 03/11/2029", "LOT 2231"], dot=0.3)
    stamp = round_a_tin(stamp, span=100, sag=0.15) if is_curved else stamp
    assert read(photograph(stamp, angle=187, size=(1600, 1200)))[0] == "EXP 03/11/2029"


def test_print_round_a_lid_is_read():
    lid = draw_lid("Plum Jam", "BEST BEFORE 12/2029", "MAY CONTAIN NUTS")
    assert set(read(photograph(lid, angle=130, size=(1200, 1200)))) == {
        "Plum Jam",
        "BEST BEFORE 12/2029",
        "MAY CONTAIN NUTS",
    }


def test_fractions_are_right():
    lines = ["Scones", "Add ⅔ cup milk.", "Add 1¼ tsp salt.", "Add ¾ cup sugar.", "Use 12% cream."]
    assert read(draw_label(lines, angle=140)) == lines


@pytest.mark.parametrize("lines", [["МОЛОКО", "Жирность 3,2%", "Хранить в холоде"], ["АСПИРИН", "500 мг"]])
def test_cyrillic_is_named_and_never_read_as_latin(lines):
    reading = Assistant().read(draw_label(lines, angle=70, seed=1))
    assert reading.paragraphs == ()
    assert "script that I cannot read" in reading.notes[0]


def test_blurred_print_is_called_blurred():
    reading = Assistant().read(
        draw_label(["Dear patient", "Your visit is on Tuesday"]).filter(ImageFilter.GaussianBlur(16))
    )
    assert reading.paragraphs == ()
    assert "too blurred to read" in reading.notes[0]


@pytest.mark.parametrize("seed", range(6))
def test_a_dose_that_lacks_its_first_digit_is_not_read_out(seed):
    case = hidden_dose(Random(seed))
    assert (
        case.distractor.lower()
        not in " ".join(read(photograph(case.thing, angle=90 * seed, size=(1200, 1200)))).lower()
    )
