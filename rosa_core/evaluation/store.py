"""A run on disk: run.json says what it is, and two append-only files hold the questions' labels and the answers."""

import gzip
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from filelock import FileLock

from rosa_core.errors import RosaError
from rosa_core.evaluation.data.questions import About
from rosa_core.evaluation.files import write_whole, writing
from rosa_core.evaluation.lines import Key, Line
from rosa_core.evaluation.subsets import Labels

FORMAT_VERSION = 1
HEADER, LABELS, ANSWERS = "run.json", "labels.jsonl", "answers.jsonl"

T = TypeVar("T")


@dataclass(frozen=True)
class Header:
    settings: dict[str, Any]  # all that changes an answer, the model's revision included
    data: About
    commands: list[str]
    hardware: list[str]

    def as_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}


@dataclass(frozen=True)
class Run:
    header: Header
    labels: dict[str, Labels]  # by question id
    lines: list[Line]  # in an order that does not depend on how the work was split or resumed


def read_header(folder: Path) -> Header:
    try:
        stored = json.loads((folder / HEADER).read_bytes())
        if (version := stored.pop("format_version")) != FORMAT_VERSION:
            raise RosaError("run.version", folder=folder, version=version, known=FORMAT_VERSION)
        return Header(**{**stored, "data": About(**stored["data"])})
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise RosaError("run.not_a_run", folder=folder) from error


def read_run(folder: Path) -> Run:
    """Every line as it was stored. An answer takes the place of an earlier failure of the same question."""
    header = read_header(folder)
    labels = {entry.id: entry for entry in _records(folder / LABELS, Labels)}
    latest: dict[Key, Line] = {}
    for line in _records(folder / ANSWERS, Line):
        if line.turn is not None or line.id not in labels:
            latest[line.key] = line
    lines = sorted(latest.values(), key=lambda line: (line.image, line.id, str(line.key)))
    return Run(header, dict(sorted(labels.items())), lines)


def begin(folder: Path, header: Header) -> None:
    """Start a run in the folder, or join the one that is there if its settings and data are the same."""
    with locked(folder):
        if (folder / f"{ANSWERS}.gz").exists():
            raise RosaError("run.packed", folder=folder)
        if (folder / HEADER).exists():
            stored = read_header(folder)
            _refuse_differences(folder, stored, header)
            header = replace(
                header,
                commands=list(dict.fromkeys(stored.commands + header.commands)),
                hardware=list(dict.fromkeys(stored.hardware + header.hardware)),
            )
        elif (folder / ANSWERS).exists():
            raise RosaError("run.not_a_run", folder=folder)
        write_header(folder, header)


def write_header(folder: Path, header: Header) -> None:
    write_whole(folder / HEADER, json.dumps(header.as_json(), indent=1) + "\n")


def append(folder: Path, name: str, records: Iterable[Labels | Line]) -> None:
    content = encode(records)
    with locked(folder), (folder / name).open("a+b") as file:
        _drop_torn_line(file)
        file.write(content)


def encode(records: Iterable[Labels | Line]) -> bytes:
    return "".join(f"{json.dumps(vars(record))}\n" for record in records).encode()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer at a time, among all the processes that share the folder."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            yield


def _refuse_differences(folder: Path, stored: Header, wanted: Header) -> None:
    if stored.data.fingerprint != wanted.data.fingerprint:
        raise RosaError("run.other_data", folder=folder, data=stored.data.title)
    for name, value in wanted.settings.items():
        if stored.settings.get(name) != value:
            raise RosaError("run.other_settings", folder=folder, name=name, old=stored.settings.get(name), new=value)


def _records(path: Path, kind: Callable[..., T]) -> Iterator[T]:
    packed = path.with_name(f"{path.name}.gz")
    if not path.exists() and not packed.exists():
        return
    with path.open("rb") if path.exists() else gzip.open(packed) as file:
        for number, text in enumerate(file, 1):
            # A line with no end was cut off by a kill or a full disk, and its work will be done again.
            if text.endswith(b"\n") and text.strip():
                try:
                    yield kind(**json.loads(text))
                except (ValueError, TypeError) as error:
                    raise RosaError("run.damaged", file=path, line=number) from error


def _drop_torn_line(file: BinaryIO) -> None:
    if file.seek(0, os.SEEK_END):
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":
            file.seek(0)
            file.truncate(sum(len(text) for text in file if text.endswith(b"\n")))
