"""From lines on a page to statements: wrapped sentences are joined, and each value is put with its name."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import inf
from statistics import median, median_low

from rosa_core.language.ages import ages_in
from rosa_core.language.cues import cues, names_in
from rosa_core.language.figures import Kind, figures_in, without_figures
from rosa_core.language.words import ends_sentence, sentences_in, words_in
from rosa_core.photo.views import angle_between
from rosa_core.reading.direction import SAME_DIRECTION
from rosa_core.reading.document import Document, Statement
from rosa_core.reading.layout import Box, Row, blocks, is_instruction, is_value, straightened
from rosa_core.reading.lines import Flaw, Line
from rosa_core.reading.tables import Cell, Record, is_name, with_column_headings
from rosa_core.reading.wrapping import ITEM, dangles, goes_on, row_goes_on, runs_over

_PARAGRAPH_GAP = 1.4  # times the usual step from line to line
_OTHER_SIZE = 1.6  # times the height of the line next to it
_BOLD = 1.25  # times the stroke of the print under it
_HEADING_WORDS = 6
_IN_HEADINGS = (Kind.OTHER, Kind.NUMBER, Kind.DURATION)
_WORST_FIRST = (Flaw.HIDDEN, Flaw.CUT, Flaw.FRACTION, Flaw.DOUBTFUL)


def document_of(lines: Sequence[Line], directions: Sequence[int]) -> Document:
    """The main direction first, then print that runs other ways."""
    tallest = max((line.height for line in lines if not line.is_unread), default=0)
    parts: list[Statement] = []
    for angle, along in _by_direction([line for line in lines if line.flaw != Flaw.LIMIT], directions):
        records = with_column_headings(_with_names(_records(blocks(straightened(along, angle)), tallest)))
        parts += _with_headings(records, parts[-1].paragraph + 1 if parts else 0)
    if any(line.flaw == Flaw.LIMIT for line in lines):
        parts.append(Statement("", flaw=Flaw.LIMIT, paragraph=parts[-1].paragraph + 1))
    runs = groupby(parts, key=lambda part: part if part.text else part.flaw)
    return Document(tuple(next(run) for _, run in runs))


def _by_direction(lines: Sequence[Line], directions: Sequence[int]) -> Iterator[tuple[float, list[Line]]]:
    left = list(lines)
    for angle in (*directions, *(line.angle for line in sorted(lines, key=lambda line: -line.clarity))):
        along = [_facing(line, angle) for line in left if _runs_along(line, angle)]
        left = [line for line in left if not _runs_along(line, angle)]
        if along:
            yield angle, along


def _runs_along(line: Line, angle: float) -> bool:
    return angle_between(_facing(line, angle).angle, angle) <= SAME_DIRECTION


def _facing(line: Line, angle: float) -> Line:
    """Nobody knows which end of an unread line is its start."""
    backwards = line.is_unread and angle_between(line.angle, angle) > 90
    return replace(line.from_corner(2), flaw=line.flaw) if backwards else line


def _records(page: Iterable[Sequence[Row]], tallest: float) -> list[Record]:
    """Rows in reading order, each with the rows that its cells wrap onto."""
    records: list[Record] = []
    for rows in page:
        steps = [below[0].y - above[0].y for above, below in pairwise(rows)]
        for row in rows:
            cells = _cells(row)
            last = _record_over(row[0], records) if row is rows[0] else records[-1]
            if not last:
                before = records[-1].cells[-1] if records else None
                if before and len(cells) == 1 and runs_over(before.text, cells[0].text):
                    before.boxes += cells[0].boxes
                else:
                    records.append(Record(cells, starts_paragraph=True, starts_column=True))
                continue
            above = max((cell.boxes[-1] for cell in last.cells), key=lambda box: box.y)
            small, large = sorted((above.height, row[0].height))
            usual = min(median_low(steps or [large * 1.5]), 1.5 * large)
            is_apart = row[0].y - above.y > max(_PARAGRAPH_GAP * usual, 1.75 * large) or large > _OTHER_SIZE * small
            if not _wrap(last, cells, is_apart, _measure(above, rows), tallest):
                records.append(Record(cells, starts_paragraph=is_apart or last is not records[-1]))
    return records


def _measure(box: Box, rows: Sequence[Row]) -> float:
    """The width at which print of this size wraps."""
    alike = (row[0] for row in rows if len(row) == 1 and row[0].height < 1.3 * box.height)
    return max(each.right - each.left for each in (box, *alike))


def _record_over(box: Box, records: Sequence[Record]) -> Record | None:
    """The record that ends just over a block. Another column may have been read in between."""
    ends = ((cell.boxes[-1], record) for record in records for cell in record.cells)
    over = [(end.y, record) for end, record in ends if end.shares_column(box) and 0 < box.y - end.y < 4 * box.height]
    return max(over, key=lambda pair: pair[0])[1] if over else None


def _wrap(last: Record, cells: Sequence[Cell], is_apart: bool, width: float, tallest: float) -> bool:
    """Add the cells to those over them, if they go on from those."""
    if len(last.cells) == len(cells) == 1:
        over, (above, below) = last.cells, (last.cells[0].boxes, cells[0].boxes)
        is_near = below[0].y - above[-1].y < 3 * max(below[0].height, above[-1].height)
        wraps = is_near and goes_on(above, below, is_apart, width, tallest)
    else:
        columns = ([cell for cell in last.cells if cell.boxes[-1].shares_column(new.boxes[0])] for new in cells)
        over = [column[0] for column in columns if column]
        if len(over) < len(cells) or len(set(map(id, over))) < len(cells):
            # A name that wraps has its value beside its last line.
            if len(last.cells) > 1 or is_apart or not dangles(last.cells[0].text.rstrip(":")):
                return False
            last.cells[0].boxes += cells[0].boxes
            last.cells += cells[1:]
            return True
        has_value = len(cells) == 1 and is_value(last.cells[-1].text) and len(last.cells[0].text.split()) < 3
        wraps = not (is_apart or has_value) and row_goes_on(
            [cell.text for cell in over], [cell.text for cell in cells], len(last.cells)
        )
    if wraps:
        for cell, new in zip(over, cells, strict=True):
            cell.boxes += new.boxes
    return wraps


def _cells(row: Row) -> list[Cell]:
    """Boxes that are only a word's gap apart are one cell."""
    cells = [Cell([row[0]])]
    for before, box in pairwise(row):
        small, large = sorted((before.height, box.height))
        if box.left - before.right < 0.7 * small and large < _OTHER_SIZE * small and not is_value(box.text):
            cells[-1].boxes.append(box)
        else:
            cells.append(Cell([box]))
    return cells


def _with_names(records: Sequence[Record]) -> list[Record]:
    """A figure that stands alone takes the name over it, or the name under it if that is nearer, as on a display."""
    named: list[Record] = []
    following = [*records[1:], None]
    taken = None
    for record, below in zip(records, following, strict=True):
        if record is taken:
            continue
        if len(record.cells) == 1 and is_value(record.cells[0].text):
            (value,) = record.cells
            up, down = _gap_to_name(value, named[-1] if named else None), _gap_to_name(value, below)
            if below and down < 0.6 * up and below.cells[0].height < 0.8 * value.height:
                value.boxes, taken = value.boxes + below.cells[0].boxes, below
            elif up < 1.2:
                named[-1].cells[0].boxes += value.boxes
                continue
        named.append(record)
    return named


def _gap_to_name(value: Cell, record: Record | None) -> float:
    """In line heights; infinite if the record is no name for it."""
    if not record or len(record.cells) > 1 or not is_name(record.cells[0].text):
        return inf
    name, box = min(record.cells[0].boxes, key=lambda box: abs(box.y - value.boxes[0].y)), value.boxes[0]
    is_title = name.line.stroke > _BOLD * box.line.stroke > 0 and name.height > 1.2 * box.height
    if is_title and figures_in(value.text)[0].kind == Kind.DATE and not cues("names.expiry").occur_in(name.text):
        return inf  # a letterhead over the day's date
    gap = (abs(name.y - box.y) - (name.height + box.height) / 2) / max(name.height, box.height)
    return max(gap, 0) + 0.1 if name.shares_column(box) and gap < 0.8 else inf


def _apart(cells: Sequence[Cell]) -> Iterator[list[Cell]]:
    """A row may hold several statements, each with its own name: "Lot A231" and "EXP 08/2027"."""
    group = [cells[0]]
    for before, cell in pairwise(cells):
        is_named_figure = (
            not cell.heading and cell.text[:1].isupper() and figures_in(cell.text) and not is_value(cell.text)
        )
        is_date = len(cells) == 2 and any(cues(f"names.{name}").begin(cell.text) for name in ("expiry", "made", "date"))
        # "Children 6 to 12" is no statement without the dose beside it.
        stands_alone = any(figures_in(each.text) for each in group) and not ages_in(before.text)
        if is_named_figure and (is_date or (stands_alone and not is_instruction(cell.text))):
            yield group
            group = []
        group.append(cell)
    yield group


def _sentences(cells: Sequence[Cell]) -> Iterator[Statement]:
    """A stretch that was not read stands between its neighbours, and the sentences that touch it are not whole."""
    boxes = [box for cell in cells for box in cell.boxes]
    if len(cells) > 1 and all(box.text for box in boxes):
        yield _statement(_row_text(cells), boxes)
        return
    runs = [list(run) for _, run in groupby(boxes, key=lambda box: bool(box.text))]
    for index, run in enumerate(runs):
        if not run[0].text:
            yield Statement("", tuple(box.line for box in run), run[0].line.flaw)
            continue
        text, at = " ".join(box.text for box in run), 0
        spans = [(at := at + len(box.text) + 1, box) for box in run]
        sentences, start = sentences_in(text), 0
        for number, sentence in enumerate(sentences, 1):
            end = start + len(sentence)
            own = [box for stop, box in spans if stop - 1 > start and stop - 1 - len(box.text) < end]
            statement = _statement(sentence, own)
            lacks_start = index > 0 and number == 1
            lacks_end = index + 1 < len(runs) and number == len(sentences) and not ends_sentence(sentence)
            yield replace(statement, flaw=Flaw.HIDDEN) if lacks_start or lacks_end else statement
            start = end + 1


def _row_text(cells: Sequence[Cell]) -> str:
    """A name runs on into its value. Other cells have a comma between them, or two figures would sound like one."""
    text = cells[0].with_heading
    for before, cell in pairwise(cells):
        names_it = is_value(cell.text) != is_value(before.text) and not any(map(str.isdigit, before.text[-3:]))
        counts_it = before is cells[0] and is_value(before.text) and not is_value(cell.text)
        has_mark = before.text.endswith((":", ",", ".")) or cell.text.startswith(":")
        text += " " if has_mark or ((names_it or counts_it) and not cell.heading) else ", "
        text += cell.with_heading
    return text


def _statement(text: str, boxes: Iterable[Box]) -> Statement:
    lines = tuple(box.line for box in boxes)
    flaws = {line.flaw for line in lines}
    return Statement(text, lines, next((flaw for flaw in _WORST_FIRST if flaw in flaws), None))


def _with_headings(records: Sequence[Record], paragraph: int) -> list[Statement]:
    """A heading holds until the next, or a new column. One that ends in a colon holds only for one paragraph."""
    parts: list[Statement] = []
    columns = set()
    for record in records:
        paragraph += record.starts_paragraph
        if record.starts_column:
            columns.add(len(parts))
        parts += [replace(each, paragraph=paragraph) for cells in _apart(record.cells) for each in _sentences(cells)]
    heading, under = None, 0
    for index, part in enumerate(parts):
        if index in columns or (heading and heading.text.endswith(":") and part.paragraph > under):
            heading = None
        body = next((each for each in parts[index + 1 : index + 4] if each.text), None)
        if body and _is_heading(part, body):
            heading, under = part, body.paragraph
        else:
            parts[index] = replace(part, heading=heading)
    return parts


def _is_heading(part: Statement, body: Statement) -> bool:
    if part.text.endswith(":") or (ITEM.match(body.text) and dangles(part.text)):
        return True
    if not 0 < len(part.words) <= _HEADING_WORDS or ends_sentence(part.text) or is_instruction(part.text):
        return False
    if is_value(part.text) or any(figure.kind not in _IN_HEADINGS for figure in part.figures):
        return False
    appliances = (f"appliances.{name}" for name in names_in("appliances"))
    sections = ("names.directions", "ages.adult", "ages.child", *appliances)
    if any(cues(key).begin(part.text) for key in sections) and len(words_in(without_figures(part.text))) < 4:
        return True
    stroke, plain = (median(line.stroke for line in each.lines) for each in (part, body))
    in_capitals = part.text.isupper() and not body.text.isupper()
    return in_capitals or stroke > _BOLD * plain > 0 or part.height > _OTHER_SIZE * body.height
