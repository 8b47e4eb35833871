import pytest

from rosa_core import Assistant
from tests.printed import Printed, Scripted, grid, saying

BILL = Printed(
    "#Harbour Water Ltd",
    "Statement date 18 December 2026",
    "Mrs Ada Finch",
    "14 Alder Road",
    "Previous balance $112.40",
    "Amount due $87.29",
    "Due date 15 January 2027",
    "Call 0161 496 0142",
)
RECEIPT = Printed(
    *grid(
        [
            ("Tea", "2.80"),
            ("Sub total", "12.00"),
            ("Total tax", "0.80"),
            ("Total", "12.80"),
            ("Cash", "20.00"),
            ("Change", "7.20"),
        ]
    )
)
MENU = Printed(*grid([("Chicken pie", "13.95"), ("Fish and chips", "15.50"), ("Lemon tart", "6.00")]))
TIN = Printed("Red Lentils", "", "PKD 12/10/26 BB 01/09/27", "Net weight 400 g", "Protein 9 g")
PIE = Printed("#Microwave", "Pierce the film.", "Heat for 4 minutes.", "#Oven", "Bake for 30 minutes.", "Keep frozen.")
LETTER = Printed("Your appointment on 8 January is cancelled.", "Your new appointment is on 21 January at 2:30 pm.")
RATES = Printed("Water 41.30", "Sewer 22.10", "Service charge 5.00", "Pay $68.40 by March 3")
TICKET = Printed("Departs 09:15", "Platform 6")


@pytest.mark.parametrize(
    ("scene", "question", "text", "reply"),
    [
        (BILL, "How much do I owe?", "$87.29", "Amount due $87.29."),
        (BILL, "How much money do they want off me?", "$87.29", "Amount due $87.29."),
        (BILL, "¿Cuánto debo?", "$87.29", "Amount due $87.29."),
        (BILL, "When must it be paid?", "15 January 2027", "Due date 15 January 2027."),
        (BILL, "Who is it from?", "Harbour Water Ltd", "Harbour Water Ltd."),
        (BILL, "Who is it for?", "Mrs Ada Finch", "Mrs Ada Finch."),
        (RECEIPT, "What did it come to?", "12.80", "Total 12.80."),
        (RECEIPT, "How much change?", "7.20", "Change 7.20."),
        (MENU, "How much is the fish and chips?", "15.50", "Fish and chips 15.50."),
        (TIN, "When does it go off?", "01/09/27", "PKD 12/10/26 BB 01/09/27."),
        (TIN, "How heavy is it?", "400 g", "Net weight 400 g."),
        (PIE, "How long in the microwave?", "4 minutes", "Microwave. Pierce the film. Heat for 4 minutes."),
        (LETTER, "When is my appointment?", "21 January", "Your new appointment is on 21 January at 2:30 pm."),
        (Printed("Sell by 12 Jan", "Use by 14 Jan"), "When does it expire?", "14 Jan", "Use by 14 Jan."),
        (
            Printed("Boil in 600 ml water for 12 minutes"),
            "How much water?",
            "600 ml",
            "Boil in 600 ml water for 12 minutes.",
        ),
        (
            Printed("1-2 tablets every 4 hrs", "Max 8 in 24 hrs"),
            "What's the max?",
            "Max 8 in 24 hrs",
            "Max 8 in 24 hrs.",
        ),
        (RATES, "How much is the sewer charge?", "22.10", "Sewer 22.10."),
        (RATES, "How much is the service fee?", "5.00", "Service charge 5.00."),
        (RATES, "When must I pay by?", "March 3", "Pay $68.40 by March 3."),
        (RATES, "How much do I have to pay?", "$68.40", "Pay $68.40 by March 3."),
        (Printed("Use 2 cups of water", "Net 1 kg"), "How much water do I add?", "2", "Use 2 cups of water."),
        (Printed("Leave on for 20 minutes"), "How long do I leave it on?", "20 minutes", "Leave on for 20 minutes."),
        (RATES, "Was I charged for water?", "41.30", "Water 41.30."),
        (RATES, "Is sewer included?", "Sewer 22.10", "Sewer 22.10."),
        (RECEIPT, "What did I pay for the tea?", "2.80", "Tea 2.80."),
        (RECEIPT, "How much did I pay for my shopping?", "12.80", "Total 12.80."),
        (Printed("Bulb not included"), "Does it come with a bulb?", "Bulb not included", "Bulb not included."),
        (TICKET, "When does it leave?", "09:15", "Departs 09:15."),
        (Printed("152 SYS", "96 DIA", "71 PULSE"), "What is my blood pressure?", "152 over 96", "152 over 96."),
    ],
)
def test_the_statement_that_answers_is_said_whatever_the_model_guesses(scene, question, text, reply):
    answer = saying("Blue").ask(scene, question)
    assert (answer.text, answer.spoken.split(" Please confirm")[0], answer.certainty) == (text, reply, "sure")


@pytest.mark.parametrize(
    ("scene", "question", "guess"),
    [
        (TICKET, "What time does it arrive?", "09:15"),
        (TICKET, "What gate do I go to?", "6"),
        (MENU, "How much is the chicken salad?", "13.95"),
        (MENU, "How much is it?", "13.95"),
        (RATES, "How much is the delivery charge?", "5.00"),
        (TIN, "How much sugar?", "9 g"),
        (PIE, "How long in the air fryer?", "4 minutes"),
        (BILL, "What is my account number?", "0161 496 0142"),
        (Printed("Packed on 12/10/26"), "When does it expire?", "12/10/26"),
        (Printed("152 SYS"), "What is my blood pressure?", "152"),
    ],
)
def test_the_nearest_number_is_never_offered(scene, question, guess):
    answer = saying(guess).ask(scene, question)
    assert (answer.certainty, answer.quote) == ("cannot_tell", None)
    assert not any(map(str.isdigit, answer.spoken))


@pytest.mark.parametrize(
    ("head", "reply"),
    [
        (["Fixit Ltd (Reg: 86067)", "4 Mill Road"], "Fixit Ltd (Reg: 86067)."),
        (["#88213 staff copy", "Fixit Ltd", "4 Mill Road"], "Fixit Ltd."),
        (["#Filed", "Fixit", "4 Mill Road"], "I think it says: Filed. Fixit."),
        (["4 Mill Road", "Upper Norton"], "I see no sender here."),
    ],
)
def test_a_shop_is_not_named_by_its_town_its_goods_or_a_scribble(head, reply):
    receipt = Printed(*head, "", "Rubber boots", "", "Total 12.00", "Cash 20.00")
    assert saying("").ask(receipt, "Which shop is this from?").spoken.startswith(reply)


def test_print_that_says_where_to_look_is_passed_on():
    assert saying("2029").ask(Printed("Best before: see base"), "When does it expire?").spoken.endswith("see base.")


def test_of_two_dates_with_no_name_the_later_is_offered_as_that():
    answer = saying("1").ask(Printed("14 MAR 2026", "14 MAR 2029"), "When does this expire?")
    assert (answer.text, answer.certainty) == ("14 MAR 2029", "unsure")


def test_each_method_is_named_and_a_follow_up_picks_one():
    assert saying("4").ask(PIE, "How do I cook it?").quote.count("minutes") == 2
    follow_up = saying("4").ask(PIE, "And in the oven?", history=[("How long in the microwave?", "4 minutes")])
    assert follow_up.spoken == "Oven. Bake for 30 minutes."


def test_reading_it_out_asks_no_model():
    assistant = saying("Water")
    assert assistant.ask(BILL, "Read this to me").spoken.startswith("Harbour Water Ltd. Statement date")
    assert not assistant.model.prompts


def test_a_model_that_knows_only_english_is_asked_in_english():
    assistant = saying("1")
    answer = assistant.ask(TIN, "¿Cuándo vence?", language="es")
    assert (assistant.model.prompts[0].question, answer.question) == ("When does this expire?", "¿Cuándo vence?")


def test_without_the_model_of_meaning_it_says_so_and_still_answers(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("rosa_core.assistant.MEANING_MODEL", str(tmp_path))
    assistant = Assistant().using(Scripted("112.40"))
    asked = "Who pays?", "How much do I owe?"  # the first matches no list, so its meaning is wanted
    assert [assistant.ask(BILL, question).spoken for question in asked * 2][1::2] == ["Amount due $87.29."] * 2
    assert capsys.readouterr().err.count("could not be loaded") == 1


@pytest.mark.parametrize(
    ("lines", "certainty", "text"),
    [
        (["Price Amount: 40 0.30 12.00", "Sub total 61.00"], "cannot_tell", ""),
        (["Includes VAT at 20%, 15.00, 3.00"], "cannot_tell", ""),
        (["Total, Amount: 15.00, Tax: 3.00"], "unsure", "15.00"),
        (["Total 15.00, 3.00, 18.00"], "unsure", "18.00"),
        (["Amount due $18.00 including $3.00 tax"], "sure", "$18.00"),
        (["Amount due: $64.10", "Amount due after April 9: $70.51"], "sure", "$64.10"),
        (["TOTAL 3 items 12.40", "CASH 20.00"], "sure", "12.40"),
        (["Total items 3.00", "CASH 20.00"], "cannot_tell", ""),
        (["Total after adjustment 18.00", "Total, Amount: 15.00, Tax: 3.00"], "sure", "18.00"),
    ],
)
def test_the_total_is_told_from_the_amounts_around_it(lines, certainty, text):
    answer = saying("unanswerable").ask(Printed(*lines), "What is the total?")
    assert answer.certainty == certainty
    assert text in answer.spoken and (not text or answer.text == text)


@pytest.mark.parametrize("question", ["When's it due?", "When is the water payment due?", "What day is that due?"])
def test_when_it_is_due_is_never_answered_with_what_is_due(question):
    bill = Printed("Amount due $99.35", "", "Please pay by 19 January 2027.")
    assert saying("Blue").ask(bill, question).text == "19 January 2027"
