import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rosa_core.answers.grounding import ground
from tests.printed import Printed, document, saying

WORDS = ["gluten", "sugar", "tomato", "soup", "roast", "dark", "green", "beans", "honey", "rice", "lemon", "mint"]
NUMBERS = st.decimals("0.1", "999", places=1).map(lambda number: f"{number.normalize():f}")
seeded = settings(derandomize=True, deadline=None, max_examples=80)


@pytest.mark.parametrize(
    ("answer", "lines"),
    [
        ("Tomato soup", ["Cream of TOMATO SOUP"]),
        ("The quiet harbour", ["Quiet Harbour"]),
        ("Kelloggs", ["Kellogg's"]),
        ("Sugar free", ["SUGARFREE"]),
        ("Cafe", ["Café molido"]),
        ("Sugar free", ["Contains gluten.", "Sugar free"]),
        ("Chanel", ["Chanel No. 5"]),
        ("500 milligrams", ["100 tablets, 500MG"]),
    ],
)
def test_a_run_of_whole_words_in_one_statement_is_printed(answer, lines):
    assert ground(answer, document(*lines)).statement


@pytest.mark.parametrize(
    ("answer", "lines", "is_contradicted"),
    [
        ("Gluten free", ["Contains gluten", "Sugar free"], False),
        ("Caffeinated", ["Decaffeinated"], True),
        ("Unsweetened", ["Sweetened"], True),
        ("None", ["Fat 0 g"], False),
        ("Give to young children", ["Do not", "give to young children"], True),
        ("Sugar", ["Sugar free"], True),
        ("Nuts", ["Free from nuts"], True),
        ("Gluten", ["Sin gluten"], True),
        ("Use with alcohol", ["Do not:", "Drive.", "Use with alcohol."], True),
        ("Soup tomato", ["Tomato soup"], False),
        ("Pine", ["Pineapple"], False),
        ("100 mg", ["100 tablets, 500 mg"], False),
    ],
)
def test_anything_else_is_not(answer, lines, is_contradicted):
    grounding = ground(answer, document(*lines))
    assert (grounding.statement, bool(grounding.against)) == (None, is_contradicted)


@seeded
@given(st.permutations(WORDS), st.integers(0, 4), st.integers(1, 4))
def test_every_run_is_printed_and_none_that_spans_two_statements(words, start, length):
    page = document(f"{' '.join(words[:8]).capitalize()}.", f"{' '.join(words[8:]).capitalize()}.")
    assert ground(" ".join(words[start : start + length]), page).statement is page.statements[0]
    assert not ground(" ".join(words[7 - start : 8 + length]), page).statement


@seeded
@given(st.permutations(WORDS), st.sampled_from(["Do not add", "No", "Without", "Never with", "Free from"]), st.data())
def test_a_negation_holds_wherever_the_line_wraps(words, negation, data):
    sentence = [*negation.split(), *words[:3]]
    at = data.draw(st.integers(1, len(sentence) - 1))
    assert not ground(" ".join(words[:2]), document(" ".join(sentence[:at]), " ".join(sentence[at:]))).statement


@seeded
@given(NUMBERS, NUMBERS, st.sampled_from(["mg", "mL", "units"]), st.sampled_from(["guided", "rosa", "greedy"]))
def test_no_dose_is_spoken_but_the_printed_one(printed, guessed, unit, strategy):
    scene = Printed("Velmorin", f"Take {printed} {unit} twice a day")
    for question in ("How much do I take?", "What is this?", "Anything else?"):
        spoken = saying(f"{guessed} {unit}").ask(scene, question, strategy=strategy).spoken
        assert {word for word in spoken.split() if word[0].isdigit()} <= {printed}
