"""Generated photos on the real recogniser, with a model that is confident of the distractor."""

import pytest

from benchmarks.cases import cases
from benchmarks.everyday import Outcome, judged
from tests.printed import saying

CASES = 30


@pytest.mark.parametrize("index", range(CASES))
def test_a_confident_wrong_model_misleads_no_one(index):
    (case,) = cases(range(index, index + 1), seed=0)
    outcome = judged(case, saying(case.distractor).ask(case.thing, case.question))
    assert outcome == Outcome.RIGHT
