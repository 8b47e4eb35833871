"""The one way from a photo and a question to an answer, for every interface."""

import copy
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rosa_core.answers import aloud, naming, phrasing, reply
from rosa_core.answers.answer import Answer
from rosa_core.answers.asking import Asked, understand
from rosa_core.answers.calibration import thresholds_for
from rosa_core.answers.codes import facts_in, in_sentences
from rosa_core.answers.consulting import AT_LENGTH, Adviser, Turns, consult
from rosa_core.answers.meaning import Meaning
from rosa_core.answers.medicine import is_medicine, with_medicine_known
from rosa_core.decoding import strategies
from rosa_core.decoding.candidates import Candidate, Model, ModelInfo, Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.intake import Intake, Subject
from rosa_core.language.wording import say
from rosa_core.live.aiming import Aim, judge_frame
from rosa_core.live.seeking import Search, is_worth_looking_for, search
from rosa_core.models import load_model, would_be_slow
from rosa_core.models.embedding import MEANING_MODEL, Embedder
from rosa_core.paths import WARM_UP_PHOTO
from rosa_core.photo.opening import PhotoSource, open_photo
from rosa_core.photo.views import Photo, View
from rosa_core.scene import Side
from rosa_core.scheduling import Courtesy, Urgency, WaitingLine, without_new_team
from rosa_core.settings import Settings
from rosa_core.speech.listen import Listener
from rosa_core.speech.recording import AudioSource
from rosa_core.speech.speak import Speaker

MAX_QUESTION_CHARACTERS = 1000
_REMEMBERED_TURNS = 4
_UNTIMED = "waiting"  # for the model to load, or in line


@dataclass(frozen=True)
class FirstLook:
    """What can be said as soon as a photo arrives."""

    advice: str | None
    codes: tuple[str, ...]  # the content of barcodes and QR codes
    spoken: str  # the advice and the codes as sentences; may be empty


@dataclass(frozen=True)
class Reading:
    """All the text of a scene, in reading order."""

    paragraphs: tuple[str, ...]  # unreadable stretches are named in the user's language
    notes: tuple[str, ...]  # sentences to say after it: why print was not read, codes, a reminder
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
        self._courtesy = Courtesy()
        self._intake = Intake()
        complaint = say("answer.no_meaning", self.settings.language, model=MEANING_MODEL)
        embed = Embedder(MEANING_MODEL, partial(print, complaint, file=sys.stderr))
        self._meaning = Meaning(lambda texts: without_new_team(partial(embed, texts)))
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
        self._meaning.nearest_topic(say("question.default"))
        self._listener.warm_up()

    def sides_of(self, file: bytes | Photo) -> tuple[Side, ...]:
        """A photo's side or a document's pages, for the caller to keep, pass in place of photos, and `forget`."""
        return self._intake.sides_of(file)

    def forget(self, side: Side | None = None) -> None:
        """Drop the work on one side, or else all cached work on photos. It waits for nothing."""
        self._intake.forget(side)
        if self._model and (not side or side.key):
            self._model.forget(side.key if side else None)

    def look(self, photo: Subject, *, language: str | None = None) -> FirstLook:
        """Retake advice on the last photo, and codes, which in a document are those of its first page."""
        scene, language = self._intake.scene_of(photo), self._with(language=language).language
        advice = phrasing.advice(scene.sides[-1], language)
        codes = _codes([side for side in scene.sides if side.page in (None, 1)])
        return FirstLook(advice, codes, f"{advice or ''} {in_sentences(facts_in(codes, language), language)}".strip())

    def prepare(
        self, photo: Subject, *, strategy: str | None = None, wanted: Callable[[], bool] = lambda: True
    ) -> None:
        """Do the work that needs no question, a step at a time, while `wanted()`. Questions go first."""
        scene, settings = self._intake.scene_of(photo), self._with(strategy=strategy)
        for side in scene.sides:
            if not wanted():
                return
            _ = side.document
        side = scene.front
        views = strategies.BY_NAME[settings.strategy].views(side, settings.seed) if side.page in (None, 1) else ()
        for step in [[view] for view in views] if self.model.info.is_slow else filter(None, [views]):
            with self._turn(side, Urgency.PREPARATION) as model:
                if not wanted():
                    return
                without_new_team(partial(model.prepare, side.photo, step))

    def ask(
        self,
        photo: Subject,
        question: str = "",
        *,
        history: Sequence[tuple[str, str]] = (),
        strategy: str | None = None,
        language: str | None = None,
        seed: int | None = None,
        background: bool = False,
    ) -> Answer:
        """Answer from the print, or else in a word or phrase. `history` holds the earlier (question, answer) turns.

        A `background` question, such as an evaluation's, lets all other work go first.
        """
        settings, timings = self._with(strategy=strategy, language=language, seed=seed), _Timings()
        urgency, earlier = Urgency.BACKGROUND if background else Urgency.QUESTION, _remembered(history)
        with nullcontext() if background else self._courtesy.question():
            with timings.of("judge"):
                asked = self._understand(question, earlier, settings.language)
            with timings.of("open"):
                scene = self._intake.scene_of(photo)
            with timings.of("find"):
                asked = with_medicine_known(asked, [side.document for side in scene.sides])
            with timings.of("judge"):
                is_slow = self._model.info.is_slow if self._model else would_be_slow(self.settings)
                model = Adviser(is_slow, partial(self._model_info, timings), partial(self._generate, timings, urgency))
                answer = consult(asked, scene, earlier, settings, model, self._meaning)
        return replace(answer, timings=timings.by_stage())

    def describe(self, photo: Subject, *, language: str | None = None) -> Answer:
        """A few sentences about the upright photo, or the front of several: "Tell me more"."""
        scene, language, timings = self._intake.scene_of(photo), self._with(language=language).language, _Timings()
        asked = Asked(say("question.describe", language), language, language, None, frozenset(), frozenset())
        prompt = Prompt(say("question.describe", "en" if self.model.info.english_only else language), instruction="")
        with self._courtesy.question():
            with timings.of("find"):
                side = scene.front
                asked = with_medicine_known(asked, [each.document for each in scene.sides if each.page in (None, 1)])
            (candidate,) = self._generate(timings, Urgency.QUESTION, side, [side.upright], prompt, AT_LENGTH)
        return replace(reply.long_reply(asked, scene, side, candidate), timings=timings.by_stage())

    def read(self, photo: Subject, *, language: str | None = None) -> Reading:
        """All the text in reading order. It needs no model, and waits for none."""
        scene, language = self._intake.scene_of(photo), self._with(language=language).language
        with self._courtesy.question():
            for side in scene.sides:
                _ = side.document, side.codes  # while its pixels are open
        notes = [
            *aloud.remedies(scene, language),
            *(fact.sentence(language) for fact in facts_in(_codes(scene.sides), language)),
            *([say("answer.medicine", language)] if any(is_medicine(each.text) for each in scene.documents) else []),
        ]
        return Reading(aloud.paragraphs(scene, language), tuple(notes), scene.sides[0].glance.angle or 0)

    def aim(self, frame: PhotoSource) -> Aim:
        """What to do with the phone, from one small frame of a live camera. The frame is not kept."""
        with self._courtesy.spare_time("aim"):
            return judge_frame(open_photo(frame))

    def headline(self, photo: Subject) -> str:
        """The most prominent whole statement, or nothing."""
        scene = self._intake.scene_of(photo)
        with self._courtesy.spare_time("read"):
            return aloud.quoted(naming.headline(scene.front.document))

    def seek(
        self, frames: Sequence[PhotoSource | Side], question: str, *, is_last: bool = False, language: str | None = None
    ) -> Search:
        """One step of an open question, with no model. A search with no frames says whether it needs any."""
        asked = self._understand(question, (), self._with(language=language).language)
        if not frames:
            return Search((), is_over=not is_worth_looking_for(asked))
        sides = self._intake.scene_of(frames).sides
        with self._courtesy.spare_time("read"):
            return search(with_medicine_known(asked, [side.document for side in sides]), sides, self._meaning, is_last)

    def hear(self, audio: AudioSource, *, language: str | None = None) -> str:
        """The words of a recorded question."""
        return without_new_team(partial(self._listener.hear, audio, self._with(language=language).language))

    def speak(self, text: str, *, language: str | None = None, rate: float = 1.0, pronounce: bool = True) -> bytes:
        """The text as a WAV file. Its figures are put into words first, unless that has been done."""
        return self._speaker.speak(text, self._with(language=language).language, rate, pronounce)

    def _with(self, **given: Any) -> Settings:
        return replace(self.settings, **{name: value for name, value in given.items() if value is not None})

    def _understand(self, question: str, earlier: Turns, language: str) -> Asked:
        question = _checked(question) or say("question.default", language)
        return understand(question, [asked for asked, _ in earlier], language, self._meaning)

    def _model_info(self, timings: "_Timings") -> ModelInfo:
        with timings.of(_UNTIMED):
            return self.model.info

    @contextmanager
    def _turn(self, side: Side, urgency: Urgency) -> Iterator[Model]:
        """The model, once it is this side's turn; a server has a line of its own. A forgotten side leaves no work."""
        model = self.model
        with nullcontext() if model.info.remote else self._line.turn(urgency):
            try:
                yield model
            finally:
                if side.forgotten.is_set():
                    self.forget(side)

    def _generate(
        self,
        timings: "_Timings",
        urgency: Urgency,
        side: Side,
        views: Sequence[View],
        prompt: Prompt,
        sampling: Sampling,
    ) -> list[Candidate]:
        with timings.of(_UNTIMED), self._turn(side, urgency) as model, timings.of("model"):
            return without_new_team(partial(model.generate, side.photo, views, prompt, sampling))


class _Timings:
    """Seconds by stage, each without the stages inside it."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def of(self, stage: str) -> Iterator[None]:
        start, booked = time.perf_counter(), sum(self._seconds.values())
        yield
        self._seconds[stage] += time.perf_counter() - start - (sum(self._seconds.values()) - booked)

    def by_stage(self) -> dict[str, float]:
        return {stage: seconds for stage, seconds in self._seconds.items() if stage != _UNTIMED}


def _codes(sides: Sequence[Side]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(code for side in sides for code in side.codes))


def _remembered(history: Sequence[tuple[str, str]]) -> Turns:
    turns = history[-_REMEMBERED_TURNS:]
    return tuple((_checked(asked), _checked(said[:MAX_QUESTION_CHARACTERS])) for asked, said in turns)


def _checked(question: str) -> str:
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise RosaError("question.too_long", limit=MAX_QUESTION_CHARACTERS)
    # A lone surrogate, from a terminal in another encoding, would crash the tokenizer.
    return " ".join(question.encode(errors="replace").decode().split())
