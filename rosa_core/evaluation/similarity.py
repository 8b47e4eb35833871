"""Semantic answer similarity (SAS): the cosine between sentence embeddings."""

import logging
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rosa_core.wording import say

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 128
_MAX_TOKENS = 256
_lock = threading.Lock()  # The tokenizer holds state.


def embed(texts: Sequence[str]) -> NDArray[np.float32] | None:
    """Unit vectors, shaped (texts, 384), or None if the model cannot be had."""
    import torch

    with _lock, torch.inference_mode():
        if (loaded := _load()) is None:
            return None
        tokenizer, network = loaded
        vectors = np.empty((len(texts), network.config.hidden_size), np.float32)
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))  # Like lengths need little padding.
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            batch = tokenizer(
                [texts[row] for row in rows], padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt"
            )
            summed = (network(**batch).last_hidden_state * batch["attention_mask"].unsqueeze(-1)).sum(dim=1)
            vectors[rows] = torch.nn.functional.normalize(summed, dim=1).numpy()
        return vectors


@cache
def _load() -> tuple[Any, Any] | None:
    from transformers import AutoModel, AutoTokenizer

    from rosa_core.runtime import cached_or_downloaded

    def load(**source: Any) -> tuple[Any, Any]:
        tokenizer = AutoTokenizer.from_pretrained(EMBEDDING_MODEL, **source)
        return tokenizer, AutoModel.from_pretrained(EMBEDDING_MODEL, **source).eval()

    try:
        return cached_or_downloaded(load)
    except OSError:
        logging.getLogger(__name__).warning(say("run.no_sas", model=EMBEDDING_MODEL))
        return None
