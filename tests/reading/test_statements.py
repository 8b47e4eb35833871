import pytest

from rosa_core.reading.lines import Flaw
from rosa_core.reading.statements import document_of
from tests.printed import column, document, grid, line

LEFT = ["Heat the oven to 200 degrees", "and put the tray on the", "middle shelf for 20 minutes."]
RIGHT = ["Keep it frozen at 18 below", "and eat it within 2 days", "once it has been opened."]


def said(*texts):
    return [part.text or part.flaw for part in document(*texts).parts]


@pytest.mark.parametrize("angle", [0, 37, 90, 180, 251])
@pytest.mark.parametrize("offset", [0, 0.5])
def test_columns_stay_apart_between_a_heading_and_a_footer(angle, offset):
    heading, footer = "How to cook and how to store this pie", "Made in a kitchen that also handles nuts and eggs"
    page = [line(heading, 100, -2), *column(LEFT), *column(RIGHT, 320, offset), line(footer, 0, 5)]
    statements = document_of([each.turned(angle) for each in page], [-angle % 360]).statements
    assert [each.text for each in statements] == [heading, " ".join(LEFT), " ".join(RIGHT), footer]


@pytest.mark.parametrize(
    "lines",
    [
        ["Do not", "give to young children"],
        ["DO NOT", "GIVE TO CHILDREN"],
        ["Do not", "", "Give to children"],
        ["NOT SUITABLE FOR", "NUT ALLERGY SUFFERERS"],
        ["This product does not contain", "Peanuts"],
        ["GLUTEN", "FREE"],
        ["TAKE 1 TABLET BY MOUTH TWICE", "DAILY WITH MEALS"],
        ["Your appointment is on 7", "February at 10:40."],
        ["Ingredients: Oats, Sugar, Salt,", "Hazelnuts, Honey."],
        ["BEST BEFORE", "12 MAR 2029"],
        ["Adults and children over 12:", "take 2 tablets"],
    ],
)
def test_a_statement_is_whole_however_it_wraps(lines):
    assert said(*lines) == [" ".join(filter(None, lines))]


@pytest.mark.parametrize(
    "lines",
    [
        ["Give 2.5 mL twice a day", "No more than 7.5 mL in one day"],
        ["Velmorin liquid 0.5 mg per mL", "Give 2.5 mL twice a day"],
        ["Keep out of the sun", "24 tablets"],
        ["PKD 12/10/26", "BB 01/09/27"],
        ["Rich in vitamin A", "Store in a dry place"],
    ],
)
def test_separate_statements_stay_separate(lines):
    assert said(*lines) == lines


def test_sentences_on_one_line_are_parted_but_not_at_a_short_form_or_in_a_number():
    assert said("Dr. A. Finch wrote. Take 2. 5 mL.") == ["Dr. A. Finch wrote.", "Take 2. 5 mL."]


@pytest.mark.parametrize(
    ("rows", "statements"),
    [
        ([("Bread", "2.40"), ("Whole milk", "1.35")], ["Bread 2.40", "Whole milk 1.35"]),
        ([("2", "Bread", "4.80"), ("1", "Milk", "1.35")], ["2 Bread 4.80", "1 Milk 1.35"]),
        ([("Fat", "3 g", "4%"), ("Sugar", "9 g", "10%")], ["Fat 3 g, 4%", "Sugar 9 g, 10%"]),
        ([("Patient:", "The cat"), ("Medicine:", "Ear drops")], ["Patient: The cat", "Medicine: Ear drops"]),
        ([("Name", "Ada Finch"), ("Age", "45")], ["Name, Ada Finch", "Age 45"]),
        ([("Lot A231", "EXP 08/2027")], ["Lot A231", "EXP 08/2027"]),
        ([("Date", "Seat"), ("12 May", "14")], ["Date: 12 May, Seat: 14"]),
        (
            [("Adults", "take 2 tablets every"), ("", "6 hours"), ("Children", "ask a doctor")],
            ["Adults, take 2 tablets every 6 hours", "Children, ask a doctor"],
        ),
        (
            [("", "Per 100 g", "Per bar"), ("Fat", "20 g", "6 g"), ("Salt", "1 g", "0.3 g")],
            ["Fat, Per 100 g: 20 g, Per bar: 6 g", "Salt, Per 100 g: 1 g, Per bar: 0.3 g"],
        ),
        (
            [("#Medicine", "#When"), ("Dastrel", "Morning"), ("Orlapam", "Bedtime")],
            ["Medicine", "Dastrel, When: Morning", "Orlapam, When: Bedtime"],
        ),
    ],
)
def test_a_table_is_read_by_row_with_its_column_headings(rows, statements):
    assert said(*grid(rows)) == statements


@pytest.mark.parametrize(
    "columns",
    [
        [["Ada Finch", "14 Alder Road", "York", "YO1 4AB"], ["Eye Clinic", "200 Mill Street", "Hull", "HU2 9ZZ"]],
        [["#Microwave", "Pierce the film", "Heat for 4 minutes"], ["#Oven", "Remove the film", "Bake for 30 minutes"]],
    ],
)
def test_addresses_and_instructions_are_read_one_after_the_other(columns):
    lines = [each for at, texts in enumerate(columns) for each in column(texts, 350 * at)]
    assert said(*lines) == [text.lstrip("#") for texts in columns for text in texts]


def test_a_display_names_its_figures_from_below():
    lines = [line("Cardio", 0, -3), line("152", 0, 0, height=70), line("SYS", 0, 2.9)]
    lines += [line("96", 0, 5, height=70), line("DIA", 0, 7.9)]
    assert said(*lines) == ["Cardio", "152 SYS", "96 DIA"]


def test_a_statement_knows_its_heading():
    page = document("#Microwave", "Heat for 4 minutes.", "#Oven", "Bake for 30 minutes.")
    assert [each.heading and each.heading.text for each in page.statements] == [None, "Microwave", None, "Oven"]


def test_a_date_at_the_top_right_comes_before_the_greeting():
    assert said(line("Monday", 400, 0), *column(["Dear all", "Hello there my friends"], 0, 2))[:2] == [
        "Monday",
        "Dear all",
    ]


def test_other_directions_come_after_the_main_one():
    side = [each.turned(90) for each in column(["Lot 7", "Keep cool and dry"], -300, 20)]
    assert said(*column(LEFT), *side) == [" ".join(LEFT), "Lot 7", "Keep cool and dry"]


def test_unread_print_is_named_in_its_place():
    assert said("Shake well.", ("tkae 7 tablts", Flaw.UNREADABLE), "Keep dry") == [
        "Shake well.",
        "unreadable",
        "Keep dry",
    ]


def test_a_sentence_that_runs_into_unread_print_is_not_whole():
    (rest,) = document(("Dn nol", Flaw.UNREADABLE), "give to young children").statements
    assert not rest.is_whole


def test_one_flawed_line_flaws_its_whole_statement():
    (dose,) = document("Take 2 tablets every", ("4 hours", Flaw.CUT)).statements
    assert dose.flaw == Flaw.CUT


def test_a_wrapped_name_is_said_once_with_the_value_beside_its_last_line():
    page = [line("Fish and"), line("chips", 0, 1), line("15.50", 350, 1), line("Soup", 0, 2), line("4.00", 350, 2)]
    assert said(*page) == ["Fish and chips 15.50", "Soup 4.00"]
