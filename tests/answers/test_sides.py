import pytest

from rosa_core import RosaError
from rosa_core.reading.lines import Flaw
from tests.printed import Printed, line, saying

EXPIRY, DOSE = "When does this expire?", "How much do I give?"
FRONT = [line("TOMATO SOUP", height=60), line("Net weight 400 g", row=4)]


def asked(question, *sides, guess="Blue", pages=False):
    scene = [Printed(*side) for side in sides]
    for number, side in enumerate(scene, 1):
        side.page = number if pages else None
    return saying(guess).ask(scene, question)


@pytest.mark.parametrize(
    ("question", "holding", "lacking"),
    [
        (EXPIRY, ["Use by 17 May 2029"], ["Packed 12 Jan 2026", ("", Flaw.UNREADABLE), ("Best served wi", Flaw.CUT)]),
        (EXPIRY, ["Use by 17 May 2029"], ["12/01/2026"]),
        (EXPIRY, ["Use by 17 May 2029"], [("Use by 17 May 20", Flaw.CUT)]),
        (DOSE, ["Give 2.5 mL twice a day."], ["5 mL twice a day."]),
        (DOSE, ["Give 2.5 mL twice a day."], [("Give 2.5 mL tw", Flaw.CUT)]),
        ("Does it have nuts?", ["May contain nuts."], ["Ingredients: rice, salt."]),
        ("What do I owe?", ["Amount due $86.40"], ["Total for water $60.10"]),
        ("How do I cook it?", ["Microwave for 3 minutes."], FRONT),
    ],
)
def test_the_side_that_holds_the_answer_gives_it_as_it_would_alone(question, holding, lacking):
    alone = asked(question, holding)
    for place, sides in enumerate([(holding, lacking), (lacking, holding)]):
        answer = asked(question, *sides)
        assert (answer.spoken, answer.certainty, answer.side) == (alone.spoken, "sure", place)


def test_sides_that_disagree_are_both_said():
    answer = asked(EXPIRY, ["Use by 17 May 2029"], FRONT, ["Best by 3 June 2028"])
    assert answer.spoken == "I found more than one answer. Side 1: Use by 17 May 2029. Side 3: Best by 3 June 2028."
    assert (answer.certainty, len(answer.outlines)) == ("unsure", 1)
    assert asked(EXPIRY, ["Use by 17 May 2029"], ["EXP 17/05/2029"]).spoken == "Use by 17 May 2029."


def test_a_warning_on_one_side_comes_before_a_claim_on_another():
    answer = asked("Is it nut free?", ["Nut free"], ["May contain traces of nuts."])
    assert answer.spoken.index("May contain") < answer.spoken.index("Nut free")
    assert (answer.text, answer.certainty) == ("May contain traces of nuts.", "unsure")


def test_every_sides_dose_is_said_and_the_front_says_that_it_is_a_medicine():
    spoken = asked(DOSE, ["Adults: 10 mL twice a day."], ["Children: 5 mL twice a day."]).spoken
    assert "Side 1: Adults: 10 mL" in spoken and "Side 2: Children: 5 mL" in spoken
    assert (
        "Children: 5 mL" in asked(DOSE, ["Adults: 15 mL twice a day."], ["#Children:", "", "5 mL twice a day."]).spoken
    )
    assert "pharmacist" in asked(EXPIRY, ["Cough syrup"], ["Use by 17 May 2029"]).spoken


def test_a_side_that_holds_it_in_part_is_not_called_empty():
    assert asked(DOSE, [("Give 5 mL twice a d", Flaw.CUT)], FRONT).spoken.startswith("I will not guess")


def test_another_dose_that_could_not_be_read_is_not_passed_over():
    answer = asked(DOSE, [("Children: give 5 mL twice a d", Flaw.CUT)], ["Give 20 mL at night."])
    assert "Side 2: Give 20 mL at night. Side 1: I will not guess" in answer.spoken
    assert (answer.certainty, "5 mL" in answer.spoken) == ("unsure", False)


def test_what_it_is_comes_from_the_largest_print_and_a_sender_from_the_first_page():
    assert asked("What is this?", ["Keep in a cool place"], FRONT, guess="Tomato soup").side == 1
    assert (
        asked("Who is it from?", ["Elm Bank Ltd", "Dear Ada,"], ["Oak Insurance Ltd"], pages=True).text
        == "Elm Bank Ltd"
    )


def test_each_side_is_read_once_and_each_page_whole():
    sides = [
        ["#Soup", "Serve hot.", ("Use by 17 M", Flaw.CUT)],
        ["#Soup", "Use by 17 May 2029"],
        ["#Soup", "Serve hot."],
    ]
    scene = [Printed(*side) for side in sides]
    said = saying().read(scene).text
    assert (said.count("Serve hot"), said.count("Use by"), said.count("Side ")) == (1, 1, 3)
    for number, side in enumerate(scene, 1):
        side.page = number
    assert saying().read(scene).text.count("Serve hot") == 2
    assert saying().ask(scene, "What does it say?").spoken.startswith("Page 1. Soup")


@pytest.mark.parametrize(("count", "key"), [(0, "photo.none"), (201, "photo.too_many_sides")])
def test_too_few_or_too_many_photos_are_refused(count, key):
    with pytest.raises(RosaError) as refusal:
        saying("Tea").ask([Printed("Tea")] * count)
    assert refusal.value.key == key
