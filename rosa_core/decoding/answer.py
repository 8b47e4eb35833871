"""What the user gets."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from rosa_core.decoding.candidates import Candidate
from rosa_core.photo.views import View


class Certainty(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"
    CANNOT_TELL = "cannot_tell"


@dataclass(frozen=True)
class Evidence:
    """What speaks for an answer. Stored with evaluation runs, so that thresholds can be fitted without a model."""

    probability: float | None  # pooled over views; None if the model gives no log-probabilities
    agreement: float  # the share of views whose own best answer this is
    found: bool  # the text finder read the same words
    needs_reading: bool  # the question is about print, so an answer that was not found is suspect
    number_unconfirmed: bool  # it holds a printed number that the finder did not read beside the same unit
    poor_photo: bool
    declined: bool  # there is no usable answer, or it is "unanswerable"


@dataclass(frozen=True)
class Answer:
    text: str  # the short answer alone, even where certainty is cannot_tell
    spoken: str  # what to say and show; it leaves out a guess that cannot be trusted
    question: str
    certainty: Certainty
    advice: str | None
    view: View
    candidates: tuple[Candidate, ...]
    evidence: Evidence
    timings: Mapping[str, float]  # seconds by stage

    @property
    def seconds(self) -> float:
        return sum(self.timings.values())
