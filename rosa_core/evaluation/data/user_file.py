"""A JSONL, JSON or CSV file of image, question and answers."""

import ast
import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from rosa_core.errors import RosaError
from rosa_core.evaluation.data.questions import About, Dataset, Question, digest

Row = tuple[str, list[tuple[str, Any]]]  # where it stands, and its (column, value) pairs
_COLUMNS = {
    "image": re.compile(r"(image|photo)([ _]?(path|file|name))?"),
    "question": re.compile(r"question"),
    "answers": re.compile(r"answers?([\W_]*\d+\W*(answer)?)?"),
}
_UNNAMED = re.compile(r"\s*(Unnamed: \d+)?\s*")  # the second is pandas' name for the first
_NO_VALUE = ("", "NaN", "#N/A", "<NA>")
_BRACKETED = re.compile(r"(?:array\()?\[(.*)\](?:, dtype=\S+\)|\))?|\((.*[,'\"].*)\)|\{(.*)\}", re.DOTALL)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", re.DOTALL)
_NUMBER = re.compile(r"-?\d+(?:\.\d*)?")
_NO_ITEM = ("", "nan", "NaN", "None", "null")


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
        # Excel's "Unicode text" is UTF-16, and says so in its first bytes.
        text = path.read_text(encoding=json.detect_encoding(path.read_bytes()))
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
        return _from_json(text)
    except json.JSONDecodeError as error:
        raise RosaError("data.json", file=name, line=first_line + error.lineno - 1, reason=error.msg) from error


def _from_json(text: str) -> Any:
    """0.50 is an answer, to be kept as it was written, and NaN is none."""
    return json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda _: None)


def _csv_rows(text: str, name: str) -> Iterator[Row]:
    delimiter, skipped = _find_header(text, name)
    reader = csv.reader(
        io.StringIO(text).readlines()[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True
    )
    header = next(reader)
    # An index stands before the answers. What stands after them may be more answers, or a remark.
    first_answer = next(at for at, heading in enumerate(header) if _names("answers", heading))
    unnamed = {at for at, heading in enumerate(header) if at > first_answer and _UNNAMED.fullmatch(heading)}
    place = f"{name}, line {skipped + 2}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise RosaError("data.extra_cells", place=place, delimiter=repr(delimiter))
            if any(cell.strip() for at, cell in enumerate(cells) if at in unnamed):
                raise RosaError("data.unnamed", place=place)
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
    return value is None or (isinstance(value, str) and value.strip() in _NO_VALUE)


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
    if any(isinstance(answer, list | dict) for answer in answers):
        raise RosaError("data.list", place=place)
    references = tuple(str(answer).strip() for answer in answers if not _is_blank(answer))
    if not references:
        raise RosaError("data.missing", place=place, column="answers")
    return references


def _listed(value: Any, place: str) -> list[Any]:
    """The answers in one cell: a list, a list written out by a script or by pandas, or answers between bars."""
    if not isinstance(value, str):
        return value if isinstance(value, list) else [value]
    if not (bracketed := _BRACKETED.fullmatch(value := value.strip())):
        if re.match(r"""\[\s*["'{]""", value):  # a list that was cut short
            raise RosaError("data.list", place=place)
        return value.split("|")
    with suppress(json.JSONDecodeError):
        if not re.search(r"\d,\d{3}", _QUOTED.sub("", value)):
            return _listed(_from_json(value), place)
    try:
        return _items(bracketed[bracketed.lastindex or 0].strip())
    except (SyntaxError, ValueError) as error:
        raise RosaError("data.list", place=place) from error


def _items(inside: str) -> list[Any]:
    """What stands between a list's brackets. Python itself would join 'a' 'b', as NumPy writes them, and round 0.50."""
    if inside.startswith("{"):
        return list(ast.literal_eval(f"[{inside}]"))
    if not inside.startswith(("'", '"')) and not re.search(r"""[,\s]['"]""", inside):
        if re.search(r"\d,\d", inside):
            raise ValueError("a comma between digits may or may not part two answers")
        is_numbers = all(_NUMBER.fullmatch(each) or each in _NO_ITEM for each in inside.split())
        return [each for each in map(str.strip, inside.split(None if is_numbers else ",")) if each not in _NO_ITEM]
    items = []
    for item in re.findall(rf"{_QUOTED.pattern}|[^,\s]+", inside, re.DOTALL):
        if _QUOTED.fullmatch(item):
            items.append(ast.literal_eval(item))
        elif _NUMBER.fullmatch(item):
            items.append(item)
        elif item not in _NO_ITEM:
            raise ValueError("quoted and bare words are mixed")
    return items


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
