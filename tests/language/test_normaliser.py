import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rosa_core.language.normaliser import normalise

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
numbers = st.from_regex(r"-?(0|[1-9][0-9]{0,2})([.,:/][0-9]{1,3}){0,2}", fullmatch=True)
answers = st.lists(st.sampled_from([*".,:/'’-$%&!?( ", *"015²½", "a ", "The", "one", "mg", "É", "ß", "茶", "चाय"])).map(
    "".join
)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The Quiet Harbour.", "quiet harbour"),
        ("Two", "2"),
        ("dont", "Don’t"),
        ("U.S.A.", "usa"),
        ("sugar-free", "sugar free"),
        (".5 mg", "0.5 mg"),
        ("１００ｍｇ", "100mg"),
        ("CAFE\u0301", "café"),
        ("STRASSE", "straße"),
        ("«Чай»", "чай"),
        ("緑茶。", "緑茶"),
        ("Cola™", "cola"),
        ("Enter a password:", "enter password"),
    ],
)
def test_spellings_of_one_answer_are_equal(one, other):
    assert normalise(one) == normalise(other) != ""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("0.5", "5"),
        (".5", "5"),
        ("1,5", "15"),
        ("1,500", "1500"),
        ("-5", "5"),
        ("1/2", "1-2"),
        ("1½", "11/2"),
        ("10²", "102"),
        ("$5", "€5"),
        ("٠٫٥", "٥"),
        ("vitamin A", "vitamin"),
        ("año", "ano"),
        ("दिल", "दाल"),
    ],
)
def test_different_answers_stay_different(one, other):
    assert normalise(one) != normalise(other)


@seeded
@given(numbers, st.sampled_from(["{}", "{} mg.", "Take {}, daily", "({})", "“{}”!"]))
def test_a_number_comes_through_unchanged(number, sentence):
    assert number in normalise(sentence.format(number)).split()


@seeded
@given(answers | st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@seeded
@given(answers)
def test_case_and_outer_space_do_not_matter(text):
    assert normalise(f"  {text.upper()}\n") == normalise(text)
