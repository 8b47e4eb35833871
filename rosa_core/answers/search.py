"""Finding the figure that answers, in its statement.

Figures of the kind asked for are ranked by how the print names them, by meaning, and by the model's votes. One that
nothing ties to the question is never offered.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from itertools import product

from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.meaning import Meaning
from rosa_core.decoding.selection import Pooled
from rosa_core.language.cues import cues
from rosa_core.language.figures import STRENGTH_UNITS, Figure, Kind, figures_in, without_figures
from rosa_core.language.words import language_of, notions_in
from rosa_core.reading.document import Document, Statement
from rosa_core.reading.layout import is_value


class Unnamed(Enum):
    """When a figure of the right kind answers, although the print does not name it as the question does."""

    NEVER = auto()
    ALONE = auto()  # if there is no other
    ALWAYS = auto()


@dataclass(frozen=True)
class Sought:
    kinds: tuple[Kind, ...]
    unnamed: Unnamed
    is_general: bool = False  # the topic gives only the kind, and the question's other words say which


SOUGHT: dict[Topic | None, Sought] = {
    Topic.EXPIRY: Sought((Kind.DATE,), Unnamed.ALWAYS),
    Topic.MADE: Sought((Kind.DATE,), Unnamed.NEVER),
    Topic.DUE: Sought((Kind.DATE,), Unnamed.NEVER),
    Topic.DATE: Sought((Kind.DATE,), Unnamed.ALWAYS, is_general=True),
    Topic.APPOINTMENT: Sought((Kind.DATE, Kind.TIME), Unnamed.ALONE),
    Topic.ARRIVAL: Sought((Kind.TIME,), Unnamed.NEVER),
    Topic.DEPARTURE: Sought((Kind.TIME,), Unnamed.NEVER),
    Topic.TIME: Sought((Kind.TIME,), Unnamed.ALWAYS, is_general=True),
    Topic.TOTAL: Sought((Kind.MONEY,), Unnamed.ALONE),
    Topic.PRICE: Sought((Kind.MONEY,), Unnamed.ALONE, is_general=True),
    Topic.WEIGHT: Sought((Kind.MEASURE,), Unnamed.ALWAYS),
    Topic.STRENGTH: Sought((Kind.MEASURE,), Unnamed.ALWAYS),
    Topic.PACK: Sought((Kind.COUNT,), Unnamed.ALWAYS),
    Topic.PHONE: Sought((Kind.PHONE,), Unnamed.ALWAYS),
    Topic.TEMPERATURE: Sought((Kind.TEMPERATURE,), Unnamed.ALWAYS),
    Topic.DURATION: Sought((Kind.DURATION,), Unnamed.ALWAYS, is_general=True),
    Topic.AMOUNT: Sought(tuple(set(Kind) - {Kind.DATE, Kind.TIME}), Unnamed.NEVER, is_general=True),
}
_UNITS = {Topic.STRENGTH: STRENGTH_UNITS, Topic.WEIGHT: ("g", "kg", "ml", "cl", "l", "oz", "lb")}
_NAMED, _BEST_NAME = 2.0, 3.0  # a figure's fit
_PARTLY_NAMED = 1.2
_NEAR, _VOTED = 0.5, 0.3  # the cosine and the share of votes from which other words will do for a name
_SAME = 0.55  # and the cosine alone, between two languages
_CLEAR_LEAD = 0.6


@dataclass(frozen=True)
class _Match:
    statement: Statement
    figure: Figure
    fit: float  # of its name
    score: float = 0


def search_figure(asked: Asked, document: Document, pooled: Sequence[Pooled], meaning: Meaning) -> Finding | None:
    if (price := asked.as_price) and price.subjects and (item := search_figure(price, document, pooled, meaning)):
        return item
    fitting = _fitting(asked, document)
    is_alone = all(each.figure.is_same(fitting[0].figure) or each.statement is fitting[0].statement for each in fitting)
    unnamed_will_do = _will_do_unnamed(asked, is_alone)
    is_translated = asked.language != language_of(document.text, "en")
    # With nothing to choose between, the model of meaning need not even be loaded.
    is_plain = len(fitting) == 1 and (fitting[0].fit >= _PARTLY_NAMED or unnamed_will_do)
    nearness = [0.0] if is_plain else meaning.nearness(asked.text, [each.statement.with_heading for each in fitting])
    matches = []
    for match, near in zip(fitting, nearness, strict=True):
        votes = _votes(match.figure, pooled)
        is_meant = near >= _NEAR and (votes >= _VOTED or (is_translated and near >= _SAME))
        in_other_words = is_meant and SOUGHT[asked.topic].is_general
        if match.fit >= _PARTLY_NAMED or unnamed_will_do or (in_other_words and not asked.known_subjects):
            score = match.fit + near + votes + _plainness(asked, match, document)
            matches.append(_Match(match.statement, match.figure, match.fit, score))
    if not matches:
        return None
    best = max(matches, key=lambda match: match.score)
    if asked.topic == Topic.EXPIRY and best.fit < _NAMED:
        return _stamp(asked, matches)
    rivals = [each for each in matches if each.statement is not best.statement and not each.figure.is_same(best.figure)]
    leads = all(best.score - rival.score >= _CLEAR_LEAD for rival in rivals)
    needs_no_name = unnamed_will_do and (SOUGHT[asked.topic].unnamed == Unnamed.ALWAYS or asked.topic == Topic.PRICE)
    # A row of several amounts may be the foot of a tax table.
    needed = _BEST_NAME if asked.topic == Topic.TOTAL and len(_amounts(best.statement)) > 1 else _NAMED
    certainty = Certainty.SURE if leads and (best.fit >= needed or needs_no_name) else Certainty.UNSURE
    # "24 tablets" alone could be heard as a dose.
    after = asked.say("answer.pack") if asked.topic == Topic.PACK else ""
    # A receipt has many totals and one that counts. A thing has one expiry, whatever it is called.
    fit = min(best.fit, _NAMED) if asked.topic == Topic.EXPIRY else best.fit
    return Finding(certainty, best.figure.text, (best.statement,), after=after, fit=fit)


def search_words(asked: Asked, statements: Sequence[Statement]) -> list[Statement]:
    """The statements that name the most of what the question names, if that is over half of it."""
    covered = [(_coverage(asked, statement), statement) for statement in statements]
    most = max((share for share, _ in covered), default=0)
    return [statement for share, statement in covered if share == most > 0.5]


def _fitting(asked: Asked, document: Document) -> list[_Match]:
    """The figures of the kind asked for, except those that the print names as something else."""
    everywhere = [(statement, figure) for statement in document.statements for figure in statement.figures]
    kinds, units = SOUGHT[asked.topic].kinds, _UNITS.get(asked.topic) if asked.topic else None
    of_kind = [pair for pair in everywhere if pair[1].kind in kinds and (not units or pair[1].unit in units)]
    for pairs in (of_kind, [pair for pair in everywhere if _takes_kind(asked, *pair, document)]):
        if matches := [match for pair in pairs if (match := _match(asked, *pair))]:
            return matches
    return []


def _match(asked: Asked, statement: Statement, figure: Figure) -> _Match | None:
    coverage = _coverage(asked, statement)
    name = _name_of(statement, figure)
    if asked.topic == Topic.TOTAL:
        # "What do I pay if I am late?" is not after the total, and "What do I owe?" is not after the late amount.
        is_other = not coverage and (asked.known_subjects or cues("print.late").occur_in(name))
        if not is_other and _is_demanded(statement, figure):
            return _Match(statement, figure, _NAMED + _NAMED * coverage)
        if is_other or not _may_be_total(statement, figure):
            return None
        if any(each.kind == Kind.NUMBER and each.end <= figure.start for each in statement.figures):
            name = cues("print.items").blanked(name)  # in "Total 3 items 12.40" they are the 3
    fit = _fit(asked, name, is_asked_for=coverage == 1)
    return None if fit is None else _Match(statement, figure, fit + _NAMED * coverage)


def _takes_kind(asked: Asked, statement: Statement, figure: Figure, document: Document) -> bool:
    """A bare number may take its kind from its name, as in "Qty: 60", or be all that a thermostat shows."""
    if figure.kind != Kind.NUMBER or len(statement.figures) > 1 or len(figure.text) > 5:
        return False
    if asked.topic == Topic.TEMPERATURE:
        return statement.height == document.tallest
    return asked.topic in (Topic.PACK, Topic.TOTAL) and cues(f"names.{asked.topic}").occur_in(statement.text)


def _fit(asked: Asked, name: str, is_asked_for: bool) -> float | None:
    """How well a figure's name fits the topic; None if it is the name of something else."""
    topic, sought = asked.topic, SOUGHT[asked.topic]
    best, own = cues(f"best_names.{topic}"), cues(f"names.{topic}")
    # "New" outweighs "cancelled", and "use by" a lot number on the same line; "sub total" is no total.
    outweighs = {Topic.APPOINTMENT: best, Topic.EXPIRY: own}.get(topic) if topic else None
    is_other = cues(f"other_names.{topic}").occur_in(best.blanked(name))
    if is_other and not is_asked_for and not (outweighs and outweighs.occur_in(name)):
        return None
    if best.occur_in(name):
        return _BEST_NAME
    if sought.is_general:
        return _NAMED if own.occur_in(name) and not asked.subjects else 0
    if own.occur_in(name) or own.occur_in(without_figures(name)):  # "Pay $52 by March 3"
        return _NAMED
    siblings = (other for other, theirs in SOUGHT.items() if theirs.kinds == sought.kinds)
    return None if any(cues(f"names.{other}").occur_in(name) for other in siblings) else 0


def _name_of(statement: Statement, figure: Figure) -> str:
    """The words that belong to one figure of a statement: "PKD 12/10/26 BB 01/09/27" names two dates."""
    others = [other for other in statement.figures if other.kind == figure.kind and other is not figure]
    start = max((other.end for other in others if other.end <= figure.start), default=0)
    is_last = all(other.start < figure.start for other in others)
    name = statement.text[start : figure.end] + (statement.text[statement.figures[-1].end :] if is_last else "")
    if not any(map(str.isalpha, without_figures(name))):
        return statement.with_heading
    return f"{statement.lead.text} {name}" if statement.lead else name


def _coverage(asked: Asked, statement: Statement) -> float:
    """The share of the question's subjects that the statement names, with its heading's help."""
    subjects = asked.known_subjects - {"serving"} or asked.subjects
    # "The sewer charge" is printed as "Sewer 22.10", and no other charge will do for it.
    if subjects == {"fee"} and (others := asked.subjects - subjects):
        return len(others & statement.notions | subjects) / len(asked.subjects) if others & statement.notions else 0
    own, above = subjects & statement.notions, subjects & (statement.heading.notions if statement.heading else set())
    return len(own | above) / len(subjects) if own else 0


def _will_do_unnamed(asked: Asked, is_alone: bool) -> bool:
    sought = SOUGHT[asked.topic]
    if asked.known_subjects or (sought.is_general and asked.subjects):
        return False
    return sought.unnamed == Unnamed.ALWAYS or (sought.unnamed == Unnamed.ALONE and is_alone)


def _plainness(asked: Asked, match: _Match, document: Document) -> float:
    """What parts figures that are named alike: "Total Fat 8g" goes before "Saturated Fat 1g", and before its "10%"."""
    statement, figure = match.statement, match.figure
    own_words = notions_in(without_figures(_name_of(statement, figure)))
    names_it = bool(asked.subjects & (own_words | notions_in(figure.text)))
    score = 0.3 * statement.height / (document.tallest or 1) - 0.01 * statement.figures.index(figure)
    score += 0.5 - min(0.7, 0.35 * len(own_words - asked.subjects)) if names_it else 0
    is_beside = [bool(asked.subjects & _beside(statement, each)) for each in (figure, *statement.figures)]
    score -= 1.1 * (any(is_beside) and not is_beside[0])  # "600 ml water for 12 minutes"
    score += 0.7 * (asked.topic == Topic.DATE and is_value(statement.text))  # a letter's own date stands alone
    score -= 0.8 * (figure.unit == "percent" and not cues("units.percent").occur_in(asked.text))
    return score + (_as_a_total(match, document) if asked.topic == Topic.TOTAL else 0)


def _beside(statement: Statement, figure: Figure) -> set[str]:
    return notions_in(
        " ".join([*statement.text[: figure.start].split()[-1:], *statement.text[figure.end :].split()[:1]])
    )


def _as_a_total(match: _Match, document: Document) -> float:
    """A receipt names many totals. The final one is about the largest, comes last, and is the cash less the change."""
    amount, statements = match.figure.amount or Decimal(0), document.statements
    others = [each for each in statements if each is not match.statement]
    paid, change, totals = (_sums(others, key) for key in ("print.paid", "synonyms.change", "names.total"))
    if abs(amount) <= max((abs(each) for each in totals), default=Decimal(0)) / 2 and match.fit < _BEST_NAME:
        return -1.6
    if abs(amount) < 1 < max(totals, default=0):  # "Rounding 0.02"
        return -3
    is_paid = any(given - abs(back) == amount for given, back in product(paid, change or [Decimal(0)]))
    is_in_table = len(_amounts(match.statement)) > 1
    return 1.2 * is_paid - 0.8 * is_in_table + 0.3 * statements.index(match.statement) / len(statements)


def _may_be_total(statement: Statement, figure: Figure) -> bool:
    """Of several amounts in a row, only their sum may, or one that has a total's name to itself."""
    others = _amounts(statement) - {figure.amount}
    if not others or sum(others) == figure.amount:
        return True
    start = max((each.end for each in statement.figures if each.end <= figure.start), default=0)
    following = [each for each in statement.figures if each.start >= figure.end and each.kind == Kind.MONEY]
    is_shared = following and not any(map(str.isalpha, statement.text[figure.end : following[0].start]))
    name = statement.text[start : figure.start]
    return not is_shared and any(cues(f"{names}.total").occur_in(name) for names in ("names", "best_names"))


def _is_demanded(statement: Statement, figure: Figure) -> bool:
    """The first amount of "Pay $52 by March 3 or $57 after", where it splits the name of the date."""
    due = cues("names.due")
    return (
        figure is statement.figures[0] and due.begin(without_figures(statement.text)) and not due.begin(statement.text)
    )


def _amounts(statement: Statement) -> set[Decimal]:
    return {each.amount for each in statement.figures if each.kind == Kind.MONEY and each.amount is not None}


def _sums(statements: Sequence[Statement], key: str) -> list[Decimal]:
    named = (each for each in statements if cues(key).occur_in(each.text))
    return [amount for each in named for amount in _amounts(each)]


def _stamp(asked: Asked, matches: Sequence[_Match]) -> Finding | None:
    """A stamp often has no name. Of two dates the later is the expiry, but only the print could make that sure."""
    stamps = [each for each in matches if len(notions_in(without_figures(each.statement.text))) < 3]
    if not stamps:
        return None
    latest = max(stamps, key=lambda match: max(match.figure.days))
    key = "answer.only_date" if all(each.figure.is_same(latest.figure) for each in stamps) else "answer.latest_date"
    return Finding(Certainty.UNSURE, latest.figure.text, (latest.statement,), after=asked.say(key))


def _votes(figure: Figure, pooled: Sequence[Pooled]) -> float:
    """The share of the model's probability that goes to answers with this figure."""
    votes = (
        entry.total for entry in pooled if any(each.is_borne_out_by(figure) for each in figures_in(entry.best.text))
    )
    return sum(votes) / (sum(entry.total for entry in pooled) or 1)
