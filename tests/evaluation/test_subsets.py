from collections import Counter

import pytest

from rosa_core.evaluation.choices import SUBSETS
from rosa_core.evaluation.subsets import Labels, shape_of


def subsets_of(direction, shape="long"):
    return {subset for subset in SUBSETS if Labels("q", "q.jpg", direction, shape).turns(subset, 0)}


def test_membership_follows_the_direction_of_the_text():
    assert subsets_of(None) == {"as-taken", "turned"}
    assert subsets_of(45) == subsets_of(315) == set(SUBSETS)
    assert subsets_of(46) == subsets_of(180, "topped") == {"as-taken", "turned", "conventional"}


@pytest.mark.parametrize(
    ("direction", "shape", "turns"),
    [(0, "symmetric", (90, 180, 270)), (0, "long", (180,)), (0, "topped", ()), (90, "symmetric", (0,))],
)
def test_conventional_adds_the_turns_that_touch_cannot_rule_out(direction, shape, turns):
    assert Labels("q", "q.jpg", direction, shape).turns("conventional", 0) == turns


def test_seeded_turns_are_even_never_zero_and_the_same_in_turned_and_random():
    labels = [Labels(str(number), "q.jpg", 0, "long") for number in range(900)]
    turns = [each.turns("turned", 0) for each in labels]
    assert set(turns) == {(90,), (180,), (270,)}
    assert min(Counter(turns).values()) > 250
    assert turns == [each.turns("random", 0) for each in labels] != [each.turns("turned", 1) for each in labels]


@pytest.mark.parametrize(
    ("question", "references", "shape"),
    [
        ("What flavour is this K-Cup?", ["a box of hazelnut"], "symmetric"),
        ("What is this?", ["gift card", "card", "book"], "long"),
        ("What is in these bottles?", ["ketchup"], "topped"),
        ("Can you read this?", ["exit"], "unknown"),
    ],
)
def test_shape_comes_from_the_question_and_then_the_references(question, references, shape):
    assert shape_of(question, references) == shape
