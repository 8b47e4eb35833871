import pytest

from rosa_core.evaluation import scoring
from rosa_core.evaluation.metrics import exact_match, is_unanswerable, supported, vqa_accuracy
from rosa_core.evaluation.scoring import scored
from tests.evaluation.fakes import line


@pytest.mark.parametrize(("matches", "credit"), [(0, 0), (1, 0.3), (2, 0.6), (3, 0.9), (4, 1), (10, 1)])
def test_accuracy_leaves_out_one_reference_at_a_time_even_among_equal_ones(matches, credit):
    assert vqa_accuracy("Tea.", ["tea"] * matches + ["coffee"] * (10 - matches)) == pytest.approx(credit)


def test_references_are_normalised_too():
    assert vqa_accuracy("2 eggs", ["two eggs", "The 2 eggs", "2 eggs.", "2 EGGS"]) == 1


def test_a_colon_after_a_word_does_not_split_the_references():
    # lmms-eval keeps such a colon, and would give 0.3.
    assert vqa_accuracy("insert disk:", ["insert disk:"] + ["insert disk"] * 3 + ["other"] * 6) == 1


def test_a_comma_in_a_number_counts():
    # lmms-eval drops it, and would give full credit for ten times the dose.
    assert vqa_accuracy("2,5 mg", ["25 mg"] * 10) == 0


def test_exact_match_is_with_the_commonest_reference_or_any_tied_for_it():
    assert [exact_match(answer, ["tea", "tea", "chai"]) for answer in ("Tea", "chai")] == [1, 0]
    assert [exact_match(answer, ["tea", "chai"]) for answer in ("tea", "chai")] == [1, 1]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("green", 1), ("organic green tea", 1), ("green beans", 0), ("gree", 0), ("", 0), ("?", 0), ("unanswerable", 0)],
)
def test_support_is_by_whole_words(answer, expected):
    assert supported(answer, ["green tea", "unanswerable", "..."]) == expected


def test_unanswerable_needs_most_references():
    assert [is_unanswerable(["unanswerable"] * n + ["tea"] * (10 - n)) for n in (5, 6)] == [False, True]


def test_similarity_follows_meaning_and_a_single_reference_has_no_accuracy():
    same, near, far = scored([line(answer=answer, references=["sofa"]) for answer in ("The sofa.", "couch", "aspirin")])
    assert same.scores == {"em": 1, "acc": None, "sas": 1, "supported": 1, "unanswerable": False}
    assert near.scores["sas"] > 0.7 > 0.4 > far.scores["sas"]


@pytest.mark.parametrize(
    ("spoken", "references", "heard"),
    [
        ("I think Soup. The label reads: Tomato.", ["tomato soup"] * 3 + ["tin"], 1),
        ("I think Tin.", ["tomato soup"] * 3 + ["tin"], 0),
        ("I think Tin.", ["tin", "can", "unanswerable", "unanswerable", "unanswerable"], None),
        ("Total 12.80.", ["12.80"], 1),
    ],
)
def test_heard_needs_every_word_of_an_agreed_answer(spoken, references, heard):
    assert scored([line(spoken=spoken, references=references)])[0].scores["heard"] == heard


def test_without_the_embedding_model_only_similarity_is_left_out(monkeypatch):
    monkeypatch.setattr(scoring, "embed", lambda texts: None)
    (only,) = scored([line()])
    assert (only.scores["sas"], only.scores["acc"]) == (None, 1)
