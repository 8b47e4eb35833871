"""Asking a data set's questions. One question, with all its subsets and strategies, is the unit of work."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import islice, takewhile
from pathlib import Path
from time import perf_counter

from rosa_core.answers.answer import Answer
from rosa_core.assistant import Assistant
from rosa_core.decoding.candidates import Candidate, Model, Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.evaluation import store
from rosa_core.evaluation.data.questions import Dataset, Question
from rosa_core.evaluation.plan import Plan, header_for
from rosa_core.evaluation.scoring import scored
from rosa_core.evaluation.store import AnswerLine, Key
from rosa_core.evaluation.subsets import NEEDING_TEXT, Labels, shape_of
from rosa_core.paths import WARM_UP_PHOTO
from rosa_core.photo.views import Photo, View
from rosa_core.scene import Side

_FAILURES_IN_A_ROW = 5


class SharedViews:
    """A `Model` that generates from each view once, for every subset and strategy, and charges each for it."""

    def __init__(self, model: Model) -> None:
        self.info = model.info
        self.charged = 0.0  # the seconds that all calls so far would have taken with nothing cached
        self._model = model
        self._kept: dict[tuple[str, Prompt, Sampling], tuple[list[Candidate], float]] = {}

    def prepare(self, photo: Photo, views: Sequence[View]) -> None:
        """Nothing is done ahead of the question, where it would go untimed."""

    def generate(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Candidate]:
        sampling = sampling if sampling.temperature else replace(sampling, seed=0)
        keys = {view: (photo.view_key(view), prompt, sampling) for view in views}
        if new := [view for view, key in keys.items() if key not in self._kept]:
            self._model.forget(photo.key)  # It keeps the views that it has read, which would make them look free.
            started = perf_counter()
            candidates = self._model.generate(photo, new, prompt, sampling)
            seconds = (perf_counter() - started) / len(new)
            for view in new:
                self._kept[keys[view]] = [candidate for candidate in candidates if candidate.view == view], seconds
        self.charged += sum(self._kept[key][1] for key in keys.values())
        return [replace(candidate, view=view) for view in views for candidate in self._kept[keys[view]][0]]

    def forget(self, key: str | None = None) -> None:
        self._kept.clear()


class Evaluation:
    """A run that is open for work. What the folder already holds is not done again, unless it failed."""

    def __init__(
        self,
        assistant: Assistant,
        dataset: Dataset,
        plan: Plan,
        folder: Path,
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """It stops between answers once not `wanted()`."""
        self._assistant, self._dataset, self._plan, self._folder = assistant, dataset, plan, folder
        self._wanted = wanted
        store.begin(folder, header_for(assistant.settings, assistant.model.info, dataset.about, plan))
        self._read_progress()
        self._chosen = list(islice(filter(self._counts, dataset.questions), plan.limit))
        self.share = self._chosen[plan.process :: plan.processes]
        self.pending = [
            question
            for question in self.share
            if question.id not in self._labels or not all(self._answered.get(key) for key in self._keys(question))
        ]

    def work(self) -> Iterator[Question]:
        """Answer and store each pending question, then yield it."""
        if self.pending:  # Load the finder and warm the model now, or the first question would be charged for it.
            self._assistant.prepare(WARM_UP_PHOTO, strategy="greedy")
        failures = 0
        for question in self.pending:
            labels, lines = self._answers(question)
            if lines is None:
                return
            self._store_labels(labels)
            self._store(scored(lines))
            if asked := [line for line in lines if line.turn is not None]:
                failures = failures + 1 if all(line.error for line in asked) else 0
                if failures == _FAILURES_IN_A_ROW:
                    raise RosaError("run.keeps_failing", count=failures, reason=asked[-1].error)
            yield question

    def is_complete(self) -> bool:
        """Whether every process has finished its share."""
        self._read_progress()
        return all(key in self._answered for question in self._chosen for key in self._keys(question))

    def _read_progress(self) -> None:
        with store.locked(self._folder):
            run = store.read_run(self._folder)
        self._labels = run.labels
        self._answered = {line.key: not line.error for line in run.lines}

    def _keys(self, question: Question) -> Iterator[Key]:
        return self._plan.keys(question.id, self._labels.get(question.id))

    def _counts(self, question: Question) -> bool:
        """Whether a question counts towards the limit, which one that is in none of the subsets does not."""
        if not (self._plan.limit and set(self._plan.subsets) <= set(NEEDING_TEXT) and self._wanted()):
            return True
        if not (labels := self._labels.get(question.id)):
            try:
                (side,) = self._assistant.sides_of(question.photo())
                labels = self._labelled(question, side)
            except Exception:
                return True  # It fails again when it is asked, and is reported then.
            self._assistant.forget(side)  # or its reading would look free
        if not (counts := any(self._plan.keys(question.id, labels))):
            self._store_labels(labels)
        return counts

    def _store_labels(self, labels: Labels | None) -> None:
        if labels and labels.id not in self._labels:
            store.append(self._folder, store.LABELS, [labels])
            self._labels[labels.id] = labels

    def _store(self, lines: list[AnswerLine]) -> None:
        """A failure is stored once, and an answer is never stored twice."""
        new = [line for line in lines if line.key not in self._answered or not (self._answered[line.key] or line.error)]
        store.append(self._folder, store.ANSWERS, new)

    def _answers(self, question: Question) -> tuple[Labels | None, list[AnswerLine] | None]:
        """All of a question's lines, even those that are stored, so that its views are batched as they first were.

        There are none if the run was stopped first.
        """
        try:
            photo = question.photo()
            (side,), started = self._assistant.sides_of(photo), perf_counter()
            _ = side.document, side.fault
            finder_seconds = perf_counter() - started
        except Exception as error:
            return None, [replace(_blank(question, key), error=_reason(error)) for key in self._keys(question)]
        labels = self._labels.get(question.id) or self._labelled(question, side)
        model, keys = SharedViews(self._assistant.model), list(self._plan.keys(question.id, labels))
        lines = []
        for key in takewhile(lambda _: self._wanted(), keys):
            line = _blank(question, key)
            if labels.direction is not None:
                line = replace(line, direction=(labels.direction - (line.turn or 0)) % 360)
            lines.append(self._ask(model, side.turned(line.turn or 0), line, finder_seconds))
        self._assistant.forget(side)
        return labels, lines if len(lines) == len(keys) else None

    def _labelled(self, question: Question, side: Side) -> Labels:
        direction = 0 if self._dataset.about.upright else side.glance.angle if side.glance.decisive else None
        shape = shape_of(question.text, question.references)
        return Labels(question.id, question.image, direction, shape, max(side.photo.size))

    def _ask(self, model: SharedViews, side: Side, line: AnswerLine, finder_seconds: float) -> AnswerLine:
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


def _blank(question: Question, key: Key) -> AnswerLine:
    _, subset, turn, strategy, seed = key
    references = list(question.references)
    return AnswerLine(
        question.id, question.image, subset, strategy, seed, turn, question=question.text, references=references
    )


def _filled(line: AnswerLine, answer: Answer, seconds: float) -> AnswerLine:
    return replace(
        line,
        answer=answer.text,
        spoken=answer.spoken,
        certainty=str(answer.certainty),
        seconds=round(seconds, 4),
        view=answer.view.as_dict(),
        evidence=asdict(answer.evidence),
        candidates=[candidate.as_dict() for candidate in answer.candidates],
    )


def _reason(error: Exception) -> str:
    """Another library's message may quote a request, with its key, so only its kind is kept."""
    return str(error) if isinstance(error, RosaError) else type(error).__name__
