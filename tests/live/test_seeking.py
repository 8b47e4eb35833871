from datetime import date

import pytest

from benchmarks.tins import tin, wrapped_label
from rosa_core.reading.lines import Flaw
from tests.printed import Printed, saying

EXPIRY, DOSE = "When does this expire?", "How much do I give?"
FRONT, PACKED, USE_BY = ["#TOMATO SOUP"], ["Packed 12 Jan 2026"], ["Use by 17 May 2029"]


def hunt(question, frames, guess="Blue"):
    """As the page does it. Gives what is said and how many frames that took; time is up at the last one."""
    assistant, kept = saying(guess), []
    for count, frame in enumerate(frames, 1):
        kept.append(Printed(*frame) if isinstance(frame, list) else frame)
        search = assistant.seek(kept, question, is_last=count == len(frames))
        kept = [kept[place] for place in search.kept]
        if search.is_over:
            assert not assistant.model.prompts
            return (search.answer or assistant.ask(kept, question)).spoken, count
    raise AssertionError("the search did not end")


def test_it_answers_once_two_frames_agree_and_passes_the_packing_date():
    assert hunt(EXPIRY, [FRONT, PACKED, PACKED, USE_BY, USE_BY, FRONT]) == ("Use by 17 May 2029.", 5)


def test_a_part_of_a_dose_is_never_taken_for_it():
    part, whole = ["5 mL twice a day."], ["2.5 mL twice a day."]
    spoken, count = hunt(DOSE, [part, whole, part, part, whole, FRONT], guess="2.5 mL")
    assert (spoken.startswith("2.5 mL twice a day. Please"), count) == (True, 5)


def test_a_flawed_frame_holds_back_a_part_of_its_number_but_not_a_statement_that_it_ran_into():
    hidden, part = [*FRONT, "", ("2.5 mL twice a day.", Flaw.HIDDEN)], ["5 mL twice a day."]
    assert hunt(DOSE, [hidden, part, part, part])[0].startswith("I did not find it")
    assert hunt(EXPIRY, [[*FRONT, "", ("026 Use by 17 May 2029", Flaw.DOUBTFUL)], USE_BY, USE_BY, FRONT])[1] == 3


def test_one_frame_or_a_cut_statement_is_no_answer():
    cut = [("Use by 17 May 2029", Flaw.HIDDEN)]
    spoken, _ = hunt(EXPIRY, [["NATO"], FRONT, cut, cut, USE_BY, FRONT])
    assert spoken.startswith("I did not find it. I saw what may be the answer")
    assert spoken.endswith("I saw: TOMATO SOUP.")


def test_a_date_with_no_name_answers_only_if_it_is_still_to_come():
    past, coming = ([f"14 MAR {date.today().year + years}"] for years in (-1, 2))
    assert hunt(EXPIRY, [past] * 4)[0].startswith("I did not find it. I saw a date, but")
    assert hunt(EXPIRY, [past, past, past, USE_BY, USE_BY, FRONT]) == ("Use by 17 May 2029.", 5)
    spoken, count = hunt(EXPIRY, [coming] * 4)
    assert (coming[0] in spoken, count) == (True, 2)


def test_another_side_that_disagrees_is_said_and_a_misreading_of_the_same_side_is_not():
    lid, back, misread = (
        ["Best before 3 June 2028"],
        ["Keep in a dry place", *USE_BY],
        ["Keep in a dry place", "Use by 11 May 2029"],
    )
    spoken, _ = hunt(EXPIRY, [lid, back, back, FRONT])
    assert "3 June 2028" in spoken and "17 May 2029" in spoken
    assert hunt(EXPIRY, [misread, back, back, FRONT])[0] == "Use by 17 May 2029."


def test_an_allergen_that_was_not_seen_is_not_called_absent_and_a_glimpsed_one_is_said():
    assert "does not mean" in hunt("Does it have nuts?", [FRONT] * 3)[0]
    assert "May contain nuts." in hunt("Does it have nuts?", [FRONT, ["May contain nuts."], FRONT])[0]
    assert "Nut free" not in hunt("Does it have nuts?", [FRONT, ["Nut free"], FRONT])[0]


@pytest.mark.parametrize(
    ("question", "looks"),
    [(EXPIRY, True), ("Any milk in it?", True), ("How much salt?", True), ("What colour is it?", False), ("", False)],
)
def test_only_a_question_for_print_keeps_looking(question, looks):
    assert saying().seek([], question).is_over != looks


def test_a_bottle_that_stops_with_its_dose_at_the_edge_gives_none_of_it():
    label = wrapped_label([["#SYRUP"], ["12.5 mL twice a day"]], size=50, paper="white")
    for turn in (132, 228, 240):
        assert hunt(DOSE, [tin(label, turn)] * 3)[0].startswith("I did not find it")
    assert saying("12.5 mL").ask(tin(label, 132), DOSE).spoken.startswith("I will not guess")
    assert hunt(DOSE, [tin(label, turn) for turn in (132, 160, 190, 220)], "12.5 mL")[0].startswith(
        "12.5 mL twice a day."
    )
