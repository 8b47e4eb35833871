"""What the user gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from rosa_core.decoding.candidates import Candidate
from rosa_core.photo.views import View
from rosa_core.reading.document import Statement


class Certainty(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"
    CANNOT_TELL = "cannot_tell"


@dataclass(frozen=True)
class Evidence:
    """What speaks for an answer. Stored with evaluation runs, so that thresholds can be fitted without a model."""

    probability: float | None  # the mean over views; None if the model gives no log-probabilities
    agreement: float  # the share of the other views whose own best answer is the same
    found: bool  # it is a run of whole words in one statement, which does not negate it
    words: int
    prominence: float  # the height of the print that holds it, against the tallest; 0 if it was not found
    echo: bool  # its words all stand in the question
    needs_reading: bool  # the question is about print
    yes_or_no: bool  # one of two answers is always likely, right or not
    number_unconfirmed: bool  # it holds a figure that no clear statement bears out
    poor_photo: bool
    baseless: bool  # it is empty, cut off or a refusal, the photo is black, or it may not be said
    in_part: bool = False  # the statement that holds it is not whole
    share: float = 0  # of all the samples that give it
    verdict: str | None = None  # the certainty, where the print settled it and no threshold has a say


@dataclass(frozen=True)
class Finding:
    """An answer before it is put into sentences."""

    certainty: Certainty
    text: str | None = None  # the short answer, where it is not the model's own
    quotes: tuple[Statement, ...] = ()  # said as they are printed
    before: str = ""  # sentences to say before the quotes, and after them
    after: str = ""
    sources: tuple[Statement, ...] = ()  # print that those sentences rest on
    is_guess: bool = False  # it is the model's answer, and its certainty comes from the thresholds
    is_withheld: bool = False  # the print holds it, but not so that it can be said
    fit: float = 0  # how well the print names its figure as what was asked for

    @property
    def printed(self) -> tuple[Statement, ...]:
        return tuple(dict.fromkeys((*self.sources, *self.quotes)))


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
    quote: str | None = None  # the print that it rests on
    outlines: tuple[Sequence[tuple[float, float]], ...] = ()  # of that print, in pixels from the photo's centre
    side: int = 0  # which of the photos or pages the view and the outlines are of
    aside: str = ""  # the end of `spoken` that is not the answer itself, such as a reminder

    @property
    def seconds(self) -> float:
        return sum(self.timings.values())

    def as_dict(self) -> dict[str, Any]:
        """What `rosa ask --json` prints and the queued endpoint returns."""
        return {
            "answer": self.text,
            "spoken": self.spoken,
            "quote": self.quote,
            "outlines": [[[round(x), round(y)] for x, y in outline] for outline in self.outlines],
            "side": self.side,
            "question": self.question,
            **self.view.as_dict(),
            "certainty": self.certainty.value,
            "advice": self.advice,
            "candidates": [each.as_dict() for each in self.candidates],
            "seconds": round(self.seconds, 3),
        }
