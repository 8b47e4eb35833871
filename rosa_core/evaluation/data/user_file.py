"""A JSONL, JSON or CSV file of image, question and answers."""

import ast
import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from rosa_core.errors import RosaError
from rosa_core.evaluation.data.questions import About, Dataset, Question, digest

Row = tuple[str, list[tuple[str, Any]]]  # where it stands, and its (column, value) pairs
_COLUMNS = {
    "image": re.compile(r"(image|photo)([ _]?(path|file|name))?"),
    "question": re.compile(r"question"),
    "answers": re.compile(r"answers?([ _]?\d+)?"),
}


def read(path: Path) -> Dataset:
    questions: list[Question] = []
    seen: Counter[tuple[str, str]] = Counter()
    for place, cells in _rows(path):
        if all(_is_blank(value) for _, value in cells):
            continue
        image = _located(_only("image", cells, place), path.parent)
        text = " ".join(_only("question", cells, place).split())
        questions.append(Question(image, text, _references(cells, place), path.parent / image, seen[image, text]))
        seen[image, text] += 1
    if not questions:
        raise RosaError("data.empty", file=path.name)
    if not any(question.file.is_file() for question in questions):
        raise RosaError("data.no_photos", image=questions[0].image, folder=path.parent)
    fingerprint = digest([(question.id, question.references) for question in questions])
    return Dataset(About(str(path), path.name, fingerprint), tuple(questions))


def _rows(path: Path) -> Iterator[Row]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise RosaError("data.encoding", file=path.name, line=error.object.count(b"\n", 0, error.start) + 1) from error
    except OSError as error:
        raise RosaError("data.unreadable", file=path, reason=error.strerror) from error
    is_json = path.suffix.lower() in (".json", ".jsonl") or text.lstrip().startswith(("{", "[")) or not text.strip()
    return _json_rows(text, path.name) if is_json else _csv_rows(text, path.name)


def _json_rows(text: str, name: str) -> Iterator[Row]:
    if text.lstrip().startswith("["):
        records = [(f"{name}, item {number}", item) for number, item in enumerate(_parsed(text, name, 1), 1)]
    else:
        lines = enumerate(text.split("\n"), 1)
        records = [(f"{name}, line {number}", _parsed(line, name, number)) for number, line in lines if line.strip()]
    for place, record in records:
        if not isinstance(record, dict):
            raise RosaError("data.missing", place=place, column="image")
        yield place, list(record.items())


def _parsed(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str)  # 0.50 is an answer, to be kept as it was written
    except json.JSONDecodeError as error:
        raise RosaError("data.json", file=name, line=first_line + error.lineno - 1, reason=error.msg) from error


def _csv_rows(text: str, name: str) -> Iterator[Row]:
    delimiter, skipped = _find_header(text, name)
    reader = csv.reader(
        io.StringIO(text).readlines()[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True
    )
    header = next(reader)
    place = f"{name}, line {skipped + 2}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise RosaError("data.extra_cells", place=place, delimiter=repr(delimiter))
            if cells != header:
                yield place, list(zip(header, cells, strict=False))
            place = f"{name}, line {skipped + reader.line_num + 1}"
    except csv.Error as error:
        raise RosaError("data.csv", place=place, reason=error) from error


def _find_header(text: str, name: str) -> tuple[str, int]:
    """The delimiter, and how many lines stand above the first that names all three columns."""
    for number, line in enumerate(text.split("\n", 50)[:50]):
        for delimiter in ",;\t|":
            names = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            if all(any(_names(column, cell) for cell in names) for column in _COLUMNS):
                return delimiter, number
    raise RosaError("data.header", file=name)


def _names(column: str, heading: str) -> bool:
    return bool(_COLUMNS[column].fullmatch(heading.strip().lower()))


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _values(column: str, cells: list[tuple[str, Any]]) -> list[Any]:
    return [value for heading, value in cells if _names(column, heading) and not _is_blank(value)]


def _only(column: str, cells: list[tuple[str, Any]], place: str) -> str:
    values = _values(column, cells)
    if len(values) > 1:
        raise RosaError("data.twice", place=place, column=column)
    if not values or not isinstance(values[0], str):
        raise RosaError("data.missing", place=place, column=column)
    return values[0].strip()


def _references(cells: list[tuple[str, Any]], place: str) -> tuple[str, ...]:
    answers = [answer for value in _values("answers", cells) for answer in _listed(value, place)]
    answers = [answer.get("answer") if isinstance(answer, dict) else answer for answer in answers]  # VizWiz's form
    references = tuple(str(answer).strip() for answer in answers if not _is_blank(answer))
    if not references:
        raise RosaError("data.missing", place=place, column="answers")
    return references


def _listed(value: Any, place: str) -> list[Any]:
    """The answers in one cell: a list, a list written out by a script or by pandas, or answers between bars."""
    if not isinstance(value, str):
        return value if isinstance(value, list) else [value]
    if not re.match(r"""\s*\[\s*["'{\d\]]""", value):
        return value.split("|")
    try:
        return list(json.loads(value, parse_int=str, parse_float=str))
    except json.JSONDecodeError:
        try:
            return list(ast.literal_eval(value.strip()))
        except (SyntaxError, ValueError, TypeError) as error:
            raise RosaError("data.list", place=place) from error


def _located(written: str, folder: Path) -> str:
    """The photo's path from the data file. Of a full path from another computer, the longest tail that is here."""
    path = PureWindowsPath(written)  # It reads both kinds of slash.
    tails = (Path(*path.parts[start:]).as_posix() for start in range(1, len(path.parts))) if path.anchor else ()
    return next((name for name in (path.as_posix(), *tails) if _is_file(folder / name)), path.as_posix())


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # such as a name that is too long
        return False
