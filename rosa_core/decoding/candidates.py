"""What is asked of a model, and what it gives back."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from rosa_core.photo.views import Photo, View, ViewRecord
from rosa_core.settings import Settings

SHORT_ANSWER = "Answer the question using a single word or phrase."


@dataclass(frozen=True)
class Prompt:
    """A question, with the earlier (question, answer) turns about the same photo."""

    question: str
    instruction: str = SHORT_ANSWER
    history: tuple[tuple[str, str], ...] = ()
    closing: str = ""  # an instruction that follows the question

    @property
    def turns(self) -> list[tuple[str, str]]:
        """The chat as (role, text). The photo goes before the first text."""
        turns = []
        for question, answer in self.history:
            turns += [("user", self._asking(question)), ("assistant", answer)]
        return [*turns, ("user", self._asking(self.question))]

    def _asking(self, question: str) -> str:
        return f"{self.instruction} {question}\n{self.closing}".strip()


@dataclass(frozen=True)
class Sampling:
    """How to draw `count` answers from each view. Temperature 0 is greedy decoding."""

    count: int = 5
    temperature: float = 0.5
    top_k: int = 50
    top_p: float = 1.0
    max_tokens: int = 32
    seed: int = 0

    @classmethod
    def of(cls, settings: Settings) -> "Sampling":
        return cls(
            settings.samples, settings.temperature, settings.top_k, settings.top_p, settings.max_tokens, settings.seed
        )

    def seed_for(self, photo: Photo, view: View) -> int:
        """A seed of the view's own, so that its samples do not depend on the views beside it."""
        digest = hashlib.sha256(f"{self.seed}/{photo.view_key(view)}".encode()).digest()
        return int.from_bytes(digest[:4]) >> 1


class CandidateRecord(ViewRecord):
    text: str
    score: float | None
    finished: bool


@dataclass(frozen=True)
class Candidate:
    """One sampled answer. `logprobs` are from the raw logits, stop token included, or None if the model hides them."""

    text: str
    view: View
    logprobs: tuple[float, ...] | None
    finished: bool = True

    @property
    def score(self) -> float | None:
        """The sequence log-likelihood."""
        return None if self.logprobs is None else sum(self.logprobs)

    def as_dict(self) -> CandidateRecord:
        """As JSON has it, in an answer and in a run."""
        score = None if self.score is None else round(self.score, 6)
        return CandidateRecord(text=self.text, score=score, finished=self.finished, **self.view.as_dict())


@dataclass(frozen=True)
class ModelInfo:
    name: str
    revision: str
    runs_on: str  # device and precision, or the server's host
    remote: bool = False
    english_only: bool = False
    is_slow: bool = False  # it runs on this computer's processor, where each view takes seconds

    @property
    def host(self) -> str | None:
        """Where photos are sent on to, if anywhere."""
        return self.runs_on if self.remote else None


class Model(Protocol):
    """A vision-language model. The caller makes one call at a time."""

    info: ModelInfo

    def prepare(self, photo: Photo, views: Sequence[View]) -> None:
        """Do the work that needs no question, and keep it for `generate`."""

    def generate(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Candidate]:
        """`sampling.count` candidates for each view, in the order of the views."""

    def forget(self, key: str | None = None) -> None:
        """Drop what was kept about the photo with this key, or about all. It may be called beside the others."""
