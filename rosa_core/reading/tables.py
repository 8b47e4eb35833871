"""The cells of a row, and the column headings that they stand under."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import regex

from rosa_core.language.cues import cues
from rosa_core.language.figures import figures_in
from rosa_core.language.words import ends_sentence
from rosa_core.reading.layout import Box, is_instruction, is_value

_NAME_WORDS = 4
_BOLD = 1.2  # times the stroke of the rows under it


@dataclass
class Cell:
    boxes: list[Box]
    heading: str = ""

    @property
    def text(self) -> str:
        return " ".join(box.text for box in self.boxes).strip()

    @property
    def with_heading(self) -> str:
        return f"{self.heading.rstrip(':')}: {self.text}" if self.heading else self.text

    @property
    def height(self) -> float:
        return self.boxes[0].height


@dataclass
class Record:
    """A row, with the rows that it wraps onto."""

    cells: list[Cell]
    starts_paragraph: bool = False
    starts_column: bool = False


def is_name(text: str) -> bool:
    """Whether the text could say what a figure is a figure of, and holds none itself."""
    is_sentence = ends_sentence(text) or (is_instruction(text) and not cues("names.expiry").occur_in(text))
    return 0 < len(text.split()) <= _NAME_WORDS and not figures_in(text) and not is_sentence


def with_column_headings(records: Sequence[Record]) -> list[Record]:
    """Give each cell its column's heading. A row of headings is then not said again on its own."""
    result, index = [], 0
    while index < len(records):
        header, rows = records[index], _rows_under(records[index], records[index + 1 :])
        if not rows or not _is_header(header, [record for record, _ in rows]):
            result.append(header)
            index += 1
            continue
        for record, headings in rows:
            for position, (cell, heading) in enumerate(zip(record.cells, headings, strict=True)):
                names_row = position == 0 and len(rows) > 1 and not is_value(cell.text)
                cell.heading = "" if names_row or not heading else heading.text
            result.append(record)
        rows[0][0].starts_paragraph |= header.starts_paragraph
        used = {cell.heading for record, _ in rows for cell in record.cells}
        if unused := [cell for cell in header.cells if cell.text not in used]:
            result.insert(len(result) - len(rows), Record(unused, header.starts_paragraph))
            rows[0][0].starts_paragraph = False
        index += 1 + len(rows)
    return result


def _rows_under(header: Record, records: Sequence[Record]) -> list[tuple[Record, list[Cell | None]]]:
    """The rows that follow in the header's columns, each with the heading of each cell."""
    if not all(map(_may_be_heading, header.cells)):
        return []
    rows: list[tuple[Record, list[Cell | None]]] = []
    for record in records:
        headings = [_heading_over(cell, header) for cell in record.cells]
        headed = [id(heading) for heading in headings if heading]
        if len(record.cells) == 1 and rows and len(header.cells) == 1:
            rows.append((record, [None]))  # a name whose value is blank
        elif any(map(_has_own_name, record.cells[1:])):
            break
        elif len(record.cells) > 1 and all(headings[1:]) and len(set(headed)) == len(headed) >= len(header.cells) - 1:
            rows.append((record, headings))
        else:
            break
    return rows


def _may_be_heading(cell: Cell) -> bool:
    return 0 < len(cell.text.split()) <= _NAME_WORDS and not is_value(cell.text) and not _has_own_name(cell)


def _has_own_name(cell: Cell) -> bool:
    return bool(regex.search(r"\D:\s*\S", cell.text))


def _heading_over(cell: Cell, header: Record) -> Cell | None:
    box = cell.boxes[0]
    over = [each for each in header.cells if each.boxes[0].shares_column(box)]
    return max(
        over, key=lambda each: min(each.boxes[0].right, box.right) - max(each.boxes[0].left, box.left), default=None
    )


def _is_header(header: Record, rows: Sequence[Record]) -> bool:
    """A first row of words may be no more than a first row, so something must set it apart."""
    texts, first = [cell.text for cell in header.cells], rows[0].cells
    names_columns = cues("words.column").occur_in(" ".join(texts[1:] or texts))
    if len(texts) == 1:  # as "% Daily Value" stands alone over the last column
        is_over_names = header.cells[0].boxes[0].shares_column(first[0].boxes[0])
        return names_columns and len(rows) > 1 and not (is_over_names or figures_in(texts[0]))
    colons = [text.endswith(":") for text in texts]
    if colons[0] and not all(colons):
        return False
    values = sum(is_value(cell.text) for cell in first)
    if values == len(first) == len(texts) or (values > 1 and not figures_in(texts[0])) or (values and names_columns):
        return True
    in_capitals = all(map(str.isupper, texts)) and not values and not any(cell.text.isupper() for cell in first)
    stands_out = _stroke([header]) > _BOLD * _stroke(rows) > 0 or in_capitals or all(colons)
    return stands_out and len(first) == len(texts) and not figures_in(" ".join(texts))


def _stroke(records: Sequence[Record]) -> float:
    return median(box.line.stroke for record in records for cell in record.cells for box in cell.boxes)
