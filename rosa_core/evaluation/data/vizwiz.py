"""VizWiz-VQA: a folder of it, the paper's filter and draw, and its download."""

import csv
import json
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from typing import Any

from tqdm import tqdm

from rosa_core.errors import RosaError
from rosa_core.evaluation.data.download import connect, exclusively, fetch, has_sha256
from rosa_core.evaluation.data.questions import PAPER_DRAW, About, Dataset, File, Question, digest, shuffled
from rosa_core.evaluation.metrics import UNANSWERABLE
from rosa_core.language.wording import say
from rosa_core.paths import ASSETS
from rosa_core.photo.opening import open_photo

HOST = "https://vizwiz.cs.colorado.edu"
VOTES_HOST = "https://raw.githubusercontent.com"
VOTES_FOLDER = "chiutaiyin/Vision-Skills/0b85b5d4dd9edd2b77cb5a7f2c3fb39f8a235968/csv"
ANNOTATIONS_SHA256 = "dbc32fc1e3f1b1039aea906030d569d6c238b4ddb2eea5e3453a6a565c829ec9"
DEVELOPMENT_NAMES = ASSETS / "vizwiz-dev-photos.txt"
_ANNOTATIONS = ("train.json", "val.json")
_VOTES = ("vizwiz_skill_typ_train.csv", "vizwiz_skill_typ_val.csv")
_TEXT_VOTES = 3
_PARALLEL_PHOTOS = 4

Files = Mapping[str, File]  # by bare name, wherever in the folder or its archives they lie


def read(folder: Path, source: str) -> Dataset:
    """The seeded draw from the paper's filter, among the photos that are there."""
    files = find_files(folder)
    records = _records(files, folder)
    voted = any(name in files for name in _VOTES)
    kept = shuffled(
        text_questions(records, files) if voted else filter(lambda name: _answerable(records[name]), records)
    )
    present = [name for name in kept if name in files]
    drawn = kept[:PAPER_DRAW]
    if voted:
        note = f"The paper's filter keeps {len(kept):,} questions here, and a seeded draw of ours takes {len(drawn):,}."
    else:
        note = f"Not VizWiz-Text: with no skill votes, the draw is from all {len(kept):,} answerable questions."
    if missing := sum(name not in files for name in drawn):
        note += (
            f" {missing:,} photos of the draw are missing, so it is made instead among the {len(present):,}"
            " photos that are present."
        )
    title = "VizWiz-Text, reconstructed" if voted else "VizWiz"
    return _dataset(present[:PAPER_DRAW], records, files, folder, source=source, title=title, note=note)


def read_development(folder: Path) -> Dataset:
    files, names = find_files(folder), development_names()
    present = [name for name in names if name in files]
    note = (
        f"A development sample, not the paper's VizWiz-Text: its {len(names)} questions need reading but were not"
        " drawn at random, and the recorded run used shrunk photos."
    )
    if len(present) < len(names):
        note += f" {len(names) - len(present)} of its photos are missing here."
    records = _records(files, folder, splits=("val.json",))
    return _dataset(present, records, files, folder, source="vizwiz-dev", title="VizWiz-dev", note=note)


def development_names() -> list[str]:
    return DEVELOPMENT_NAMES.read_text(encoding="utf-8").split()


def text_questions(records: Mapping[str, Any], files: Files) -> list[str]:
    """The paper's filter: most voters said that it needs reading, and it can be answered."""
    tables = (files[name].read_text(encoding="utf-8-sig", errors="replace") for name in _VOTES if name in files)
    votes = {row["IMG"]: int(row["TXT"]) for table in tables for row in csv.DictReader(table.splitlines())}
    return [name for name, record in records.items() if votes.get(name, 0) >= _TEXT_VOTES and _answerable(record)]


def find_files(folder: Path) -> Files:
    try:
        return {file.name: file for file in _walk(folder)}
    except (zipfile.BadZipFile, OSError) as error:
        raise RosaError("data.unreadable", file=folder, reason=error) from error


def download(folder: Path, *, development: bool, limit: int | None = None, mirror: str = "") -> None:
    """Whatever the folder lacks of the annotations and of the first `limit` photos."""
    host = mirror.rstrip("/") or HOST
    files = find_files(folder)
    wanted = ("val.json",) if development else (*_ANNOTATIONS, *_VOTES)
    if any(name not in files for name in wanted):
        with exclusively(folder), connect() as client:
            if any(name not in files for name in wanted if name in _ANNOTATIONS):
                url = f"{host}/VizWiz_final/vqa_data/Annotations.zip"
                fetch(client, url, folder / "Annotations.zip", has_sha256(ANNOTATIONS_SHA256))
            for name in (name for name in wanted if name in _VOTES and name not in files):
                fetch(client, f"{mirror.rstrip('/') or VOTES_HOST}/{VOTES_FOLDER}/{name}", folder / name, _holds_votes)
        files = find_files(folder)
    names = development_names() if development else shuffled(text_questions(_records(files, folder), files))
    download_photos([name for name in names[:PAPER_DRAW][:limit] if name not in files], folder, host)


def download_photos(names: Sequence[str], folder: Path, host: str) -> None:
    if not names:
        return
    with exclusively(folder), connect() as client, ThreadPoolExecutor(_PARALLEL_PHOTOS) as pool:

        def fetch_photo(name: str) -> RosaError | None:
            """A photo that the server lacks must not hold up the rest. A server that is down stops them all."""
            try:
                fetch(
                    client, f"{host}/VizWiz_visualization_img/{name}", folder / _image(name), _is_photo, progress=False
                )
            except RosaError as error:
                if error.key != "data.damaged" and error.values.get("status") not in (404, 410):
                    raise
                return error
            return None

        outcomes = tqdm(pool.map(fetch_photo, names), desc="Photos", total=len(names), unit="photo")
        if lacking := list(filter(None, outcomes)):
            print(say("data.photos_missing", count=len(lacking), reason=lacking[0]), file=sys.stderr)


def _walk(path: File) -> Iterator[File]:
    if path.is_dir():
        children: list[File] = list(path.iterdir())
        for child in sorted(children, key=lambda child: child.name):
            yield from _walk(child)
    elif path.name.lower().endswith(".zip") and not path.name.startswith("._"):
        archive = zipfile.Path(path if isinstance(path, Path) else path.open("rb"))
        for member in archive.root.namelist():
            if not member.endswith("/"):
                yield from _walk(archive / member)
    else:
        yield path


def _records(files: Files, folder: Path, splits: Sequence[str] = _ANNOTATIONS) -> dict[str, Any]:
    found = [files[name] for name in splits if name in files]
    if not found:
        raise RosaError("data.not_vizwiz", folder=folder)
    try:
        return {record["image"]: record for file in found for record in json.loads(file.read_bytes())}
    except (ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise RosaError("data.not_vizwiz", folder=folder) from error


def _references(record: Any) -> tuple[str, ...]:
    return tuple(answer["answer"] for answer in record["answers"])


def _answerable(record: Any) -> bool:
    counts = Counter(_references(record))
    return max(counts.values()) > counts[UNANSWERABLE]


def _image(name: str) -> str:
    """VizWiz_val_00000001.jpg lies in val/."""
    return f"{name.split('_')[1]}/{PurePosixPath(name).name}"


def _dataset(names: Sequence[str], records: Mapping[str, Any], files: Files, folder: Path, **about: Any) -> Dataset:
    if not names:
        raise RosaError("data.no_vizwiz_photos", folder=folder)
    questions = tuple(
        Question(_image(name), " ".join(records[name]["question"].split()), _references(records[name]), files[name])
        for name in names
    )
    # A question's id names its photo, so more photos arriving later may join the same run.
    return Dataset(About(fingerprint=digest(about["title"]), paper="vizwiz", **about), questions)


def _holds_votes(path: Path) -> bool:
    return path.read_bytes().lstrip(b"\xef\xbb\xbf").startswith(b"IMG,QSN,TXT")


def _is_photo(path: Path) -> bool:
    try:
        open_photo(path)
    except RosaError:
        return False
    return True
