"""What can be told from a photo without a question or a model."""

import threading
from dataclasses import dataclass

from cachetools import TTLCache, cached

from rosa_core.photo.advice import POOR_PICTURE, retake_advice
from rosa_core.photo.finder import find_text, forget_text
from rosa_core.photo.passages import Passage, passages
from rosa_core.photo.quality import forget_thumbnails
from rosa_core.photo.views import Photo, View


@dataclass(frozen=True)
class Observation:
    passages: tuple[Passage, ...]
    advice: str | None  # a wording key

    @property
    def is_poor(self) -> bool:
        return self.advice in POOR_PICTURE

    @property
    def is_dark(self) -> bool:
        return self.advice == "advice.dark"

    @property
    def texts(self) -> list[str]:
        return [passage.text for passage in self.passages]


@cached(TTLCache(maxsize=64, ttl=900), key=lambda photo: photo.view_key(View()), condition=threading.Condition())
def observe(photo: Photo) -> Observation:
    return Observation(tuple(passages(photo, find_text(photo))), retake_advice(photo))


def forget_photos() -> None:
    forget_text()
    forget_thumbnails()
    observe.cache_clear()
