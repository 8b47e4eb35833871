"""The one way from a photo and a question to an answer, for every interface."""

import copy
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rosa_core import answering, phrasing
from rosa_core.decoding import strategies
from rosa_core.decoding.answer import Answer
from rosa_core.decoding.calibration import thresholds_for
from rosa_core.decoding.candidates import Candidate, Model, Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.models import load_model
from rosa_core.paths import WARM_UP_PHOTO
from rosa_core.photo.barcodes import find_codes
from rosa_core.photo.finder import find_text
from rosa_core.photo.observation import forget_photos, observe
from rosa_core.photo.opening import PhotoSource, open_photo
from rosa_core.photo.reading import paragraphs
from rosa_core.photo.views import Photo, View, nearest_step
from rosa_core.settings import Settings
from rosa_core.speech.listen import Listener
from rosa_core.speech.recording import AudioSource
from rosa_core.speech.speak import Speaker
from rosa_core.threads import without_new_team
from rosa_core.waiting import Urgency, WaitingLine
from rosa_core.wording import say

MAX_QUESTION_CHARACTERS = 1000
_REMEMBERED_TURNS = 4
_DESCRIBING = Sampling(count=1, temperature=0, max_tokens=120)


@dataclass(frozen=True)
class FirstLook:
    """What can be said as soon as a photo arrives."""

    advice: str | None
    codes: tuple[str, ...]  # the content of barcodes and QR codes
    spoken: str  # the advice and the codes as sentences; may be empty


@dataclass(frozen=True)
class Reading:
    """All the text of a photo, in reading order."""

    paragraphs: tuple[str, ...]  # unreadable stretches are named in the user's language
    notes: tuple[str, ...]  # sentences to say after it: no text seen, a reminder, codes
    angle: int

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)


class Assistant:
    """Safe to share between threads. It keeps nothing about a conversation."""

    def __init__(self, settings: Settings | None = None, **options: Any) -> None:
        """`options` are fields of `Settings`. Models are loaded on first use."""
        self.settings = replace(settings, **options) if settings else Settings.load(**options)
        self._model: Model | None = None
        self._loading = threading.Lock()
        self._line = WaitingLine()
        self._reading = threading.Lock()  # side by side, reading and preparing fight over the cores
        self._listener = Listener(self.settings.speech_model)
        self._speaker = Speaker()

    @property
    def model(self) -> Model:
        with self._loading:
            if self._model is None:
                self._model = load_model(self.settings)
            return self._model

    def using(self, model: Model) -> "Assistant":
        """An assistant on another model, such as a wrapper of this one's, that waits in the same line."""
        other = copy.copy(self)
        other._model, other._loading = model, threading.Lock()
        return other

    def warm_up(self) -> None:
        """Load everything, so that the first question is as quick as the rest. It spends no server's quota."""
        thresholds_for(self.model.info.name, self.settings.calibration)
        self.prepare(WARM_UP_PHOTO)
        self._listener.warm_up()

    def forget(self) -> None:
        """Drop all cached work on photos: the text finder's and the model's."""
        forget_photos()
        with self._line.turn(Urgency.BACKGROUND):
            self.model.forget()

    def look(self, photo: PhotoSource, *, language: str | None = None) -> FirstLook:
        """Retake advice and codes. It needs no model."""
        photo, language = open_photo(photo), self._with(language=language).language
        advice, codes = answering.advice_sentence(observe(photo), language), find_codes(photo)
        sentences = [*([advice] if advice else []), *phrasing.phrase_codes(codes, language)]
        return FirstLook(advice, codes, " ".join(sentences))

    def prepare(
        self, photo: PhotoSource, *, strategy: str | None = None, wanted: Callable[[], bool] = lambda: True
    ) -> None:
        """Do the work that needs no question, a view at a time, while `wanted()`. Questions go first."""
        photo, settings = open_photo(photo), self._with(strategy=strategy)
        if not wanted():
            return
        observe(photo)
        for view in strategies.BY_NAME[settings.strategy].views(photo, settings.seed):
            with self._reading, self._line.turn(Urgency.PREPARATION):
                if not wanted():
                    return
                without_new_team(partial(self.model.prepare, photo, [view]))

    def ask(
        self,
        photo: PhotoSource,
        question: str = "",
        *,
        history: Sequence[tuple[str, str]] = (),
        strategy: str | None = None,
        language: str | None = None,
        seed: int | None = None,
        background: bool = False,
    ) -> Answer:
        """Answer in a word or phrase. `history` holds the earlier (question, answer) turns about this photo.

        A `background` question, such as an evaluation's, lets all other work go first.
        """
        settings, timings = self._with(strategy=strategy, language=language, seed=seed), _Timings()
        typed = _checked(question)
        earlier = tuple((_checked(asked), _checked(said)) for asked, said in history[-_REMEMBERED_TURNS:])
        with timings.of("open"):
            photo = open_photo(photo)
        with timings.of("find"):
            seen = observe(photo)
        thresholds = thresholds_for(self.model.info.name, settings.calibration).get(settings.strategy)
        question = typed or say("question.default", settings.language)
        prompt = Prompt(typed or self._for_the_model("question.default", settings.language), history=earlier)
        generate = partial(self._generate, photo, timings, Urgency.BACKGROUND if background else Urgency.QUESTION)
        winner, candidates = strategies.BY_NAME[settings.strategy].run(photo, prompt, Sampling.of(settings), generate)
        with timings.of("judge"):
            answer = answering.short_answer(winner, candidates, question, seen, thresholds, settings.language)
        return replace(answer, timings=dict(timings))

    def describe(self, photo: PhotoSource, *, language: str | None = None) -> Answer:
        """A few sentences about the upright photo: "Tell me more"."""
        photo, language, timings = open_photo(photo), self._with(language=language).language, _Timings()
        with timings.of("find"):
            seen, found = observe(photo), find_text(photo)
        view = View(nearest_step(found.directions[0])) if found.decisive else View()
        prompt = Prompt(self._for_the_model("question.describe", language), instruction="")
        (candidate,) = self._generate(photo, timings, Urgency.QUESTION, [view], prompt, _DESCRIBING)
        answer = answering.description(candidate, say("question.describe", language), seen, language)
        return replace(answer, timings=dict(timings))

    def read(self, photo: PhotoSource, *, language: str | None = None) -> Reading:
        """All the text in reading order. It needs no model."""
        photo, language = open_photo(photo), self._with(language=language).language
        with self._reading:
            found = find_text(photo, every_line=True)
        gap = say("answer.unreadable", language)
        texts = tuple("\n".join(line or gap for line in lines) for lines in paragraphs(found))
        notes = [
            *([] if texts else [say("answer.no_text", language)]),
            *phrasing.phrase_codes(find_codes(photo), language),
            *phrasing.medicine_reminder(texts, language),
        ]
        return Reading(texts, tuple(notes), found.angle or 0)

    def hear(self, audio: AudioSource, *, language: str | None = None) -> str:
        """The words of a recorded question."""
        return without_new_team(partial(self._listener.hear, audio, self._with(language=language).language))

    def speak(self, text: str, *, language: str | None = None, rate: float = 1.0) -> bytes:
        """The text as a WAV file."""
        return self._speaker.speak(text, self._with(language=language).language, rate)

    def _with(self, **given: Any) -> Settings:
        return replace(self.settings, **{name: value for name, value in given.items() if value is not None})

    def _for_the_model(self, key: str, language: str) -> str:
        return say(key, "en" if self.model.info.english_only else language)

    def _generate(
        self,
        photo: Photo,
        timings: "_Timings",
        urgency: Urgency,
        views: Sequence[View],
        prompt: Prompt,
        sampling: Sampling,
    ) -> list[Candidate]:
        model = self.model
        with self._line.turn(urgency), timings.of("model"):
            return without_new_team(partial(model.generate, photo, views, prompt, sampling))


class _Timings(dict[str, float]):
    @contextmanager
    def of(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self[stage] = self.get(stage, 0) + time.perf_counter() - start


def _checked(question: str) -> str:
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise RosaError("question.too_long", limit=MAX_QUESTION_CHARACTERS)
    # A lone surrogate, from a terminal in another encoding, would crash the tokenizer.
    return " ".join(question.encode(errors="replace").decode().split())
