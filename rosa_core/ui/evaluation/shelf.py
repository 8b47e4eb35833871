"""The runs that the tab may open. A visitor picks one by its name here, and so can never name a path."""

import threading
from pathlib import Path

from cachetools import TTLCache, cached

from rosa_core.errors import RosaError
from rosa_core.evaluation import store
from rosa_core.evaluation.cases import Replay
from rosa_core.evaluation.report import Report, read_report
from rosa_core.paths import ASSETS
from rosa_core.settings import Settings

RECORDED = ASSETS / "runs"
_RECORDED_TITLES = {"vizwiz-dev": "Recorded: VizWiz development sample", "samples": "Recorded: synthetic samples"}
_KEPT_SECONDS = 900


class Shelf:
    def __init__(self, settings: Settings) -> None:
        self._own = Path(settings.runs_folder).expanduser()

    def folders(self) -> dict[str, Path]:
        """By title, the one to open first at the front."""
        folders = {title: RECORDED / name for name, title in _RECORDED_TITLES.items()}
        folders |= {f"Yours: {header.parent.name}": header.parent for header in sorted(self._own.glob("*/run.json"))}
        return {title: folder for title, folder in folders.items() if (folder / store.HEADER).exists()}

    def report(self, title: str) -> Report:
        return _report(*self._version(title))

    def replay(self, title: str) -> Replay:
        return _replay(*self._version(title))

    def _version(self, title: str) -> tuple[Path, int]:
        """The folder, and when it last changed: a run may still be growing."""
        if not (folder := self.folders().get(title)):
            raise RosaError("evaluating.no_run")
        return folder, max(path.stat().st_mtime_ns for path in folder.glob("*.json*") if path.suffix != ".part")


@cached(TTLCache(8, _KEPT_SECONDS), condition=threading.Condition())
def _report(folder: Path, _changed: int) -> Report:
    return read_report(folder)


@cached(TTLCache(3, _KEPT_SECONDS), condition=threading.Condition())
def _replay(folder: Path, _changed: int) -> Replay:
    return Replay(store.read_run(folder))
