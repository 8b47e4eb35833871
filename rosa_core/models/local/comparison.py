"""How far our path is from stock `generate`."""

import math
from collections.abc import Sequence

from rosa_core.decoding.candidates import Prompt, Sampling
from rosa_core.models.local.model import LocalModel
from rosa_core.photo.views import Photo, View

_GREEDY = Sampling(count=1, temperature=0, max_tokens=6)


def logprob_pairs(
    ours: LocalModel, stock: LocalModel, photo: Photo, views: Sequence[View], prompt: Prompt
) -> list[tuple[float, float]]:
    """Ours and stock's for each greedy token, through the first one on which they part.

    Rounding may settle a near tie either way. The two winners are then about as likely, and later tokens incomparable.
    """
    pairs = []
    for view, one in zip(views, ours.sample(photo, views, prompt, _GREEDY), strict=True):
        [other] = stock.sample_stock(photo, [view], prompt, _GREEDY)
        for index, pair in enumerate(zip(one.logprobs, other.logprobs, strict=False)):
            pairs.append(pair)
            if one.tokens[index] != other.tokens[index]:
                break
    return pairs


def mean_gap(pairs: Sequence[tuple[float, float]]) -> float:
    return math.fsum(abs(one - other) for one, other in pairs) / len(pairs)
