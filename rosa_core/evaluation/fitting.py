"""Fitting a model's certainty thresholds to the answers of evaluation runs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rosa_core.answers.answer import Certainty, Evidence
from rosa_core.answers.calibration import Calibration
from rosa_core.answers.certainty import Thresholds, features, may_be_sure
from rosa_core.errors import RosaError
from rosa_core.evaluation.store import AnswerLine, Run

LEAST_QUESTIONS = 40
SURE_SUPPORTED = 0.9  # on the rows that are fitted
MOST_WITHHELD = 0.2  # of answerable questions
_EVEN_ODDS = 0.0  # to fill those shares, a good answer is not withheld, nor a poor one called sure
_RIDGE = 1.0
_NEWTON_STEPS = 25


def calibrate(runs: Sequence[Run]) -> Calibration:
    """Thresholds for each strategy that has enough answers with log-probabilities."""
    model, *others = dict.fromkeys(run.header.settings["model"] for run in runs)
    if others:
        raise RosaError("calibration.mixed_models", one=model, other=others[0])
    usable = [line for run in runs for line in run.lines if line.scores and line.evidence["probability"] is not None]
    fitted = {}
    for strategy in sorted({line.strategy for line in usable}):
        lines = [line for line in usable if line.strategy == strategy]
        if len({(line.image, line.id) for line in lines}) >= LEAST_QUESTIONS:
            fitted[strategy] = fit(lines)
    if not fitted:
        raise RosaError("calibration.too_few", least=LEAST_QUESTIONS)
    return Calibration(model, fitted)


def fit(lines: Sequence[AnswerLine]) -> Thresholds:
    """Score the evidence by logistic regression, then cut the scores."""
    evidence = [Evidence(**line.evidence) for line in lines]
    is_open = np.array([each.verdict is None for each in evidence])  # the rest were settled by the print
    answerable = np.array([not line.score("unanswerable") for line in lines])
    supported = answerable & np.array([bool(line.score("supported")) for line in lines])
    inputs = np.array([list(features(each).values()) for each in evidence], dtype=float)
    weights = _logistic_regression(inputs[is_open], supported[is_open]).round(3)
    scores = inputs @ weights
    eligible = is_open & [may_be_sure(each) for each in evidence]
    sure = _lowest_trusted(scores[eligible], supported[eligible], otherwise=float(np.abs(weights).sum() * 10 + 1))
    declined = [each.verdict == Certainty.CANNOT_TELL if each.verdict else each.baseless for each in evidence]
    sure = max(sure, _EVEN_ODDS)
    withheld = np.where(declined, scores.min(), np.where(is_open, scores, scores.max()))[answerable]
    cannot_tell = float(np.quantile(withheld, MOST_WITHHELD)) if answerable.any() else sure
    return Thresholds(
        dict(zip(features(evidence[0]), weights.tolist(), strict=True)), sure, min(cannot_tell, sure, _EVEN_ODDS)
    )


def _lowest_trusted(scores: NDArray[np.float64], supported: NDArray[np.bool_], otherwise: float) -> float:
    """The lowest score from which on answers are supported often enough."""
    trusted = (score for score in scores.tolist() if supported[scores >= score].mean() >= SURE_SUPPORTED)
    return min(trusted, default=otherwise)


def _logistic_regression(inputs: NDArray[np.float64], outcomes: NDArray[np.bool_]) -> NDArray[np.float64]:
    weights = np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - predicted) - _RIDGE * weights)
    return weights
