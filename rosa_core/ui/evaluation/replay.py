"""Stepping through a run's questions, with each view and its candidates."""

import io
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import gradio as gr
from cachetools import TTLCache, cached

from rosa_core.errors import RosaError
from rosa_core.evaluation import data
from rosa_core.evaluation.cases import Case, Replay
from rosa_core.evaluation.data.questions import Question
from rosa_core.evaluation.data.vizwiz import development_names
from rosa_core.evaluation.lines import StoredCandidate, StoredView
from rosa_core.language.wording import say
from rosa_core.photo.views import Photo, View
from rosa_core.settings import Settings
from rosa_core.ui.evaluation.rendering import QUIETLY, data_url, note, panel, render, status
from rosa_core.ui.evaluation.shelf import Shelf

FILTERS: dict[str, Callable[[Case], bool]] = {
    "ROSA fixed it": lambda case: case.gain > 0,
    "ROSA broke it": lambda case: case.gain < 0,
    "All questions": lambda case: True,
}
_DOWNLOADABLE = "vizwiz-dev"
_PHOTOS_A_STEP = 24
_THUMBNAIL_PIXELS = 420 * 315
_found_questions: TTLCache[Any, dict[str, Question]] = TTLCache(4, ttl=120)


class ReplayPanel:
    def __init__(self, shelf: Shelf, settings: Settings, run: gr.Radio) -> None:
        self._shelf, self._settings = shelf, settings
        panel(render("replay_heading"))
        with gr.Row():
            self._subset = gr.Radio([], label="Subset to replay")
            self._filter = gr.Radio(list(FILTERS), value="All questions", label="Questions to show")
        with gr.Row(elem_classes="rosa-controls"):
            back, forward = gr.Button("Previous question"), gr.Button("Next question")
            self._number = gr.Number(1, label="Go to number", precision=0, min_width=120)
        self._download = gr.Button("Download the photos and questions", visible=False)
        self._status, self._case = status("replay-status"), panel(elem_id="replay")

        chosen, shown = [run, self._subset, self._filter], [self._number, self._status, self._case]
        self.outputs = [self._subset, self._filter, self._download, *shown]
        gr.on(
            [self._subset.input, self._filter.input], self._show, chosen, shown, trigger_mode="always_last", **QUIETLY
        )
        for trigger, step in ((back.click, -1), (self._number.submit, 0), (forward.click, 1)):
            trigger(partial(self._show, step=step), [*chosen, self._number], shown, **QUIETLY)
        self._download.click(self._fetch, [*chosen, self._number], shown, **QUIETLY)

    def open(self, title: str) -> list[Any]:
        """Values for `outputs`, starting where there is most to see: turned photos that ROSA fixed."""
        try:
            replay = self._shelf.replay(title)
        except RosaError as error:
            return [gr.skip(), gr.skip(), gr.skip(), 1, note(error), ""]
        subset = next((name for name in ("turned", "random", *replay.cases) if name in replay.cases), "")
        shown = next((name for name, keeps in FILTERS.items() if any(map(keeps, replay.cases.get(subset, ())))), None)
        source = replay.run.header.data.source
        lacking = source == _DOWNLOADABLE and not replay.run.labels.keys() <= _questions(source, self._settings).keys()
        subsets = gr.update(choices=list(replay.cases), value=subset or None)
        return [subsets, shown or gr.skip(), gr.update(visible=lacking), *self._show(title, subset, shown)]

    def _show(self, title: str, subset: str, shown: str | None, number: int | None = 1, step: int = 0) -> list[Any]:
        try:
            replay = self._shelf.replay(title)
        except RosaError as error:
            return [1, note(error), ""]
        cases = list(filter(FILTERS.get(shown or ""), replay.cases.get(subset, ())))
        if not cases:
            return [1, note(say("evaluating.no_cases")), ""]
        index = (min(max(number or 1, 1), len(cases)) - 1 + step) % len(cases)
        values = self._values(replay, cases[index])
        return [
            index + 1,
            render("case_status", number=index + 1, count=len(cases), **values),
            render("case", **values),
        ]

    def _values(self, replay: Replay, case: Case) -> dict[str, Any]:
        first = case.lines[0]
        question = _questions(replay.run.header.data.source, self._settings).get(first.id)
        picture: Callable[[StoredView], str] | None = None
        if question and first.id in replay.run.labels:
            with suppress(RosaError):
                photo = question.photo().turned(first.turn or 0)
                picture = partial(_picture, photo, replay.run.labels[first.id].long_side)
        return {
            "lines": case.lines,
            "metric": replay.metric,
            "question": question.text if question else first.question,
            "references": Counter(question.references if question else first.references).most_common(),
            "picture": picture,
            "grouped": _grouped,
        }

    def _fetch(self, title: str, subset: str, shown: str, number: int | None) -> Iterator[list[Any]]:
        total = len(development_names())
        try:
            for done in range(0, total, _PHOTOS_A_STEP):
                yield [gr.skip(), note(say("evaluating.downloading"), done=done, total=total), gr.skip()]
                data.download(_DOWNLOADABLE, self._settings, limit=done + _PHOTOS_A_STEP)
        except RosaError as error:
            yield [gr.skip(), note(error), gr.skip()]
            return
        finally:
            _found_questions.clear()
        yield self._show(title, subset, shown, number)


@cached(_found_questions, condition=threading.Condition())
def _questions(source: str, settings: Settings) -> dict[str, Question]:
    try:
        return {question.id: question for question in data.open_dataset(source, settings).questions}
    except RosaError:
        return {}


def _picture(photo: Photo, recorded_side: int, view: StoredView) -> str:
    crop = None
    if view["crop"]:
        left, top, right, bottom = (
            edge * max(photo.size) // (recorded_side or max(photo.size)) for edge in view["crop"]
        )
        crop = (left, top, right, bottom)
    jpeg = io.BytesIO()
    photo.render(View(view["angle"], crop), _THUMBNAIL_PIXELS).save(jpeg, "JPEG", quality=80)
    return data_url("image/jpeg", jpeg.getvalue())


def _grouped(candidates: Sequence[StoredCandidate]) -> list[tuple[StoredCandidate, int]]:
    """Each distinct candidate with how often it was sampled, the likeliest first."""
    times = Counter(candidate["text"] for candidate in candidates)
    distinct = {candidate["text"]: candidate for candidate in candidates}.values()
    ranked = sorted(distinct, key=lambda candidate: (-(candidate["score"] or 0), -times[candidate["text"]]))
    return [(candidate, times[candidate["text"]]) for candidate in ranked]
