"""What the user gets."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from rosa_core.decoding.candidates import Candidate
from rosa_core.photo.views import View


class Certainty(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"
    CANNOT_TELL = "cannot_tell"


@dataclass(frozen=True)
class Evidence:
    """What speaks for an answer. Stored with evaluation runs, so that thresholds can be fitted without a model."""

    probability: float | None  # the mean over views; None if the model gives no log-probabilities
    agreement: float  # the share of the other views whose own best answer is the same
    found: bool  # the text finder read the same words
    words: int
    prominence: float  # the height of the print that holds it, against the tallest; 0 if it was not found
    echo: bool  # its words all stand in the question
    needs_reading: bool  # the question is about print
    yes_or_no: bool  # one of two answers is always likely, right or not
    number_unconfirmed: bool  # it holds a printed number that the finder did not read beside the same unit
    poor_photo: bool
    baseless: bool  # it is empty, cut off or a refusal, the photo is black, or its number belongs to another unit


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

    def as_dict(self) -> dict[str, Any]:
        """What `rosa ask --json` prints and the queued endpoint returns."""
        return {
            "answer": self.text,
            "spoken": self.spoken,
            "question": self.question,
            **asdict(self.view),
            "certainty": self.certainty.value,
            "advice": self.advice,
            "candidates": [
                {"text": each.text, **asdict(each.view), "score": each.score, "finished": each.finished}
                for each in self.candidates
            ],
            "seconds": round(self.seconds, 3),
        }
