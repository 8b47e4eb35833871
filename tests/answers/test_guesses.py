"""What is said of a model's own answer. The scripted model has no fitted thresholds."""

import pytest

from rosa_core.reading.lines import Flaw
from tests.printed import Printed, saying

COFFEE = Printed("Kona blend", "", "Ground coffee")


@pytest.mark.parametrize(
    ("text", "options", "strategy", "certainty"),
    [
        ("Kona blend", {}, "guided", "sure"),
        ("Kona blend", {"probability": None}, "guided", "sure"),
        ("Kona blend", {"probability": 0.01}, "guided", "unsure"),
        ("Kona blend", {}, "greedy", "unsure"),
        ("Tea", {}, "guided", "unsure"),
    ],
)
def test_sure_is_earned_by_print_probability_and_agreement_together(text, options, strategy, certainty):
    assert saying(text, **options).ask(COFFEE, strategy=strategy).certainty == certainty


def test_nothing_in_a_statement_that_is_not_whole_is_sure():
    assert saying("Kona blend").ask(Printed(("Kona blend", Flaw.CUT))).spoken == "I think Kona blend."


def test_what_it_is_has_the_prominent_print_in_order_and_no_word_twice():
    answer = saying("Coffee").ask(COFFEE)
    assert (answer.text, answer.spoken) == ("Coffee", "Kona blend. Ground coffee.")


def test_a_fuller_name_is_said_only_if_the_print_backs_it():
    scene = Printed(("Kona blen", Flaw.CUT))
    assert saying("Bag", then=["Kona blend coffee"]).ask(scene).spoken == "I think Kona blend coffee."
    assert saying("Bag", then=["Orange juice"]).ask(scene).spoken == "I think Bag."


@pytest.mark.parametrize(
    ("lines", "guess", "reply"),
    [
        (["Decaffeinated"], "Caffeinated", "The label says: Decaffeinated."),
        (
            ["Do not", "give to young children"],
            "Give to young children",
            "The label says: Do not give to young children.",
        ),
    ],
)
def test_the_print_is_said_in_place_of_its_opposite(lines, guess, reply):
    assert saying(guess).ask(Printed(*lines), "What kind is it?").spoken == reply


def test_a_logo_is_no_evidence_for_a_colour():
    answer = saying("Red").ask(Printed("Red Sox"), "What colour is this shirt?")
    assert (answer.spoken, answer.evidence.found) == ("I think Red.", False)


def test_a_rival_is_named_unless_it_says_the_same():
    assert saying("Cocoa", "Tea").ask(Printed()).spoken == "I think Cocoa or Tea."
    assert " or " not in saying("2+1", "2 + 1").ask(Printed(), "What is the offer?").spoken
    assert saying("Yes", "No").ask(Printed(), "Is the light on?").certainty == "cannot_tell"


@pytest.mark.parametrize(
    "question", ["Is there a meter fee?", "Is parking included?", "Did I leave a tip?", "Was I charged for parking?"]
)
def test_a_yes_about_a_bill_is_not_guessed(question):
    answer = saying("Yes").ask(Printed("Harbour Hotel", "Room 90.00", "Total 90.00"), question)
    assert (answer.certainty, "Yes" in answer.spoken, "departure" in answer.spoken) == ("cannot_tell", False, False)


@pytest.mark.parametrize("question", ["Can I leave it overnight?", "Does it include gloves?"])
def test_what_only_a_label_could_say_is_not_guessed(question):
    assert saying("Yes").ask(Printed("Hair dye"), question).certainty == "cannot_tell"


def test_things_in_view_may_be_counted():
    assert saying("3").ask(Printed("Tomato soup"), "How many tins are there?").spoken == "I think 3."


@pytest.mark.parametrize("strategy", ["guided", "rosa"])
@pytest.mark.parametrize("text", ["", "Unanswerable.", "The date is not visible.", "I can't read the brand"])
def test_a_refusal_is_no_answer(text, strategy):
    answer = saying(text).ask(COFFEE, "Who roasted it?", strategy=strategy)
    assert answer.certainty == "cannot_tell"
    assert not text or text not in answer.spoken


def test_a_capable_model_answers_an_open_question_in_sentences():
    long = "It is a bag of coffee that has been opened, and some of it has been spilled on the table"
    assistant = saying("Coffee", then=[long], english_only=False)
    assert long in assistant.ask(COFFEE, "Explain what is going on here").spoken


def test_an_answer_that_runs_out_of_room_is_asked_for_at_length():
    answer = saying("It is a bag. It stands on a", finished=False).ask(COFFEE, "Where is it?")
    assert (answer.text, answer.certainty) == ("It is a bag.", "unsure")
