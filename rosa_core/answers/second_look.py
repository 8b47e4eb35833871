"""Checking the figures of a finding before they are said, by reading them again close up."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property
from statistics import fmean

import regex
from rapidfuzz.distance import Levenshtein

from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked
from rosa_core.answers.grounding import is_read
from rosa_core.answers.medicine import doses_in
from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.selection import pool
from rosa_core.language.figures import Figure, Kind, figures_in
from rosa_core.photo.views import View
from rosa_core.reading.curvature import runs_round_the_edge
from rosa_core.reading.document import Document, Statement
from rosa_core.reading.lines import Flaw, Line
from rosa_core.scene import Side

AskAgain = Callable[[View], list[Candidate]]  # the same question, of another view

_MOST_CHECKED = 6  # statements; a long passage is taken as it was first read


class _Trust(IntEnum):
    NONE = 0
    SOME = 1
    FULL = 2


def checked(finding: Finding, asked: Asked, side: Side, candidates: Sequence[Candidate], ask: AskAgain) -> Finding:
    """The finding with no more certainty than its print allows, and without a dose that is in any doubt."""
    if not finding.quotes:
        return finding
    document, text = side.document, finding.text
    quotes: list[Statement] = []
    disputes = {statement: (figure, rival) for statement, figure, rival in _disputes(candidates, document)}
    trusts = []
    for index, statement in enumerate(finding.quotes):
        look = _Look(statement, side, text, is_dose=bool(doses_in(statement.text, asked.is_about_medicine)))
        trust = look.trust() if index < _MOST_CHECKED or not statement.is_clear else _Trust.FULL
        if statement.is_whole and (dispute := disputes.get(statement)):
            statement, settled = look.settle(*dispute, ask)
            text = dispute[1].text if statement is not look.statement and text == dispute[0].text else text
            trust = min(trust, settled) if statement is look.statement else settled
        if not trust and (look.is_dose or (not quotes and statement is finding.quotes[-1])):
            return _withheld(statement, look.is_dose, asked)
        quotes += [statement] if trust else []
        trusts.append(trust)
    finding = replace(finding, text=text, quotes=tuple(quotes))
    if min(trusts) == _Trust.FULL:
        return finding
    is_partial = not all(trusts) or not all(each.is_whole for each in quotes)
    note = (
        "answer.in_part" if is_partial else "answer.number_unconfirmed" if any(each.figures for each in quotes) else ""
    )
    return replace(finding, certainty=Certainty.UNSURE, after=f"{finding.after} {note and asked.say(note)}".strip())


@dataclass(frozen=True)
class _Look:
    statement: Statement
    side: Side
    answer: str | None
    is_dose: bool

    def trust(self) -> _Trust:
        """By whether all of the statement is in view, and whether its figures read alike from other crops."""
        statement, is_dose = self.statement, self.is_dose
        answering = [each for each in statement.figures if self.answer and each.text.startswith(self.answer)]
        if not statement.is_whole:
            return _Trust.SOME if not is_dose and answering and self._is_out_of_harm(answering[0]) else _Trust.NONE
        if statement.flaw == Flaw.FRACTION or (is_dose and any(map(runs_round_the_edge, statement.lines))):
            return _Trust.NONE
        figures = (doses_in(statement.text, of_medicine=True) if is_dose else answering) or statement.figures
        alike = [any(_reads_as(figure, each) for each in again) for figure in figures for again in self._again(figure)]
        if not alike:
            return _Trust.FULL if statement.is_clear else _Trust.NONE if is_dose else _Trust.SOME
        if is_dose:  # every reading must agree
            return _Trust.NONE if not all(alike) else _Trust.FULL if statement.is_clear else _Trust.SOME
        if all(alike) or (statement.is_clear and fmean(alike) > 0.6):
            return _Trust.FULL
        return _Trust.SOME if any(alike) else _Trust.NONE

    def settle(self, figure: Figure, rival: Figure, ask: AskAgain) -> tuple[Statement, _Trust]:
        """Both the recogniser and the model read the statement again. If they still differ, it is not sure."""
        statement, again = self.statement, self._again(figure)
        is_point_lost = _reads_as(figure, rival)
        for_rival = [each for figures in again for each in figures if rival.is_borne_out_by(each) and not is_point_lost]
        if 2 * len(for_rival) > len(again):
            text = f"{statement.text[: figure.start]}{for_rival[0].text}{statement.text[figure.end :]}"
            return replace(statement, text=text), _Trust.SOME
        seen = _best_figures(ask(self.side.close_up(statement.lines)))
        if for_rival or any(each.numbers == rival.numbers for each in seen):
            return statement, _Trust.NONE if self.is_dose and not is_point_lost else _Trust.SOME
        return statement, _Trust.FULL if any(each.is_borne_out_by(figure) for each in seen) else _Trust.SOME

    def _again(self, figure: Figure) -> list[tuple[Figure, ...]]:
        """The figures of each new reading of the figure's line."""
        line = self._line_of(figure)
        return [figures_in(text) for text in self._readings(line)] if line else []

    @cached_property
    def _readings(self) -> Callable[[Line], list[str]]:
        return cache(self.side.read_again)

    def _line_of(self, figure: Figure) -> Line | None:
        """Its unit may stand on the next line."""
        lines = self.statement.lines
        numbered = (line for line in lines if any(each.numbers == figure.numbers for each in figures_in(line.text)))
        return next((line for line in lines if figure.text in line.text), None) or next(numbered, None)

    def _is_out_of_harm(self, figure: Figure) -> bool:
        """Whether a figure cannot have lost a digit: its own line is whole, or both its ends are plain."""
        line = self._line_of(figure)
        if not line or line.flaw not in (Flaw.CUT, Flaw.HIDDEN):
            return line is not None
        if figure.kind == Kind.DATE:
            return len(figure.numbers) > 2 and (
                figure.start > 0 or regex.match(r"\d\d|\p{L}{3}", figure.text) is not None
            )
        is_repeated = is_read(figure, [each for each in self.side.document.statements if each.is_clear])
        is_closed = figure.start > 0 and (
            figure.kind in (Kind.MONEY, Kind.TIME) or figure.end < len(self.statement.text)
        )
        return (is_closed and line.flaw == Flaw.CUT) or (is_repeated and figure.kind == Kind.MONEY)


def _reads_as(figure: Figure, other: Figure) -> bool:
    """A decimal point is often overlooked and never made up, so a reading that only lacks it does not dispute it."""
    ours, theirs = ([number.replace(".", "").lstrip("0") for number in each.numbers] for each in (figure, other))
    return other.numbers == figure.numbers or (
        ours == theirs and "." in "".join(figure.numbers) and "." not in other.text
    )


def _best_figures(candidates: Sequence[Candidate]) -> list[Figure]:
    return [figure for entry in pool(candidates)[:1] for figure in figures_in(entry.best.text)]


def _agreed_figures(candidates: Sequence[Candidate]) -> list[Figure]:
    """Figures that are in the best answer of more than one view. One view's is a lone guess."""
    views = dict.fromkeys(each.view for each in candidates)
    by_view = [
        {each.numbers: each for each in _best_figures([one for one in candidates if one.view == view])}
        for view in views
    ]
    counts = Counter(numbers for figures in by_view for numbers in figures)
    return list({key: figure for figures in by_view for key, figure in figures.items() if counts[key] > 1}.values())


def _disputes(candidates: Sequence[Candidate], document: Document) -> Iterator[tuple[Statement, Figure, Figure]]:
    """Each figure that the views agree on and the print lacks, with the printed one that it is most like."""
    printed = [(statement, figure) for statement in document.statements for figure in statement.figures]
    for rival in _agreed_figures(candidates):
        alike = [(distance, *pair) for pair in printed if (distance := _distance(pair[1], rival)) is not None]
        if alike and not is_read(rival, document.statements):
            least = min(distance for distance, _, _ in alike)
            yield from ((statement, figure, rival) for distance, statement, figure in alike if distance == least)


def _distance(figure: Figure, rival: Figure) -> int | None:
    """How many characters apart two readings are; None if they cannot be of the same figure."""
    if figure.unit and len(figure.numbers) == 2 and set(rival.numbers) < set(figure.numbers):
        return None  # "2 tablets" is one end of "1-2 tablets", and no other reading of it
    ours, theirs = " ".join(figure.numbers), " ".join(rival.numbers)
    distance = Levenshtein.distance(ours, theirs)
    same_unit = bool(rival.unit) and rival.unit == figure.unit and figure.kind != Kind.MONEY
    is_near = distance <= 1 + len(ours) // 6 and rival.unit in ("", figure.unit, "currency")
    return distance if same_unit or is_near else None


def _withheld(statement: Statement, is_dose: bool, asked: Asked) -> Finding:
    reason = statement.flaw if statement.flaw in (Flaw.CUT, Flaw.HIDDEN) else Flaw.DOUBTFUL
    reason = Flaw.HIDDEN if any(map(runs_round_the_edge, statement.lines)) else reason
    what = asked.say("withheld.dose" if is_dose else "withheld.print")
    sentence = asked.say(f"withheld.{reason}", what=what)
    return Finding(Certainty.CANNOT_TELL, "" if is_dose else None, before=sentence, is_withheld=True)
