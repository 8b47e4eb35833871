"""What a report is made of. All its strings are plain text, which Markdown and the tab each escape in their own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    row_headers: int = 1  # how many leading cells name a row


@dataclass(frozen=True)
class Plot:
    name: str  # of its file, without ".svg"
    title: str
    description: str  # its text equivalent


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Glossary:
    meanings: Mapping[str, str]  # a line for each name


Part = str | Table | Plot | Command | Glossary


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]
