"""Scoring a run's lines against the references that they carry."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rosa_core.answers.answer import Evidence
from rosa_core.answers.calibration import thresholds_for
from rosa_core.answers.certainty import Thresholds, judge
from rosa_core.evaluation import metrics
from rosa_core.evaluation.plan import fingerprint
from rosa_core.evaluation.store import AnswerLine, Run, Scores, read_run
from rosa_core.language.wording import say
from rosa_core.models.embedding import Embedder

Pair = tuple[str, tuple[str, ...]]  # an answer and its references

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

embed = Embedder(EMBEDDING_MODEL, lambda: logging.getLogger(__name__).warning(say("run.no_sas", model=EMBEDDING_MODEL)))


def rescored_run(folder: Path, calibration: str = "") -> Run:
    """With a calibration file, each answer's certainty is also judged again from its stored evidence."""
    run = read_run(folder)
    if calibration:
        run = _rejudged(run, thresholds_for(run.header.settings["model"], calibration))
    return replace(run, lines=scored(run.lines))


def scored(lines: Sequence[AnswerLine]) -> list[AnswerLine]:
    """The lines with fresh scores. A failed line gets none, and a packed one keeps those that it has."""
    pairs = [
        (line.answer, tuple(line.references)) if line.answer is not None and line.references else None for line in lines
    ]
    scores = _scores(list(dict.fromkeys(filter(None, pairs))))
    return [_with_scores(line, scores[pair]) if pair else line for line, pair in zip(lines, pairs, strict=True)]


def _with_scores(line: AnswerLine, scores: Scores) -> AnswerLine:
    if line.spoken is not None:
        scores = {**scores, "heard": metrics.heard(line.spoken, line.references or ())}
    return replace(line, scores=scores)


def _rejudged(run: Run, thresholds: dict[str, Thresholds]) -> Run:
    lines = [
        line if line.error else replace(line, certainty=judge(Evidence(**line.evidence), thresholds.get(line.strategy)))
        for line in run.lines
    ]
    settings = {**run.header.settings, "calibration": fingerprint(thresholds)}
    return Run(replace(run.header, settings=settings), run.labels, lines)


def _scores(pairs: Sequence[Pair]) -> dict[Pair, Scores]:
    return {
        pair: Scores(
            em=metrics.exact_match(*pair),
            acc=metrics.vqa_accuracy(*pair) if metrics.can_give_full_accuracy(pair[1]) else None,
            sas=sas,
            supported=metrics.supported(*pair),
            unanswerable=metrics.is_unanswerable(pair[1]),
        )
        for pair, sas in zip(pairs, _similarities(pairs), strict=True)
    }


def _similarities(pairs: Sequence[Pair]) -> list[float | None]:
    """SAS: the cosine between the embeddings of the answer and of the commonest reference, the nearest in a tie."""
    compared = [(metrics.normalise(answer), metrics.commonest(references)) for answer, references in pairs]
    texts = sorted({text for answer, references in compared for text in (answer, *references)})
    vectors = embed(texts) if texts else None
    if vectors is None:
        return [None] * len(pairs)
    vector = dict(zip(texts, vectors, strict=True))
    cosines = (max(float(vector[answer] @ vector[text]) for text in references) for answer, references in compared)
    return [round(max(cosine, 0.0), 4) for cosine in cosines]
