"""Asking a data set's questions. One question, with all its subsets and strategies, is the unit of work."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from time import perf_counter

from rosa_core.answers.answer import Answer
from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.evaluation import store
from rosa_core.evaluation.data.questions import Dataset, Question
from rosa_core.evaluation.lines import Key, Line, StoredCandidate, StoredView
from rosa_core.evaluation.plan import Plan
from rosa_core.evaluation.provenance import header_for
from rosa_core.evaluation.scoring import scored
from rosa_core.evaluation.shapes import shape_of
from rosa_core.evaluation.sharing import SharedViews
from rosa_core.evaluation.subsets import Labels
from rosa_core.paths import WARM_UP_PHOTO
from rosa_core.photo.views import View
from rosa_core.scene import Side

_FAILURES_IN_A_ROW = 5


class Evaluation:
    """A run that is open for work. What the folder already holds is not done again, unless it failed."""

    def __init__(self, assistant: Assistant, dataset: Dataset, plan: Plan, folder: Path) -> None:
        self._assistant, self._dataset, self._plan, self._folder = assistant, dataset, plan, folder
        store.begin(folder, header_for(assistant.settings, assistant.model.info, dataset.about, plan))
        self._read_progress()
        self.share = dataset.questions[: plan.limit][plan.process :: plan.processes]
        self.pending = [
            question
            for question in self.share
            if question.id not in self._labels or not all(self._answered.get(key) for key in self._keys(question))
        ]

    def work(self, wanted: Callable[[], bool] = lambda: True) -> Iterator[Question]:
        """Answer and store each pending question, then yield it. It stops between answers once not `wanted()`."""
        if self.pending:  # Load the finder and warm the model now, or the first question would be charged for it.
            self._assistant.prepare(WARM_UP_PHOTO, strategy="greedy")
        failures = 0
        for question in self.pending:
            lines = []
            for line in self._lines(question):
                if not wanted():
                    return
                lines.append(line)
            self._store(scored(lines))
            if asked := [line for line in lines if line.turn is not None]:
                failures = failures + 1 if all(line.error for line in asked) else 0
                if failures == _FAILURES_IN_A_ROW:
                    raise RosaError("run.keeps_failing", count=failures, reason=asked[-1].error)
            yield question

    def is_complete(self) -> bool:
        """Whether every process has finished its share."""
        self._read_progress()
        questions = self._dataset.questions[: self._plan.limit]
        return all(key in self._answered for question in questions for key in self._keys(question))

    def _read_progress(self) -> None:
        with store.locked(self._folder):
            run = store.read_run(self._folder)
        self._labels = run.labels
        self._answered = {line.key: not line.error for line in run.lines}

    def _keys(self, question: Question) -> Iterator[Key]:
        return self._plan.keys(question.id, self._labels.get(question.id))

    def _store(self, lines: list[Line]) -> None:
        """A failure is stored once, and an answer is never stored twice."""
        new = [line for line in lines if line.key not in self._answered or not (self._answered[line.key] or line.error)]
        store.append(self._folder, store.ANSWERS, new)

    def _lines(self, question: Question) -> Iterator[Line]:
        """All of a question's lines, even those that are stored, so that its views are batched as they first were."""
        try:
            photo = question.photo()
            (side,), started = self._assistant.sides_of(photo), perf_counter()
            _ = side.document, side.fault
            finder_seconds = perf_counter() - started
        except Exception as error:
            yield from (replace(_blank(question, key), error=_reason(error)) for key in self._keys(question))
            return
        labels = self._labelled(question, side)
        model = SharedViews(self._assistant.model)
        for key in self._keys(question):
            line = _blank(question, key)
            if labels.direction is not None:
                line = replace(line, direction=(labels.direction - (line.turn or 0)) % 360)
            yield self._ask(model, side.turned(line.turn or 0), line, finder_seconds)
        self._assistant.forget(side)

    def _labelled(self, question: Question, side: Side) -> Labels:
        if question.id not in self._labels:
            glance = side.glance
            direction = 0 if self._dataset.about.upright else glance.angle if glance.decisive else None
            shape = shape_of(question.text, question.references)
            labels = Labels(question.id, question.image, direction, shape, max(side.photo.size))
            store.append(self._folder, store.LABELS, [labels])
            self._labels[question.id] = labels
        return self._labels[question.id]

    def _ask(self, model: SharedViews, side: Side, line: Line, finder_seconds: float) -> Line:
        charged = model.charged
        try:
            answer = self._assistant.using(model).ask(
                side, line.question or "", strategy=line.strategy, seed=line.seed, background=True
            )
        except Exception as error:
            return replace(line, error=_reason(error))
        # The finder and the model were cached here, so each is charged what it took when it was not.
        seconds = {**answer.timings, "find": finder_seconds, "model": model.charged - charged}
        return _filled(line, answer, sum(seconds.values()))


def _blank(question: Question, key: Key) -> Line:
    _, subset, turn, strategy, seed = key
    references = list(question.references)
    return Line(
        question.id, question.image, subset, strategy, seed, turn, question=question.text, references=references
    )


def _filled(line: Line, answer: Answer, seconds: float) -> Line:
    candidates = [
        StoredCandidate(
            text=candidate.text,
            score=None if candidate.score is None else round(candidate.score, 6),
            finished=candidate.finished,
            **_stored(candidate.view),
        )
        for candidate in answer.candidates
    ]
    return replace(
        line,
        answer=answer.text,
        spoken=answer.spoken,
        certainty=str(answer.certainty),
        seconds=round(seconds, 4),
        view=_stored(answer.view),
        evidence=asdict(answer.evidence),
        candidates=candidates,
    )


def _stored(view: View) -> StoredView:
    return StoredView(angle=view.angle, crop=list(view.crop) if view.crop else None)


def _reason(error: Exception) -> str:
    """Another library's message may quote a request, with its key, so only its kind is kept."""
    return str(error) if isinstance(error, RosaError) else type(error).__name__
