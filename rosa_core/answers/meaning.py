"""How near two texts are in meaning, in either language."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rosa_core.language.cues import listed, names_in
from rosa_core.language.wording import LANGUAGES

Embed = Callable[[Sequence[str]], NDArray[np.float32] | None]


class Meaning:
    """Without its model nothing is near anything, and answers rest on words alone."""

    def __init__(self, embed: Embed) -> None:
        self._embed = embed

    def nearness(self, question: str, texts: Sequence[str]) -> list[float]:
        # The model was trained on running text, and takes capitals for other words.
        vectors = self._embed([text.lower() for text in (question, *texts)]) if texts else None
        return [0.0] * len(texts) if vectors is None else (vectors[1:] @ vectors[0]).tolist()

    def nearest_topic(self, question: str) -> tuple[str, float]:
        """The topic of the nearest example question, and the cosine between the two."""
        topics, examples = self._examples
        vectors = self._embed([question.lower()])
        if examples is None or vectors is None:
            return "identity", 0.0
        nearness = examples @ vectors[0]
        return topics[nearness.argmax()], float(nearness.max())

    @cached_property
    def _examples(self) -> tuple[list[str], NDArray[np.float32] | None]:
        pairs = [
            (topic, example)
            for topic in names_in("examples")
            for language in LANGUAGES
            for example in listed(f"examples.{topic}", language)
        ]
        return [topic for topic, _ in pairs], self._embed([example.lower() for _, example in pairs])
