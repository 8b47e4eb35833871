"""A question with its references, and a set of them."""

import hashlib
import json
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rosa_core.errors import RosaError
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import Photo

File = Path | zipfile.Path
PAPER_DRAW = 1270


def digest(*values: object) -> str:
    """A short hash that is the same on every machine. Every seeded choice is made from one."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def shuffled(names: Iterable[str]) -> list[str]:
    """One fixed random order. A name's place among the others does not depend on which others there are."""
    return sorted(names, key=digest)


@dataclass(frozen=True)
class Question:
    image: str
    text: str
    references: tuple[str, ...]
    file: File
    repeat: int = 0  # how many earlier rows ask the same of the same photo

    @property
    def id(self) -> str:
        return digest(self.image, self.text, self.repeat)

    def photo(self) -> Photo:
        if not self.file.is_file():
            raise RosaError("data.no_photo", image=self.image)
        return open_photo(self.file if isinstance(self.file, Path) else self.file.read_bytes())


@dataclass(frozen=True)
class About:
    """What a run records of its data."""

    source: str  # what `rosa eval` takes: a name or a path
    title: str
    fingerprint: str
    note: str = ""
    paper: str = ""  # the columns of the paper's Table 1 to set it beside
    upright: bool = False  # all its text is known to be upright


@dataclass(frozen=True)
class Dataset:
    about: About
    questions: tuple[Question, ...]
