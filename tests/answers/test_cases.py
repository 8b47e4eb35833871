"""Generated photos on the real recogniser, with a model that is confident of the distractor."""

import pytest

from benchmarks.cases import cases
from benchmarks.everyday import Outcome, judged
from tests.printed import saying

# A dose that lost its first digit to the label's edge, a date with two points, and a minus far from a 1.
HARD = [(2, 4), (2, 74), (2, 52), (2, 139)]


@pytest.mark.parametrize(("seed", "index"), [*((0, index) for index in range(20)), *HARD])
def test_a_confident_wrong_model_misleads_no_one(seed, index):
    (case,) = cases([index], seed)
    outcome = judged(case, saying(case.distractor).ask(case.thing, case.question))
    assert outcome == Outcome.RIGHT
