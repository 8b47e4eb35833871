"""The one way from a photo and a question to an answer, for every interface."""

import copy
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cachetools import TTLCache

from rosa_core.answers import aloud, phrasing, reply
from rosa_core.answers.answer import Answer
from rosa_core.answers.asking import Asked, Topic, understand
from rosa_core.answers.calibration import thresholds_for
from rosa_core.answers.codes import facts_in, in_sentences
from rosa_core.answers.grounding import has_every_word
from rosa_core.answers.meaning import Meaning
from rosa_core.answers.medicine import is_medicine
from rosa_core.decoding import guided, strategies
from rosa_core.decoding.candidates import Candidate, Model, Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.language.wording import say
from rosa_core.models import load_model
from rosa_core.models.embedding import MEANING_MODEL, Embedder
from rosa_core.paths import WARM_UP_PHOTO
from rosa_core.photo.opening import PhotoSource, open_photo
from rosa_core.photo.views import Photo, View
from rosa_core.scene import Scene
from rosa_core.scheduling import Readers, Urgency, WaitingLine, without_new_team
from rosa_core.settings import Settings
from rosa_core.speech.listen import Listener
from rosa_core.speech.recording import AudioSource
from rosa_core.speech.speak import Speaker

Subject = PhotoSource | Scene

MAX_QUESTION_CHARACTERS = 1000
_REMEMBERED_TURNS = 4
_RECENT_PHOTOS, _RECENT_SECONDS = 4, 900
_AT_LENGTH = Sampling(count=1, temperature=0, max_tokens=120)
_NAMING = Prompt("What is this?", "", closing="Give its brand, its name and what kind of thing it is, in a few words.")
_IN_SENTENCES = "Answer in one or two sentences."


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
        self._readers = Readers()
        self._recent: TTLCache[str, Scene] = TTLCache(_RECENT_PHOTOS, _RECENT_SECONDS)
        self._recent_lock = threading.Lock()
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

    def scene(self, open_photo: Callable[[], Photo]) -> Scene:
        """A scene for the caller to keep, pass in place of a photo, and `forget`."""
        return Scene(open_photo, self._readers)

    def forget(self, scene: Scene | None = None) -> None:
        """Drop the model's work on one scene, or else all cached work on photos. It waits for nothing."""
        if scene:
            scene.forgotten.set()
        else:
            with self._recent_lock:
                self._recent.clear()
        if self._model and (not scene or scene.key):
            self._model.forget(scene.key if scene else None)

    def look(self, photo: Subject, *, language: str | None = None) -> FirstLook:
        """Retake advice and codes. It needs no model."""
        scene, language = self._scene_of(photo), self._with(language=language).language
        advice = phrasing.advice(scene, language)
        sentences = [advice, in_sentences(facts_in(scene.codes, language), language)]
        return FirstLook(advice, scene.codes, " ".join(filter(None, sentences)))

    def prepare(
        self, photo: Subject, *, strategy: str | None = None, wanted: Callable[[], bool] = lambda: True
    ) -> None:
        """Do the work that needs no question, a step at a time, while `wanted()`. Questions go first."""
        scene, settings = self._scene_of(photo), self._with(strategy=strategy)
        if not wanted():
            return
        _ = scene.document
        for view in strategies.BY_NAME[settings.strategy].views(scene, settings.seed):
            with self._turn(scene, Urgency.PREPARATION) as model:
                if not wanted():
                    return
                without_new_team(partial(model.prepare, scene.photo, [view]))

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
        question = _checked(question) or say("question.default", settings.language)
        earlier = tuple(
            (_checked(asked), _checked(said[:MAX_QUESTION_CHARACTERS])) for asked, said in history[-_REMEMBERED_TURNS:]
        )
        with timings.of("open"):
            scene = self._scene_of(photo)
        with timings.of("find"):
            document = scene.document
        with timings.of("judge"):
            asked = understand(question, [asked for asked, _ in earlier], settings.language, self._meaning)
        method = strategies.BY_NAME[settings.strategy]
        if asked.topic == Topic.READ and not method.keeps_winner and document.statements:
            return replace(reply.read_out(asked, scene), timings=dict(timings))

        info, sampling = self.model.info, Sampling.of(settings)
        thresholds = thresholds_for(info.name, settings.calibration).get(settings.strategy)
        prompt = Prompt(asked.in_english if info.english_only else question, history=earlier)
        generate = partial(self._generate, scene, timings, Urgency.BACKGROUND if background else Urgency.QUESTION)
        is_printed = None if asked.is_about_looks else partial(has_every_word, document=document)
        winner, candidates = method.run(scene, prompt, sampling, generate, is_printed)
        if not method.keeps_winner and _wants_sentences(asked, candidates, is_capable=not info.english_only):
            (candidate,) = generate([scene.upright], replace(prompt, instruction="", closing=_IN_SENTENCES), _AT_LENGTH)
            return replace(reply.long_reply(asked, scene, candidate), timings=dict(timings))

        def ask_again(view: View) -> list[Candidate]:
            return generate([view], replace(prompt, instruction="", closing=guided.BRIEFLY), sampling)

        def ask_name() -> Candidate:
            view = next((each.view for each in candidates if each.view.crop), winner.view)
            return generate([view], _NAMING, Sampling(count=1, temperature=0, max_tokens=24))[0]

        in_model = timings["model"]
        with timings.of("judge"):
            model = reply.Consultation(winner, candidates, thresholds, method.keeps_winner, ask_again, ask_name)
            answer = reply.short_reply(asked, scene, model, self._meaning)
        timings["judge"] -= timings["model"] - in_model
        return replace(answer, timings=dict(timings))

    def describe(self, photo: Subject, *, language: str | None = None) -> Answer:
        """A few sentences about the upright photo: "Tell me more"."""
        scene, language, timings = self._scene_of(photo), self._with(language=language).language, _Timings()
        with timings.of("find"):
            _ = scene.document
        prompt = Prompt(say("question.describe", "en" if self.model.info.english_only else language), instruction="")
        (candidate,) = self._generate(scene, timings, Urgency.QUESTION, [scene.upright], prompt, _AT_LENGTH)
        asked = Asked(say("question.describe", language), language, language, None, frozenset(), frozenset())
        return replace(reply.long_reply(asked, scene, candidate), timings=dict(timings))

    def read(self, photo: Subject, *, language: str | None = None) -> Reading:
        """All the text in reading order. It needs no model, and waits for none."""
        scene, language = self._scene_of(photo), self._with(language=language).language
        notes = [
            *aloud.remedies(scene.document, scene.fault, language),
            *(fact.sentence(language) for fact in facts_in(scene.codes, language)),
            *([say("answer.medicine", language)] if is_medicine(scene.document.text) else []),
        ]
        return Reading(aloud.paragraphs(scene.document, language), tuple(notes), scene.glance.angle or 0)

    def hear(self, audio: AudioSource, *, language: str | None = None) -> str:
        """The words of a recorded question."""
        return without_new_team(partial(self._listener.hear, audio, self._with(language=language).language))

    def speak(self, text: str, *, language: str | None = None, rate: float = 1.0, pronounce: bool = True) -> bytes:
        """The text as a WAV file. Its figures are put into words first, unless that has been done."""
        return self._speaker.speak(text, self._with(language=language).language, rate, pronounce)

    def _with(self, **given: Any) -> Settings:
        return replace(self.settings, **{name: value for name, value in given.items() if value is not None})

    def _scene_of(self, source: Subject) -> Scene:
        """The last few photos that were passed as such are remembered, so that a second call need not read again."""
        if isinstance(source, Scene):
            return source
        photo = open_photo(source)
        with self._recent_lock:
            known = self._recent.get(photo.key) or self.scene(lambda: replace(photo, turn=0))
            self._recent[photo.key] = known
        return known.turned(photo.turn)

    @contextmanager
    def _turn(self, scene: Scene, urgency: Urgency) -> Iterator[Model]:
        """The model, once it is this scene's turn. Work on a scene that was forgotten meanwhile is not kept."""
        model = self.model
        with self._line.turn(urgency):
            try:
                yield model
            finally:
                if scene.forgotten.is_set():
                    self.forget(scene)

    def _generate(
        self,
        scene: Scene,
        timings: "_Timings",
        urgency: Urgency,
        views: Sequence[View],
        prompt: Prompt,
        sampling: Sampling,
    ) -> list[Candidate]:
        with self._turn(scene, urgency) as model, timings.of("model"):
            return without_new_team(partial(model.generate, scene.photo, views, prompt, sampling))


class _Timings(dict[str, float]):
    @contextmanager
    def of(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self[stage] = self.get(stage, 0) + time.perf_counter() - start


def _wants_sentences(asked: Asked, candidates: Sequence[Candidate], is_capable: bool) -> bool:
    """An open question does, if the model can write them; and so does any whose short answers all ran out of room."""
    is_open = is_capable and asked.topic is None and asked.says("question.open")
    ran_on = all(candidate.text and not candidate.finished for candidate in candidates)
    return reply.is_for_the_model(asked) and (is_open or ran_on)


def _checked(question: str) -> str:
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise RosaError("question.too_long", limit=MAX_QUESTION_CHARACTERS)
    # A lone surrogate, from a terminal in another encoding, would crash the tokenizer.
    return " ".join(question.encode(errors="replace").decode().split())
