"""What can be told from a photo without a question or a model."""

import threading
from dataclasses import dataclass

from cachetools import TTLCache, cached

from rosa_core.photo.advice import is_poor, retake_advice
from rosa_core.photo.finder import find_text, forget_text
from rosa_core.photo.passages import Passage, passages
from rosa_core.photo.views import Photo, View


@dataclass(frozen=True)
class Observation:
    passages: tuple[Passage, ...]
    advice: str | None  # a wording key
    is_poor: bool
    is_dark: bool

    @property
    def texts(self) -> list[str]:
        return [passage.text for passage in self.passages]


@cached(TTLCache(maxsize=64, ttl=900), key=lambda photo: photo.view_key(View()), condition=threading.Condition())
def observe(photo: Photo) -> Observation:
    advice = retake_advice(photo)
    return Observation(tuple(passages(photo, find_text(photo))), advice, is_poor(photo), advice == "advice.dark")


def forget_photos() -> None:
    forget_text()
    observe.cache_clear()
