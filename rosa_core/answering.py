"""From a model's candidates to the `Answer` that the user hears."""

from collections.abc import Sequence
from dataclasses import replace

from rosa_core import phrasing
from rosa_core.decoding.answer import Answer, Certainty
from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.certainty import Thresholds, judge
from rosa_core.decoding.evidence import gather, strong_rival
from rosa_core.decoding.loops import without_loops
from rosa_core.photo.observation import Observation
from rosa_core.wording import say


def short_answer(
    winner: Candidate,
    candidates: Sequence[Candidate],
    question: str,
    seen: Observation,
    thresholds: Thresholds | None,
    language: str,
) -> Answer:
    evidence = gather(winner, candidates, question, seen)
    certainty = judge(evidence, thresholds)
    text, advice = phrasing.clause(winner.text), advice_sentence(seen, language)
    answer = Answer(text, "", question, certainty, advice, winner.view, tuple(candidates), evidence, {})
    rival = strong_rival(winner, candidates, question, seen)
    return replace(answer, spoken=phrasing.phrase_answer(answer, rival, seen, language))


def description(candidate: Candidate, question: str, seen: Observation, language: str) -> Answer:
    """Nothing corroborates free text, so it is never sure."""
    text, cut = without_loops(candidate.text, finished=candidate.finished)
    evidence = gather(replace(candidate, text=text, finished=True), [candidate], question, seen)
    certainty = Certainty.UNSURE if text and not seen.is_dark else Certainty.CANNOT_TELL
    answer = Answer(
        text, "", question, certainty, advice_sentence(seen, language), candidate.view, (candidate,), evidence, {}
    )
    return replace(answer, spoken=phrasing.phrase_description(answer, cut, seen, language))


def advice_sentence(seen: Observation, language: str) -> str | None:
    return say(seen.advice, language) if seen.advice else None
