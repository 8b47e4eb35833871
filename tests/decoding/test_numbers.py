import pytest

from rosa_core.decoding.numbers import Support, check_numbers
from rosa_core.photo.passages import Passage

NONE, CONFIRMED, UNCONFIRMED, MISPLACED = Support
MILLIGRAMS = "How many milligrams is each tablet?"


def printed(*lines):
    return [Passage(line, 30, is_whole=True) for line in lines]


@pytest.mark.parametrize(
    ("answer", "question", "lines", "support"),
    [
        ("500 mg", "What is this?", ["100 tablets, 500 mg"], CONFIRMED),
        ("500 milligrams", "What is this?", ["500MG"], CONFIRMED),
        ("500", MILLIGRAMS, ["100 tablets, 500 mg"], CONFIRMED),
        ("100", "How many tablets of 500 mg are there?", ["100 tablets, 500 mg"], CONFIRMED),
        ("100 mg", "What is this?", ["100 tablets, 500 mg"], MISPLACED),
        ("100", MILLIGRAMS, ["100 tablets, 500 mg"], MISPLACED),
        ("100 tablets", MILLIGRAMS, ["100 tablets, 500 mg"], MISPLACED),
        ("100", "What is the dose?", ["100 tablets", "500 mg"], MISPLACED),
        ("100", "¿Cuántos miligramos tiene?", ["100 comprimidos", "500 mg"], MISPLACED),
        ("30", MILLIGRAMS, ["mg 30 tablets"], MISPLACED),
        ("50 mg", "What is this?", ["50 mcg"], MISPLACED),
        ("100 mg", MILLIGRAMS, ["1000 mg"], UNCONFIRMED),
        ("1000 mg", MILLIGRAMS, ["100 mg"], UNCONFIRMED),
        ("5 mg", MILLIGRAMS, ["0.5 mg"], UNCONFIRMED),
        ("5 mg", MILLIGRAMS, [".5 mg"], UNCONFIRMED),
        ("5 mg", MILLIGRAMS, ["2,5 mg"], UNCONFIRMED),
        ("5 mg", MILLIGRAMS, ["2. 5 mg"], UNCONFIRMED),
        ("000 mg", MILLIGRAMS, ["1 000 mg"], UNCONFIRMED),
        ("500 mg", MILLIGRAMS, ["1 500 mg"], UNCONFIRMED),
        ("50 mg", MILLIGRAMS, ["2 50 mg"], UNCONFIRMED),
        ("0.5 mg", MILLIGRAMS, ["0.5 mg"], CONFIRMED),
        ("00 mg", MILLIGRAMS, ["00 mg"], UNCONFIRMED),
        ("two", "How many tablets do I take?", ["Take 1-2 tablets"], UNCONFIRMED),
        ("1-2 tablets", "How many tablets do I take?", ["Take 1 - 2 tablets"], CONFIRMED),
        ("twenty", MILLIGRAMS, ["10 mg"], UNCONFIRMED),
        ("five hundred mg", MILLIGRAMS, ["5 mg"], UNCONFIRMED),
        ("65 mg", "What is the dose?", ["Paracetamol 500 mg", "Caffeine 65 mg"], UNCONFIRMED),
        ("65 mg", "How many mg of caffeine?", ["Paracetamol 500 mg", "Caffeine 65 mg"], CONFIRMED),
        ("500 mg", "How much caffeine?", ["Paracetamol 500 mg", "Caffeine 65 mg"], UNCONFIRMED),
        ("$4.50", "What is the price?", ["Milk 2 $4.50"], CONFIRMED),
        ("2", "What is the price?", ["Milk 2 $4.50"], UNCONFIRMED),
        ("4.50", "What is the total?", ["Milk $4.50", "Total $9.10"], MISPLACED),
        ("250", "How many calories?", ["Calories 250"], CONFIRMED),
        ("05/2027", "When does it expire?", ["MFG 05/2025 EXP 05/2027"], CONFIRMED),
        ("05/2025", "When does it expire?", ["MFG 05/2025 EXP 05/2027"], MISPLACED),
        ("72", "What does the display say?", [], UNCONFIRMED),
        ("5 degrees", "What is the temperature?", ["-5°"], UNCONFIRMED),
        ("3", "How many apples are there?", [], NONE),
        ("three cans", "How many cans are there?", ["Tomato soup"], NONE),
        ("2", "How many pills are in my hand?", [], NONE),
        ("5", "How many milligrams?", [], UNCONFIRMED),
        ("tomato soup", "What is this?", ["400 g"], NONE),
    ],
)
def test_a_number_is_confirmed_only_by_the_same_digits_beside_the_same_unit(answer, question, lines, support):
    assert check_numbers(answer, question, printed(*lines)).support == support


def test_the_finders_own_reading_is_the_rival():
    assert check_numbers("15 mg", MILLIGRAMS, printed("75 mg")).rival == "75"
    assert check_numbers("15 mg", MILLIGRAMS, [Passage("7 mg", 30, is_whole=False)]).rival is None


def test_print_that_may_be_hidden_in_part_confirms_nothing():
    assert check_numbers("50 mg", MILLIGRAMS, [Passage("50 mg", 30, is_whole=False)]).support == UNCONFIRMED


def test_of_two_doses_only_the_larger_print_is_confirmed():
    label = [Passage("500 mg", 60, is_whole=True), Passage("At most 4000 mg a day", 30, is_whole=True)]
    assert check_numbers("500 mg", "What is the dose?", label).support == CONFIRMED
    assert check_numbers("4000 mg", "What is the dose?", label).support == UNCONFIRMED
