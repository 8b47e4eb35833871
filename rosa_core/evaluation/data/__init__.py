"""Where questions come from: a data set's name, a VizWiz folder, or a user's file."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rosa_core.errors import RosaError
from rosa_core.evaluation.choices import NAMED_DATA
from rosa_core.evaluation.data import ocr_vqa, user_file, vizwiz
from rosa_core.evaluation.data.download import check_mirror
from rosa_core.evaluation.data.questions import Dataset
from rosa_core.paths import ASSETS, DATA
from rosa_core.settings import Settings


def folder_of(name: str, settings: Settings) -> Path:
    """Where a named data set is kept."""
    return Path(settings.data_folder or DATA).expanduser() / name.removesuffix("-dev")


def last_changed(source: str, settings: Settings) -> int:
    """When a data file was last written, or a file last came to a data folder or left it. The samples never change."""
    path = folder_of(source, settings) if source in NAMED_DATA else Path(source)
    with suppress(OSError):
        return max(each.stat().st_mtime_ns for each in (path, *(Path(folder) for folder, _, _ in os.walk(path))))
    return 0


def download(name: str, settings: Settings, *, limit: int | None = None, mirror: str = "") -> None:
    """Fetch what is missing of a named data set. With nothing missing it uses no network."""
    if mirror:
        check_mirror(mirror)
    if name == "ocr-vqa":
        ocr_vqa.download(folder_of(name, settings), mirror=mirror)
    elif name in ("vizwiz", "vizwiz-dev"):
        vizwiz.download(folder_of(name, settings), development=name == "vizwiz-dev", limit=limit, mirror=mirror)


def open_dataset(source: str, settings: Settings) -> Dataset:
    """What is on this computer of the data. Photos are not opened."""
    match source:
        case "samples":
            return samples()
        case "vizwiz":
            return vizwiz.read(folder_of(source, settings), source)
        case "vizwiz-dev":
            return vizwiz.read_development(folder_of(source, settings))
        case "ocr-vqa":
            return ocr_vqa.read(folder_of(source, settings))
    path = Path(source).expanduser().absolute()
    if not path.exists():
        raise RosaError("data.unknown", source=source, names=", ".join(NAMED_DATA))
    return vizwiz.read(path, str(path)) if path.is_dir() or path.suffix.lower() == ".zip" else user_file.read(path)


def samples() -> Dataset:
    dataset = user_file.read(ASSETS / "samples" / "samples.jsonl")
    note = "Synthetic labels, drawn by this project: they show the method at work, and are no benchmark."
    return replace(dataset, about=replace(dataset.about, source="samples", title="ROSA's samples", note=note))
