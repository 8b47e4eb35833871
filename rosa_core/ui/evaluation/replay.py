"""The chosen run: its questions one at a time, with each view and its candidates, and then its results."""

import io
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rosa_core.decoding.candidates import CandidateRecord
from rosa_core.errors import RosaError
from rosa_core.evaluation import data
from rosa_core.evaluation.data.vizwiz import development_names
from rosa_core.language.wording import say
from rosa_core.photo.views import Photo, View, ViewRecord
from rosa_core.settings import Settings
from rosa_core.ui.evaluation.cases import FILTERS, Case, Replay, filtered, opening
from rosa_core.ui.evaluation.rendering import Reply, Sent, data_url, form_panel, render, report_values, whole_number
from rosa_core.ui.evaluation.shelf import SAMPLES, DataHere, Shelf

_DOWNLOADABLE = "vizwiz-dev"
_PHOTOS_A_STEP = 24
_PHOTO_PIXELS, _THUMBNAIL_PIXELS = 640 * 480, 420 * 315
_STEPS = {"previous": -1, "next": 1}


class ReplayPanel:
    """It keeps nothing about a visitor: their place travels in the form."""

    def __init__(self, settings: Settings) -> None:
        self._shelf, self._settings = Shelf(settings), settings

    def build(self) -> None:
        form_panel("replay", render("replay") + render("results"), self._act)

    def _act(self, sent: Sent) -> Reply:
        titles, again = list(self._shelf.folders()), None
        title = sent["run"] if sent["run"] in titles else next(iter(titles), "")
        notices = [say("evaluating.run_gone")] if sent["run"] not in ("", title) else []
        control, _, done = sent["control"].partition(" ")
        if control == "download":
            again = self._download(whole_number(done), notices)
        parts = {"form": self._replay(titles, title, sent, notices)}
        if not control or title != sent["reported"]:
            parts["results"] = self._results(title)
        return Reply(parts=parts, again=again)

    def _results(self, title: str) -> str:
        try:
            return render("results", **report_values(self._shelf.report(title)))
        except RosaError as error:
            return render("results", about=error)

    def _download(self, wanted: int, notices: list[str]) -> str | None:
        """Fetch the first `wanted` photos, and give the control that fetches the next few."""
        try:
            if wanted:
                data.download(_DOWNLOADABLE, self._settings, limit=wanted)
        except RosaError as error:
            notices.append(str(error))
            return None
        if wanted >= (total := len(development_names())):
            return None
        notices.append(say("evaluating.downloading", done=wanted, total=total))
        return f"download {wanted + _PHOTOS_A_STEP}"

    def _replay(self, titles: list[str], title: str, sent: Sent, notices: list[str]) -> str:
        values: dict[str, Any] = {"titles": titles, "title": title}
        try:
            replay = self._shelf.replay(title)
            here = self._shelf.data_of(replay)
            if replay.run.header.data.source == _DOWNLOADABLE and not replay.run.labels.keys() <= here.by_id.keys():
                values["photo_folder"] = _from_home(data.folder_of(_DOWNLOADABLE, self._settings))
                if replay.is_packed and not replay.run.labels.keys() & here.by_id.keys():
                    title, replay = SAMPLES, self._shelf.replay(SAMPLES)
                    here = self._shelf.data_of(replay)
        except RosaError as error:
            return render("replay", notices=[*notices, error], **values)
        if here.fingerprint not in (None, replay.run.header.data.fingerprint):
            notices = [*notices, say("evaluating.changed")]
        return render("replay", replayed=title, **values | _place(replay, here, sent, title, notices))


def _place(replay: Replay, here: DataHere, sent: Sent, title: str, notices: list[str]) -> dict[str, Any]:
    """The case that the form asks for, or the one to start with."""
    by_subset = replay.cases
    if replay.is_packed and replay.run.labels.keys() & here.by_id.keys():  # The rest have not even a question to show.
        by_subset = {
            name: [case for case in some if case.lines[0].id in here.by_id] for name, some in by_subset.items()
        }
    is_same = sent["replayed"] == title and sent["subset"] in by_subset and sent["shown"] in FILTERS
    subset, shown = (sent["subset"], sent["shown"]) if is_same else opening(by_subset)
    cases = filtered(by_subset.get(subset, ()), shown)
    values = {"subsets": list(by_subset), "subset": subset, "filters": FILTERS, "shown": shown, "count": len(cases)}
    if not cases:
        return {**values, "notices": [*notices, say("evaluating.no_cases")]}
    index = 0
    if is_same:
        index, refusals = _moved(sent, len(cases))
        notices = [*notices, *refusals]
    return {**values, "notices": notices, "number": index + 1, **_case_values(replay, here, cases[index])}


def _moved(sent: Sent, count: int) -> tuple[int, list[str]]:
    """The index that a control leads to from the case on show, and why it stayed, if it did."""
    control, wanted = sent["control"], whole_number(sent["wanted"])
    if control in ("subset", "shown"):
        return 0, []
    index = min(max(whole_number(sent["number"]), 1), count) - 1
    if control != "go":
        return (index + _STEPS.get(control, 0)) % count, []
    return (wanted - 1, []) if 1 <= wanted <= count else (index, [say("evaluating.no_number", count=count)])


def _case_values(replay: Replay, here: DataHere, case: Case) -> dict[str, Any]:
    first = case.lines[0]
    question, references = first.question, tuple(first.references or ())
    if not question and (asked := here.by_id.get(first.id)):
        question = asked.text
        references = asked.references if here.fingerprint == replay.run.header.data.fingerprint else ()
    picture: Callable[..., str] | None = None
    if (pictured := here.by_id.get(first.id) or here.by_image.get(first.image)) and first.id in replay.run.labels:
        with suppress(RosaError):
            picture = partial(_picture, pictured.photo().turned(first.turn or 0), replay.run.labels[first.id].long_side)
    return {
        "lines": case.lines,
        "metric": replay.metric,
        "question": question,
        "references": Counter(references).most_common(),
        "photo": picture and picture(View().as_dict(), _PHOTO_PIXELS),
        "picture": picture,
        "grouped": _grouped,
    }


def _from_home(folder: Path) -> Path:
    """So that a visitor does not learn the user's name."""
    return "~" / folder.relative_to(Path.home()) if folder.is_relative_to(Path.home()) else folder


def _picture(photo: Photo, recorded_side: int, view: ViewRecord, pixels: int = _THUMBNAIL_PIXELS) -> str:
    crop = None
    if view["crop"]:
        left, top, right, bottom = (
            edge * max(photo.size) // (recorded_side or max(photo.size)) for edge in view["crop"]
        )
        crop = (left, top, right, bottom)
    jpeg = io.BytesIO()
    photo.render(View(view["angle"], crop), pixels).save(jpeg, "JPEG", quality=80)
    return data_url("image/jpeg", jpeg.getvalue())


def _grouped(candidates: Sequence[CandidateRecord]) -> list[tuple[CandidateRecord, int]]:
    """Each distinct candidate with how often it was sampled, the likeliest first."""
    times = Counter(candidate["text"] for candidate in candidates)
    distinct = {candidate["text"]: candidate for candidate in candidates}.values()
    ranked = sorted(distinct, key=lambda candidate: (-(candidate["score"] or 0), -times[candidate["text"]]))
    return [(candidate, times[candidate["text"]]) for candidate in ranked]
