"""One line of a run's answers.jsonl."""

from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

Key = tuple[str, str, int | None, str, int]


class StoredView(TypedDict):
    angle: int
    crop: list[int] | None


class StoredCandidate(StoredView):
    text: str
    score: float | None  # the sequence log-likelihood
    finished: bool


class Scores(TypedDict):
    """Each from 0 to 1."""

    em: float
    acc: float | None  # None with too few references
    sas: float | None  # None if the embedding model could not be had
    heard: NotRequired[float | None]  # None if the references agree on no answer
    supported: float
    unanswerable: bool  # most references say so


@dataclass(frozen=True)
class Line:
    """One question, in one subset, by one strategy. With an `error` it has no answer and no scores."""

    id: str
    image: str
    subset: str
    strategy: str
    seed: int
    turn: int | None  # applied to the photo before asking; None if the photo could not be opened
    direction: int | None = None  # the view angle that makes the turned photo's text upright
    question: str | None = None  # a packed run leaves out the question and the references
    references: list[str] | None = None
    answer: str | None = None
    spoken: str | None = None  # a run of 0.1.0 has none
    certainty: str | None = None
    seconds: float = 0.0
    view: StoredView | None = None
    evidence: dict[str, Any] = field(default_factory=dict)
    scores: Scores | None = None
    error: str | None = None
    candidates: list[StoredCandidate] = field(default_factory=list)

    @property
    def key(self) -> Key:
        return self.id, self.subset, self.turn, self.strategy, self.seed

    def score(self, metric: str) -> Any:
        return dict(self.scores or {}).get(metric)

    def by_view(self) -> list[tuple[StoredView, list[StoredCandidate]]]:
        groups: dict[str, tuple[StoredView, list[StoredCandidate]]] = {}
        for candidate in self.candidates:
            view = StoredView(angle=candidate["angle"], crop=candidate["crop"])
            groups.setdefault(str(view), (view, []))[1].append(candidate)
        return list(groups.values())
