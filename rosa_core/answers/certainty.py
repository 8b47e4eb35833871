"""From evidence to sure, unsure or cannot tell."""

import math
from dataclasses import dataclass

from rosa_core.answers.answer import Certainty, Evidence

_LEAST_PROBABILITY = 1e-3
_UNFITTED_SURE, _UNFITTED_HOPELESS = 0.3, 0.1  # probability
_TELLING_WORDS = 3  # one printed word may be any scrap of the label


@dataclass(frozen=True)
class Thresholds:
    """A linear score over `features`, and where to cut it. Fitted for one model and one strategy."""

    weights: dict[str, float]
    sure: float
    cannot_tell: float

    def score(self, evidence: Evidence) -> float:
        return sum(self.weights.get(name, 0) * value for name, value in features(evidence).items())


def features(evidence: Evidence) -> dict[str, float]:
    return {
        "bias": 1,
        "log_probability": math.log(max(evidence.probability or 0, _LEAST_PROBABILITY)),
        "agreement": evidence.agreement,
        "found": evidence.found,
        "found_words": evidence.found * min(evidence.words, _TELLING_WORDS) / _TELLING_WORDS,
        "prominence": evidence.prominence,
        "echo": evidence.echo,
        "unfound_print": evidence.needs_reading and not evidence.found,
        "yes_or_no": evidence.yes_or_no,
        "poor_photo": evidence.poor_photo,
    }


def may_be_sure(evidence: Evidence) -> bool:
    """The rules that no score overrides."""
    unchecked = evidence.needs_reading or evidence.poor_photo or evidence.yes_or_no or evidence.echo
    is_ruled_out = evidence.baseless or evidence.number_unconfirmed or evidence.in_part
    return not (is_ruled_out or (unchecked and not evidence.found))


def judge(evidence: Evidence, thresholds: Thresholds | None) -> Certainty:
    if evidence.verdict:
        return Certainty(evidence.verdict)
    if evidence.baseless:
        return Certainty.CANNOT_TELL
    if thresholds is None or evidence.probability is None:
        sure, hopeless = _unfitted(evidence)
    else:
        score = thresholds.score(evidence)
        sure, hopeless = score >= thresholds.sure, score < thresholds.cannot_tell
    if sure and may_be_sure(evidence):
        return Certainty.SURE
    return Certainty.CANNOT_TELL if hopeless else Certainty.UNSURE


def _unfitted(evidence: Evidence) -> tuple[bool, bool]:
    """Sure, and hopeless, for a model with no thresholds. Print, probability and a second view must all agree."""
    likelihood = evidence.share**2 if evidence.probability is None else evidence.probability
    sure = evidence.found and evidence.agreement > 0 and likelihood >= _UNFITTED_SURE and not evidence.echo
    is_alone = not evidence.found and not evidence.agreement
    return sure, is_alone and (evidence.poor_photo or likelihood < _UNFITTED_HOPELESS)
