"""The runs that the tab may open, and their data. A visitor picks one by its title, and can never name a path."""

import threading
from dataclasses import dataclass
from pathlib import Path

from cachetools import TTLCache, cached

from rosa_core.errors import RosaError
from rosa_core.evaluation import data, store
from rosa_core.evaluation.data.questions import Question
from rosa_core.evaluation.report import Report, read_report
from rosa_core.paths import ASSETS
from rosa_core.settings import Settings
from rosa_core.ui.evaluation.cases import Replay

RECORDED = ASSETS / "runs"
SAMPLES = "Recorded: synthetic samples"
_RECORDED_TITLES = {"vizwiz-dev": "Recorded: VizWiz development sample", "samples": SAMPLES}
_KEPT_SECONDS = 900


@dataclass(frozen=True)
class DataHere:
    """What this computer now has of a run's data."""

    by_id: dict[str, Question]
    by_image: dict[str, Question]
    fingerprint: str | None = None


class Shelf:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def folders(self) -> dict[str, Path]:
        """By title, the one to open first at the front."""
        own = sorted(Path(self._settings.runs_folder).expanduser().glob("*/run.json"))
        folders = {title: RECORDED / name for name, title in _RECORDED_TITLES.items()}
        folders |= {f"Yours: {header.parent.name}": header.parent for header in own}
        return {title: folder for title, folder in folders.items() if (folder / store.HEADER).exists()}

    def report(self, title: str) -> Report:
        return _report(*self._version(title))

    def replay(self, title: str) -> Replay:
        return _replay(*self._version(title))

    def data_of(self, replay: Replay) -> DataHere:
        source = replay.run.header.data.source
        try:
            return _data(source, self._settings, data.last_changed(source, self._settings))
        except RosaError:
            return DataHere({}, {})

    def _version(self, title: str) -> tuple[Path, int]:
        """The folder, and when it last changed: a run may still be growing."""
        try:
            folder = self.folders()[title]
            return folder, max(path.stat().st_mtime_ns for path in folder.glob("*.json*") if path.suffix != ".part")
        except (KeyError, OSError, ValueError):
            raise RosaError("evaluating.no_run") from None


@cached(TTLCache(8, _KEPT_SECONDS), condition=threading.Condition())
def _report(folder: Path, _changed: int) -> Report:
    return read_report(folder)


@cached(TTLCache(3, _KEPT_SECONDS), condition=threading.Condition())
def _replay(folder: Path, _changed: int) -> Replay:
    return Replay(store.read_run(folder))


@cached(TTLCache(4, _KEPT_SECONDS), condition=threading.Condition())
def _data(source: str, settings: Settings, _changed: int) -> DataHere:
    dataset = data.open_dataset(source, settings)
    by_id, by_image = ({getattr(each, name): each for each in dataset.questions} for name in ("id", "image"))
    return DataHere(by_id, by_image, dataset.about.fingerprint)
