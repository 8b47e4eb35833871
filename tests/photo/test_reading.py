import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks.reading import character_errors, draw_page
from rosa_core.paths import ASSETS
from rosa_core.photo.finder import find_text
from rosa_core.photo.labels import draw_label, font, photograph
from rosa_core.photo.lines import FoundText, Line
from rosa_core.photo.opening import open_photo
from rosa_core.photo.reading import paragraphs


def line(text, left, row, confidence=0.99, height=20):
    right, top = left + 10 * len(text), 25 * row
    return Line(text, confidence, ((left, top), (right, top), (right, top + height), (left, top + height)))


def column(texts, left, row=0):
    return [line(text, left, row + index) for index, text in enumerate(texts)]


def found(*lines, unread=0):
    return FoundText(tuple(sorted(lines, key=lambda line: line.text)), (0,), True, unread)


def flat(text):
    return [line for paragraph in paragraphs(text) for line in paragraph]


def read(source):
    return flat(find_text(open_photo(source), every_line=True))


LEFT = ["Heat the oven to 200 degrees", "and put the tray on the", "middle shelf for 20 minutes."]
RIGHT = ["Keep it frozen at 18 below", "and eat it within 2 days", "once it has been opened."]


@pytest.mark.parametrize("angle", [0, 37, 90, 180, 251])
@pytest.mark.parametrize("offset", [0, 0.5])
def test_columns_stay_apart_between_a_heading_and_a_footer(angle, offset):
    heading, footer = "How to cook and how to store this pie", "Made in a kitchen that also handles nuts and eggs"
    page = found(line(heading, 100, -2), *column(LEFT, 0), *column(RIGHT, 320, offset), line(footer, 0, 5))
    assert paragraphs(page.turned(angle)) == [[heading], LEFT, RIGHT, [footer]]


def test_three_columns_of_short_lines_stay_apart():
    lists = [["Flour", "Sugar", "Eggs"], ["Bowl", "Whisk", "Tin"], ["Mix", "Pour", "Bake"]]
    assert paragraphs(found(*column(lists[0], 0), *column(lists[1], 200), *column(lists[2], 400))) == lists


@pytest.mark.parametrize(
    "table",
    [
        [("Bread", "2.40"), ("Whole milk in a glass bottle", "1.35"), ("Total", "3.75")],
        [("2", "Bread", "4.80"), ("1", "Milk", "1.35"), ("6", "Eggs", "2.10")],
        [("Fat", "3 g", "4%"), ("Sugar", "9 g", "10%"), ("Salt", "trace", "0%")],
        [("Adults", "take 2 tablets every 6 hours"), ("Children", "take 1 tablet every 8 hours")],
        [("Patient:", "The cat"), ("Medicine:", "Ear drops")],
    ],
)
def test_an_item_and_its_amount_share_a_line(table):
    cells = [line(text, 350 * across, down) for down, row in enumerate(table) for across, text in enumerate(row)]
    assert flat(found(*cells).turned(200)) == [" ".join(row) for row in table]


def test_a_table_beside_prose_is_a_column_of_its_own():
    page = found(
        *column(["Fat", "Sugar"], 0), *column(["3 g", "9 g"], 120), *column(["Made of oats", "and honey"], 250)
    )
    assert paragraphs(page) == [["Fat 3 g", "Sugar 9 g"], ["Made of oats", "and honey"]]


def test_a_date_at_the_top_right_comes_before_the_greeting():
    assert flat(found(line("Monday", 400, 0), *column(["Dear all,", "Hello"], 0, 2))) == [
        "Monday",
        "Dear all,",
        "Hello",
    ]


def test_a_gap_or_a_heading_starts_a_paragraph():
    page = found(line("Pie", 0, -1.8, height=40), *column(LEFT, 0), *column(RIGHT, 0, 4))
    assert paragraphs(page) == [["Pie"], LEFT, RIGHT]


def test_other_directions_come_after_the_main_one():
    side = [line.turned(90) for line in column(["Lot 7", "Best before May"], -300, 20)]
    assert paragraphs(found(*column(LEFT, 0), *side)) == [LEFT, ["Lot 7", "Best before May"]]


def test_doubtful_text_is_named_in_its_place_and_never_guessed():
    smudges = line("tkae 7 tablts", 0, 1, 0.5), line("evry huor", 0, 2, 0.4)
    assert flat(found(line("Directions", 0, 0), *smudges, line("Keep dry", 0, 3))) == ["Directions", None, "Keep dry"]
    prices = line("2.40", 200, 0), line("7.85", 200, 1, 0.6), line("3.75", 200, 2)
    assert flat(found(*column(["Bread", "Milk", "Total"], 0), *prices)) == ["Bread 2.40", "Milk", None, "Total 3.75"]


def test_lines_left_unread_are_named_and_no_text_is_no_paragraph():
    assert flat(found(line("Terms", 0, 0), unread=40)) == ["Terms", None]
    assert paragraphs(FoundText((), (), False)) == []


@pytest.mark.parametrize(("columns", "angle", "seed"), [(1, 197, 318046), (2, 305, 1)])
def test_a_page_of_300_words_has_at_most_3_percent_errors(columns, angle, seed):
    assert character_errors(*draw_page(columns, angle, seed)) <= 0.03


def test_the_sample_receipt_keeps_its_prices():
    assert read(ASSETS / "samples/receipt.jpg")[1:6] == [
        "Bread 2.40",
        "Milk 1.35",
        "Apples 3.10",
        "Coffee 5.95",
        "TOTAL 12.80",
    ]


@pytest.mark.parametrize(("angle", "skew"), [(8, 0), (130, 90), (270, -90)])
def test_a_long_receipt_seen_from_one_side_keeps_each_price_with_its_item(angle, skew):
    names = ["Bread", "Whole milk", "Apples", "Ground coffee", "Rice", "Lentils", "Tea", "Tomatoes", "Soap", "Butter"]
    rows = [(name, f"{price:.2f}") for name, price in zip(names, np.linspace(1.15, 9.9, len(names)), strict=True)]
    slip = Image.new("RGB", (800, 760), "white")
    draw = ImageDraw.Draw(slip)
    for index, (name, price) in enumerate(rows):
        draw.text((60, 150 + 46 * index), name, "black", font(34, "SansMono"))
        draw.text((740, 150 + 46 * index), price, "black", font(34, "SansMono"), anchor="ra")
    slip = slip.transform(
        slip.size, Image.Transform.QUAD, (0, 0, 0, 760, 800, 760 + skew, 800, -skew), 3, fillcolor="white"
    )
    assert read(photograph(slip, angle=angle, size=(1000, 1000))) == [" ".join(row) for row in rows]


def test_a_picture_on_a_label_is_not_unreadable_text():
    assert None not in read(ASSETS / "samples/ticket.jpg")
    assert read(draw_label(["", ""])) == []
