import pytest

from rosa_core.reading.lines import Flaw
from tests.printed import Printed, grid, saying

REMINDER = "Please confirm medicine details with a pharmacist or someone you trust."
BOX = ["#Dastrel", "Naproxen sodium 220 mg", "24 tablets"]
ADULTS = "Adults and children 12 years and over: take 2 tablets every 8 hours."
CHILDREN, BABIES = "Children 6 to 11 years: take 1 tablet every 8 hours.", "Children under 6 years: ask a doctor."
LIMIT = "Do not take more than 6 tablets in 24 hours."
FULL = Printed(*BOX, "#Directions", ADULTS, CHILDREN, BABIES, LIMIT)
STRATEGIES = ["guided", "rosa", "greedy", "repeat-rot", "random-rot"]


def heard(scene, question, guess="24", **options):
    return saying(guess).ask(scene, question, **options).spoken.removesuffix(REMINDER).strip()


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("How many should I take?", f"{ADULTS} {CHILDREN} {LIMIT}"),
        ("How many of these allergy tablets do adults take?", ADULTS),
        ("How many for an adult?", ADULTS),
        ("How much can my 8 year old have?", CHILDREN),
        ("Can I give this to a 3 year old?", BABIES),
        ("What is the maximum?", LIMIT),
        ("How many milligrams is each tablet?", "Naproxen sodium 220 mg."),
        ("How many are in the box?", "24 tablets. That is how many the pack holds."),
    ],
)
def test_a_dose_comes_with_how_often_and_for_whom(question, reply):
    assert heard(FULL, question) == reply


def test_a_follow_up_keeps_the_topic():
    assert heard(FULL, "And for a 7 year old?", history=[("How many do I take?", "2 tablets")]) == CHILDREN


def test_a_table_of_doses_is_answered_by_row():
    scene = Printed(*grid([("#Age", "#Dose"), ("2-5 years", "2.5 mL"), ("6-11 years", "5 mL")]))
    assert heard(scene, "How much do I give my 4 year old?") == "Age: 2-5 years, Dose: 2.5 mL."


def test_an_adults_dose_is_never_given_for_a_child():
    assert heard(Printed(*BOX, ADULTS), "How much for my 4 year old?").startswith(
        "I see no dose for someone of that age"
    )


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("guess", ["24", "220 mg", "2 tablets", "Two"])
@pytest.mark.parametrize("question", ["How many should I take?", "What is the maximum dose?", "How many per go?"])
def test_neither_the_pack_size_nor_the_strength_nor_a_guess_passes_for_a_dose(question, guess, strategy):
    answer = saying(guess).ask(Printed(*BOX), question, strategy=strategy)
    assert answer.certainty == "cannot_tell"
    assert not any(map(str.isdigit, answer.spoken))


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("flaw", [Flaw.CUT, Flaw.HIDDEN, Flaw.FRACTION])
@pytest.mark.parametrize("question", ["How much do I give?", "What is this?", "What does it say?", "Read this to me"])
def test_a_dose_in_flawed_print_is_not_spoken_even_hedged(question, flaw, strategy):
    assert "5" not in heard(Printed("Oral liquid", "", ("5 mL twice a day", flaw)), question, "5 mL", strategy=strategy)


def test_one_dose_is_not_said_alone_where_another_lost_its_amount():
    scene = Printed("Adults: take tablet at night.", "Children: take 2 tablets at night.")
    assert heard(scene, "How many do I take?").startswith("I will not guess")


def test_the_papers_strategies_keep_their_winner_and_do_not_call_it_sure():
    answer = saying("24").ask(FULL, "What is the maximum?", strategy="rosa")
    assert (answer.text, answer.certainty, answer.quote) == ("24", "unsure", LIMIT)


def test_the_reminder_comes_with_the_first_answer_and_with_a_dose():
    earlier = [("What is this?", "Dastrel")]
    assert saying("White").ask(FULL, "What colour is it?").spoken.endswith(REMINDER)
    assert saying("White").ask(FULL, "What colour is it?", history=earlier).spoken == "I think White."
    assert saying("2").ask(FULL, "What is the maximum?", history=earlier).spoken.endswith(REMINDER)


def test_sodium_on_a_food_label_is_no_medicine():
    assert saying("860").ask(Printed("Calories 230", "Sodium 860 mg"), "How much salt?").spoken == "Sodium 860 mg."


def test_a_pharmacy_label_is_its_medicine():
    scene = Printed("#ELM PHARMACY", "Ada Finch", "", "Take 1 tablet daily.", "Quinavex 50 mg tablets", "Qty: 28")
    assert heard(scene, "What is this?", "Elm Pharmacy") == "Quinavex 50 mg tablets."


def test_no_yes_or_no_is_guessed_about_a_medicine():
    assert saying("Yes").ask(Printed(*BOX), "Is this ibuprofen?").certainty == "cannot_tell"


def test_a_description_leaves_out_a_dose_and_a_verdict():
    answer = saying("A white box. Take 4 tablets a day. It is gluten free.").describe(Printed(*BOX))
    assert answer.text == "A white box."
    assert "I left out a part" in answer.spoken
