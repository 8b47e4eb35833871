"""Where the recogniser and the model read one statement differently. Either may be the one that is right."""

from rosa_core.reading.lines import Flaw
from tests.printed import Printed, saying

DOSE, TOTAL = "How much do I take?", "What is the total?"


def test_clear_print_overrules_a_lone_guess():
    answer = saying("12.30").ask(Printed("Tea 2.80", "Total 12.80"), TOTAL, strategy="greedy")
    assert "Total 12.80" in answer.spoken
    assert "12.30" not in answer.spoken


def test_the_model_takes_back_its_reading_close_up():
    assistant = saying("12.30", then=["12.80"])
    answer = assistant.ask(Printed("Tea 2.80", "Total 12.80"), TOTAL)
    assert (answer.certainty, answer.spoken, len(assistant.model.prompts)) == ("sure", "Total 12.80.", 2)


def test_the_recogniser_takes_back_its_reading_close_up():
    scene = Printed("Take 75 mL daily", again={"Take 75 mL daily": "Take 15 mL daily"})
    answer = saying("15 mL").ask(scene, DOSE)
    assert (answer.text, answer.certainty, answer.quote) == ("15 mL", "unsure", "Take 15 mL daily")


def test_a_figure_that_is_still_read_in_two_ways_is_unsure():
    answer = saying("12.30").ask(Printed("Tea 2.80", "Total 12.80"), TOTAL)
    assert answer.spoken == "I think it says: Total 12.80. I could not confirm that number."


def test_a_dose_that_is_still_read_in_two_ways_is_not_spoken():
    answer = saying("15 mL").ask(Printed("Take 75 mL daily"), DOSE)
    assert answer.certainty == "cannot_tell"
    assert "5" not in answer.spoken


def test_a_point_that_the_model_overlooks_is_kept_and_one_that_it_sees_is_heeded():
    assert "Take 2.5 mL daily" in saying("25 mL").ask(Printed("Take 2.5 mL daily"), DOSE).spoken
    assert "25" not in saying("2.5 mL").ask(Printed("Take 25 mL daily"), DOSE).spoken


def test_a_dose_that_reads_otherwise_close_up_is_not_spoken_though_the_model_agrees():
    scene = Printed("Take 25 mL daily", again={"Take 25 mL daily": "Take 2.5 mL daily"})
    assert saying("25 mL").ask(scene, DOSE).certainty == "cannot_tell"


def test_agreeing_views_may_read_handwriting_but_not_a_dose():
    note = Printed(("scrawl", Flaw.UNREADABLE))
    assert saying("3 May").ask(note, "What is the date?").spoken == "I think 3 May. I could not confirm that number."
    assert saying("3 May").ask(note, "What is the date?", strategy="greedy").certainty == "cannot_tell"
    assert saying("2 tablets").ask(note, DOSE).certainty == "cannot_tell"


def test_the_models_vote_settles_what_the_print_leaves_open():
    scene = Printed("Shop 0161 496 0142", "Depot 0161 496 0777")
    assert [
        saying(each).ask(scene, "What is the phone number?").text[-4:] for each in ("0161 496 0142", "0161 496 0777")
    ] == ["0142", "0777"]


def test_one_end_of_a_range_does_not_dispute_it():
    answer = saying("2 tablets").ask(Printed("Take 1-2 tablets every 4-6 hrs."), DOSE)
    assert (answer.text, answer.certainty) == ("1-2 tablets", "sure")
