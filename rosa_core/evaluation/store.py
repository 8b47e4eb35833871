"""A run on disk: run.json says what it is, and two append-only files hold the questions' labels and the answers."""

import gzip
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO, NotRequired, TypedDict, TypeVar

from filelock import FileLock

from rosa_core.decoding.candidates import CandidateRecord
from rosa_core.errors import RosaError
from rosa_core.evaluation.data.questions import About
from rosa_core.evaluation.subsets import Labels
from rosa_core.files import write_whole, writing
from rosa_core.photo.views import ViewRecord

FORMAT_VERSION = 1
HEADER, LABELS, ANSWERS = "run.json", "labels.jsonl", "answers.jsonl"

T = TypeVar("T")
Key = tuple[str, str, int | None, str, int]  # question, subset, turn, strategy and seed


class Scores(TypedDict):
    """Each from 0 to 1."""

    em: float
    acc: float | None  # None with too few references
    sas: float | None  # None if the embedding model could not be had
    heard: NotRequired[float | None]  # None if the references agree on no answer
    supported: float
    unanswerable: bool  # most references say so


@dataclass(frozen=True)
class AnswerLine:
    """A line of answers.jsonl: one question, in one subset, by one strategy. With an `error` it has no answer."""

    id: str
    image: str
    subset: str
    strategy: str
    seed: int
    turn: int | None  # applied to the photo before asking; None if the photo could not be opened
    direction: int | None = None  # the view angle that makes the turned photo's text upright
    question: str | None = None  # a packed run leaves out the question and the references
    references: list[str] | None = None
    answer: str | None = None
    spoken: str | None = None  # a run of 0.1.0 has none
    certainty: str | None = None
    seconds: float = 0.0
    view: ViewRecord | None = None
    evidence: dict[str, Any] = field(default_factory=dict)
    scores: Scores | None = None
    error: str | None = None
    candidates: list[CandidateRecord] = field(default_factory=list)

    @property
    def key(self) -> Key:
        return self.id, self.subset, self.turn, self.strategy, self.seed

    def score(self, metric: str) -> Any:
        return dict(self.scores or {}).get(metric)

    def by_view(self) -> list[tuple[ViewRecord, list[CandidateRecord]]]:
        groups: dict[str, tuple[ViewRecord, list[CandidateRecord]]] = {}
        for candidate in self.candidates:
            view = ViewRecord(angle=candidate["angle"], crop=candidate["crop"])
            groups.setdefault(str(view), (view, []))[1].append(candidate)
        return list(groups.values())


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
    lines: list[AnswerLine]  # in an order that does not depend on how the work was split or resumed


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
    latest: dict[Key, AnswerLine] = {}
    for line in _records(folder / ANSWERS, AnswerLine):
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


def append(folder: Path, name: str, records: Iterable[Labels | AnswerLine]) -> None:
    content = encode(records)
    with locked(folder), (folder / name).open("a+b") as file:
        _drop_torn_line(file)
        file.write(content)


def encode(records: Iterable[Labels | AnswerLine]) -> bytes:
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
