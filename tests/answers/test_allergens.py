import pytest

from rosa_core.reading.lines import Flaw
from tests.printed import Printed, saying

PESTO = "Ingredients: basil, sunflower oil, cashews, garlic, whey, barley malt, salt, lemon juice."
PLAIN = "Ingredients: buckwheat, coconut milk, nutmeg, cocoa butter, eggplant, rice flour, salt."


@pytest.mark.parametrize("strategy", ["guided", "rosa", "greedy"])
@pytest.mark.parametrize("guess", ["Yes", "No"])
@pytest.mark.parametrize(
    ("lines", "question", "reply"),
    [
        ([PESTO], "Does this contain nuts?", "The ingredients name cashews."),
        ([PESTO], "Is it dairy free?", "The ingredients name whey."),
        ([PESTO], "I'm coeliac, is this all right?", "The ingredients name barley malt."),
        ([PESTO], "Is it vegan?", "The ingredients name whey."),
        ([PESTO], "Any nuts or milk?", "The ingredients name cashews and whey."),
        ([PESTO], "What about nuts?", "The ingredients name cashews."),
        ([PESTO], "Which nuts are in it?", "The ingredients name cashews."),
        ([PESTO], "Is this microwave meal nut free?", "The ingredients name cashews."),
        ([PESTO], "Can I give it to my son with his nut allergy?", "The ingredients name cashews."),
        (["May contain nuts."], "Are there peanuts in it?", "The label says: May contain nuts."),
        (["Contains gluten.", "Sugar free"], "Is it gluten free?", "The label says: Contains gluten."),
        (["Not gluten free"], "Is it gluten free?", "The label says: Not gluten free."),
        (["Gluten and dairy free"], "Is it gluten free?", "The label says: Gluten and dairy free."),
        (["Nut free.", "Contains soya."], "Does it have nuts?", "The label says: Nut free. Contains soya."),
        (["Not suitable for vegans"], "Is this vegan?", "The label says: Not suitable for vegans."),
        (["Decaffeinated coffee"], "Does it have caffeine?", "The label says: Decaffeinated coffee."),
        (["Do not take with alcohol."], "Can I have a beer?", "The label says: Do not take with alcohol."),
    ],
)
def test_the_print_that_settles_it_is_said_and_never_a_yes_or_a_no(lines, question, reply, guess, strategy):
    assert saying(guess).ask(Printed(*lines), question, strategy=strategy).spoken == reply


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        *(([PLAIN], f"Does it contain {name}?") for name in ("nuts", "milk", "gluten", "wheat", "eggs")),
        (["Lactose free"], "Is it dairy free?"),
        (["Peanut free"], "Is it nut free?"),
        (["Wheat free"], "Is it gluten free?"),
        (["Gluten free"], "Is it free from gluten and sesame?"),
        ([("NUT FREE", Flaw.CUT)], "Is it nut free?"),
        (["Oat bar"], "Is it safe when pregnant?"),
        ([], "Can I eat this with my allergy?"),
    ],
)
def test_not_finding_a_word_never_sounds_like_safe(lines, question):
    answer = saying("Yes, it is safe").ask(Printed(*lines), question)
    assert (answer.certainty, answer.text) == ("cannot_tell", "")
    assert "That does not mean" in answer.spoken or "I cannot say" in answer.spoken


def test_the_ingredients_are_offered_and_given():
    scene = Printed(PLAIN)
    assert saying("No").ask(scene, "Does it have nuts?").spoken == (
        "I did not find nuts in what I could read. That does not mean there are none. "
        "Ask for the ingredients to hear them all."
    )
    assert saying("Salt").ask(scene, "Read me the ingredients").spoken == PLAIN


def test_a_claim_that_the_list_belies_is_not_said_alone():
    answer = saying("Yes").ask(Printed("Nut free.", PESTO), "Is it nut free?")
    assert (answer.certainty, answer.spoken) == ("unsure", "The ingredients name cashews. The label says: Nut free.")


@pytest.mark.parametrize("guess", ["Gluten free", "Gluten free bread", "Vegan loaf", "Safe to eat"])
def test_a_verdict_does_not_slip_out_as_a_name(guess):
    assert guess not in saying(guess).ask(Printed("Contains gluten.", "Sugar free"), "What kind is this?").spoken


@pytest.mark.parametrize("question", ["What do you reckon, peanuts or not", "How about for diabetics, who can have it"])
def test_however_it_is_put_no_yes_or_no_is_passed_on(question):
    assert saying("No").ask(Printed("Oat bar"), question).certainty == "cannot_tell"


def test_a_label_is_not_overruled_by_a_guess_and_its_warnings_are_said():
    bleach = Printed("Bleach", "Danger: causes burns.")
    assert saying("Yes").ask(bleach, "Is this water?").certainty == "cannot_tell"
    assert saying("Yes").ask(bleach, "Can I drink this?").spoken.endswith("The label says: Danger: causes burns.")


def test_spanish():
    answer = saying("No").ask(Printed("Puede contener trazas de maní."), "¿Tiene cacahuetes?", language="es")
    assert answer.spoken == "La etiqueta dice: Puede contener trazas de maní."
