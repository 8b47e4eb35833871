"""Means with 95% intervals. Rows about one photo are not independent, so photos are what is resampled."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypedDict

import numpy as np

DECIMALS = 4  # enough that rounding again for display changes nothing
_RESAMPLES = 2000
_CELLS_AT_ONCE = 1_000_000


class Observation(NamedTuple):
    photo: str
    seed: int
    value: float


class Estimate(TypedDict):
    """In percent, or in points for a difference."""

    mean: float
    low: float | None  # None with a single photo
    high: float | None
    deviation: float | None  # between the means of seeds; None with a single seed


def estimate(observations: Iterable[Observation]) -> Estimate | None:
    by_photo: dict[str, list[float]] = defaultdict(list)
    by_seed: dict[int, list[float]] = defaultdict(list)
    for photo, seed, value in observations:
        by_photo[photo].append(100 * value)
        by_seed[seed].append(100 * value)
    if not by_photo:
        return None
    sums, counts = np.array([(sum(values), len(values)) for _, values in sorted(by_photo.items())]).T
    low, high = _bootstrap(sums, counts) if len(by_photo) > 1 else (None, None)
    deviation = round(statistics.stdev(map(statistics.fmean, by_seed.values())), DECIMALS) if len(by_seed) > 1 else None
    return Estimate(mean=round(float(sums.sum() / counts.sum()), DECIMALS), low=low, high=high, deviation=deviation)


def _bootstrap(sums: np.ndarray, counts: np.ndarray) -> tuple[float, float]:
    rng = np.random.default_rng(0)
    means: list[float] = []
    step = max(1, _CELLS_AT_ONCE // len(sums))
    for start in range(0, _RESAMPLES, step):
        drawn = rng.integers(len(sums), size=(min(step, _RESAMPLES - start), len(sums)))
        means.extend(sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1))
    low, high = np.percentile(means, (2.5, 97.5))
    return round(float(low), DECIMALS), round(float(high), DECIMALS)
