import math
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.selection import most_likely, pool
from rosa_core.language.normaliser import normalise
from rosa_core.photo.views import View


def said(text, probability, angle=0, finished=True):
    return Candidate(text, View(angle), None if probability is None else (math.log(probability),), finished)


def test_likelihood_beats_the_vote():
    assert most_likely([said("tea", 0.3), said("tea", 0.3, 90), said("rice", 0.4)], Random(0)).text == "rice"


def test_a_tie_goes_to_the_vote():
    assert most_likely([said("rice", 0.4), said("tea", 0.4), said("Tea.", 0.4, 90)], Random(0)).text == "tea"


def test_a_tied_vote_goes_to_a_seeded_draw():
    tied = [said("rice", 0.4), said("tea", 0.4)]
    draws = [most_likely(tied, Random(seed)).text for seed in range(20)]
    assert set(draws) == {"rice", "tea"}
    assert draws == [most_likely(tied, Random(seed)).text for seed in range(20)]


def test_without_likelihoods_it_is_a_vote():
    candidates = [said("rice", None), said("tea", None), said("tea", None)]
    assert most_likely(candidates, Random(0)).text == "tea"
    assert pool(candidates)[0].total == pytest.approx(2 / 3)


def test_pooling_adds_spellings_and_views_but_not_repeats():
    first, second = pool(
        [said("Tea", 0.2), said("Tea", 0.2), said("tea.", 0.1), said("tea", 0.2, 90), said("rice", 0.4)]
    )
    assert (first.answer, first.total, second.answer) == ("tea", pytest.approx(0.5), "rice")


def test_empty_and_cut_off_answers_are_not_pooled():
    assert [
        entry.answer for entry in pool([said(".", 0.9), said("rice an", 0.9, finished=False), said("tea", 0.1)])
    ] == ["tea"]


CHANCES = {"tea": 0.3, "Tea.": 0.1, "rice": 0.3, "": 0.2, "5 mg": 0.05, "0.5 mg": 0.05}
samples = st.builds(
    lambda text, angle: said(text, CHANCES[text], angle), st.sampled_from(list(CHANCES)), st.sampled_from([0, 90])
)


@settings(derandomize=True, deadline=None)
@given(st.lists(samples, min_size=1), st.randoms())
def test_selection_does_not_depend_on_order(candidates, rng):
    shuffled = rng.sample(candidates, len(candidates))
    winners = [most_likely(each, Random(0)) for each in (candidates, shuffled)]
    assert normalise(winners[0].text) == normalise(winners[1].text)
    assert winners[0].score == max(candidate.score for candidate in candidates)
    totals = [{entry.answer: entry.total for entry in pool(each)} for each in (candidates, shuffled)]
    assert totals[0] == pytest.approx(totals[1])
    assert sum(totals[0].values()) <= len({candidate.view for candidate in candidates})
