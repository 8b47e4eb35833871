"""The figures in a text: each date, amount or other number as one piece, with its kind and its unit."""

import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from functools import cache, cached_property

import regex
from dateutil import parser

from rosa_core.language.cues import cues, folded, names_in


class Kind(StrEnum):
    DATE = "date"
    TIME = "time"
    PHONE = "phone"
    MONEY = "money"
    DURATION = "duration"
    TEMPERATURE = "temperature"
    MEASURE = "measure"  # a weight, a volume or a strength
    COUNT = "count"  # of tablets, drops or the like
    OTHER = "other"  # in any other unit
    NUMBER = "number"  # with no unit


STRENGTH_UNITS = ("mg", "mcg", "iu")
_KIND_OF_UNIT = {
    **dict.fromkeys(("second", "minute", "hour", "day", "week", "month", "year"), Kind.DURATION),
    **dict.fromkeys(("mg", "mcg", "g", "kg", "ml", "cl", "l", "oz", "lb", "iu"), Kind.MEASURE),
    **dict.fromkeys(("tablet", "spoon", "drop", "application"), Kind.COUNT),
    "degree": Kind.TEMPERATURE,
    "currency": Kind.MONEY,
}
_DIGITS = regex.compile(r"\d{1,3}(?:[ ,]\d{3})+(?![\d,])(?:\.\d+)?|\d*[.,]?\d+|\p{No}")


@dataclass(frozen=True)
class Figure:
    text: str  # as written
    start: int
    end: int
    kind: Kind
    unit: str  # the name of a list in `units`, or empty
    numbers: tuple[str, ...]  # each in one spelling: "2,50" is "2.5", and March is "3"

    def is_borne_out_by(self, printed: "Figure") -> bool:
        """Whether the printed figure says at least this: "14 March" by "14 MAR 2027", and "5" by "5 mg"."""
        if printed.kind == Kind.DATE and self.kind in (Kind.DATE, Kind.NUMBER):
            has_parts = all(
                any(part in (each, f"20{each}", each[2:]) for each in printed.numbers) for part in self.numbers
            )
            months = [{day.month for day in each.days} for each in (self, printed)]
            return has_parts and (self.kind == Kind.NUMBER or bool(months[0] & months[1]))
        if Kind.PHONE in (self.kind, printed.kind):
            return regex.sub(r"\D", "", self.text) == regex.sub(r"\D", "", printed.text)
        same_unit = self.unit in ("", printed.unit) or (self.unit in ("currency", "degree") and not printed.unit)
        return self.numbers == printed.numbers and same_unit

    def is_same(self, other: "Figure") -> bool:
        return self.numbers == other.numbers or bool(self.days & other.days)

    @property
    def amount(self) -> Decimal | None:
        is_one_number = len(self.numbers) == 1 and regex.fullmatch(r"-?[\d.]+", self.numbers[0])
        return Decimal(self.numbers[0]) if is_one_number else None

    @cached_property
    def days(self) -> frozenset[date]:
        """Each day that a date could be, in any order of its parts. A part that it lacks is the first."""
        return _days(folded(self.text)) if self.kind == Kind.DATE else frozenset()


def figures_in(text: str) -> tuple[Figure, ...]:
    """A number word is a figure only before a unit: "two tablets" is one, and "Dos Equis" is none."""
    plain, found, at = folded(text), [], 0
    dates, others = _patterns()
    dated = [match for match in dates.finditer(plain) if _days(match[0])]
    for match in [*dated, None]:
        for other in others.finditer(plain, at, match.start() if match else len(plain)):
            found.append(_figure(text, other, *_kind_and_unit(other)))
        if match:
            found.append(_figure(text, match, Kind.DATE, ""))
            at = match.end()
    return tuple(found)


def without_figures(text: str) -> str:
    for figure in figures_in(text):
        text = text[: figure.start] + " " * len(figure.text) + text[figure.end :]
    return text


@cache
def _patterns() -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    month = "(?:" + "|".join(cues(f"months.{name}").pattern for name in names_in("months")) + ")"
    day, year = r"\d{1,2}(?:st|nd|rd|th)?", r"(?:(?:19|20)\d\d|\d\d(?![.,:]\d))"
    gap, clock = r"(?:[\s./,'-]{0,2}|\sof\s|\sdel?\s)", r"(?=\d\d:\d\d)"
    dates = rf"""(?<![\d/]|\d[.:,-])(?:
          \d{{1,4}}(?P<mark>[./-])\s?\d{{1,2}}(?P=mark)\s?(?:(?:19|20)\d\d|\d\d)
        | \d\d\s\d\d\s20\d\d | 20\d\d\s\d\d\s\d\d
        | 20\d\d{gap}{month}(?:{gap}{day})?
        | {day}{gap}{month}(?:{gap}{year})?
        | {month}{gap}{day}(?!\d)(?:{gap}{year})?
        | {month}{gap}20\d\d
        | \d{{1,2}}\s?[./-]\s?20\d\d | 20\d\d[./-]\d\d | (?:0[1-9]|1[0-2])/[2-4]\d
    )(?:{clock}|(?!\d|[/-]\d))"""
    units = "|".join(f"(?P<{name}>{cues(f'units.{name}').pattern})" for name in names_in("units"))
    numeral = "(?:" + "|".join(cues(f"numerals.{name}").pattern for name in names_in("numerals")) + ")"
    digits = r"(?:\d{1,3}(?:,\d{3})+(?![\d,])(?:\.\d+)?|\d+(?:\ \d{3})+(?=\s?\p{L})|\d+(?:[.,/]\d+)*|(?<![\w.])\.\d+)"
    number = rf"(?:{digits}(?:\s?[¼-¾⅐-⅞]|\s\d/\d(?![\d/]))?|[¼-¾⅐-⅞])"
    either, link = rf"(?:{number}|{numeral}(?:[\s-]{numeral})*)", rf"(?:\s?-\s?|\s{cues('words.range').pattern}\s)"
    sign = r"(?:(?<![\w%°)-])-)?"
    others = rf"""
          (?P<time>\d{{1,2}}(?::\d\d){{1,2}}(?!\d)(?:\s?[ap]\.?m\b)?|\d{{1,2}}(?:\.\d\d)?\s?[ap]\.?m\b)
        | (?P<phone>(?:\+\d{{1,3}}[\s-]?|1-)?(?:\(\d{{2,5}}\)\s?|\d{{2,5}}-\s?|0\d{{1,4}}\s|(?<=\+\d+\s)\d+\s)
            \d{{3,4}}[\s-]?\d{{3,4}}(?!\.?\d)|\d{{3}}-\d{{4}}(?!\d|\s?(?:{units})))
        | {sign}(?P<currency>{cues("words.currency").pattern})\s?-?{number}
        | {sign}{either}(?:{link}{either})?[\s-]?(?:{cues("words.before_unit").pattern}\s)*(?:{units})
        | (?:(?<!\p{{L}}\d*)|(?=\d+[.,]\d)){sign}{number}(?:-{number})*  # not the digits of a name such as B12
    """
    return regex.compile(dates, regex.VERBOSE), regex.compile(others, regex.VERBOSE)


def _figure(text: str, match: regex.Match[str], kind: Kind, unit: str) -> Figure:
    return Figure(text[match.start() : match.end()], *match.span(), kind, unit, _numbers(match[0], kind))


def _kind_and_unit(match: regex.Match[str]) -> tuple[Kind, str]:
    name = next((name for name, text in match.groupdict().items() if text), "")
    if name in (Kind.TIME, Kind.PHONE):
        return Kind(name), ""
    if name:
        return _KIND_OF_UNIT.get(name, Kind.OTHER), name
    return Kind.MONEY if regex.fullmatch(r"-?[\d,]*\d[.,]\d\d", match[0]) else Kind.NUMBER, ""


def _numbers(text: str, kind: Kind) -> tuple[str, ...]:
    if kind in (Kind.DATE, Kind.TIME, Kind.PHONE):
        return tuple(number.lstrip("0") or "0" for number in regex.findall(r"\d+", _spelled(text, "months")))
    numbers = [_plain(number) for number in _DIGITS.findall(_spelled(text, "numerals"))]
    if "/" in text:
        return (*numbers[:-2], "/".join(numbers[-2:]))
    return (f"-{numbers[0]}", *numbers[1:]) if regex.match(r"\D{0,4}-\D{0,4}\d", text) else tuple(numbers)


def _spelled(text: str, section: str) -> str:
    """The text with digits in place of the section's words, whose lists are named by their values."""
    for value in names_in(section):
        text = cues(f"{section}.{value}").replaced(text, f" {value} ")
    return text


def _plain(number: str) -> str:
    if not number[-1].isdecimal():
        return unicodedata.normalize("NFKC", number).replace("⁄", "/")
    number = regex.sub(r"(?<=[1-9]\d{0,2}|\d{3})[ ,](?=\d{3})", "", number).replace(",", ".").replace(" ", "")
    if regex.fullmatch(r"0\d+", number):  # what is left of 500 when its first digit is hidden is not 0
        return number
    return f"{Decimal(number).normalize():f}" if number.count(".") < 2 else number


def _days(text: str) -> frozenset[date]:
    text = regex.sub(r"\b(?:of|del?)\b|[,']", " ", text)
    if regex.fullmatch(r"\d\d?\s?[./-]\s?\d+", text):  # a month and a year
        text = regex.sub(r"(\d+)\D+(\d+)", r"1/\1/\2", text)
    days = set()
    for day_first, year_first in ((True, False), (False, False), (False, True)):
        with suppress(ValueError, OverflowError):
            start = datetime(2000, 1, 1)
            days.add(parser.parse(text, _months(), default=start, dayfirst=day_first, yearfirst=year_first).date())
    return frozenset(day for day in days if 1900 <= day.year < 2100)


@cache
def _months() -> parser.parserinfo:
    names = [tuple(cues(f"months.{month}").phrases) for month in names_in("months")]
    return type("Months", (parser.parserinfo,), {"MONTHS": names, "WEEKDAYS": []})()
