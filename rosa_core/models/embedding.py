"""Small text models that place sentences by meaning. They run on the CPU, beside any vision model."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

MEANING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH = 128
_MAX_TOKENS = 256


class Embedder:
    """It loads on first use. If the model cannot be had, `complain` is called once and every call gives None."""

    def __init__(self, name: str, complain: Callable[[], None]) -> None:
        self._name, self._complain = name, complain
        self._lock = threading.Lock()  # the tokenizer holds state

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        """Unit vectors, shaped (texts, size)."""
        import torch

        with self._lock, torch.inference_mode():
            if self._loaded is None:
                return None
            tokenizer, network = self._loaded
            vectors = np.empty((len(texts), network.config.hidden_size), np.float32)
            order = sorted(range(len(texts)), key=lambda index: len(texts[index]))  # like lengths need little padding
            for start in range(0, len(order), _BATCH):
                rows = order[start : start + _BATCH]
                some = [texts[row] for row in rows]
                batch = tokenizer(some, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
                summed = (network(**batch).last_hidden_state * batch["attention_mask"].unsqueeze(-1)).sum(dim=1)
                vectors[rows] = torch.nn.functional.normalize(summed, dim=1).numpy()
            return vectors

    @cached_property
    def _loaded(self) -> tuple[Any, Any] | None:
        from transformers import AutoModel, AutoTokenizer

        from rosa_core.runtime import cached_or_downloaded

        def load(**source: Any) -> tuple[Any, Any]:
            network = AutoModel.from_pretrained(self._name, **source).eval()
            return AutoTokenizer.from_pretrained(self._name, **source), network

        try:
            return cached_or_downloaded(load)
        except (OSError, ValueError):
            self._complain()
            return None
