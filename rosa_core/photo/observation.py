"""What can be told from a photo without a question or a model."""

from dataclasses import dataclass

from rosa_core.photo.advice import is_poor, retake_advice
from rosa_core.photo.finder import find_text
from rosa_core.photo.passages import Passage, passages
from rosa_core.photo.views import Photo


@dataclass(frozen=True)
class Observation:
    passages: tuple[Passage, ...]
    advice: str | None  # a wording key
    is_poor: bool
    is_dark: bool

    @property
    def texts(self) -> list[str]:
        return [passage.text for passage in self.passages]


def observe(photo: Photo, *, every_line: bool = False) -> Observation:
    advice = retake_advice(photo)
    found = find_text(photo, every_line=every_line)
    return Observation(tuple(passages(photo, found)), advice, is_poor(photo), advice == "advice.dark")
