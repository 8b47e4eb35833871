"""One number, date or code as it is said, in words for a voice or in digits for a screen reader and its braille."""

import tomllib
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import regex
from num2words import num2words

from rosa_core.language.cues import Cues, cues, listed, names_in
from rosa_core.language.wording import say

_LONGEST_NUMBER = 12  # digits
_GROUPED = regex.compile(r"[1-9]\d{0,2}(?P<mark>[., ])\d{3}(?:(?P=mark)\d{3})*(?:(?!(?P=mark))[.,]\d+)?")


@cache
def table(section: str, language: str) -> dict[str, str]:
    path = Path(__file__).with_name("spoken") / f"{language}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))[section]


@cache
def names(section: str, language: str) -> dict[str, list[str]]:
    """What each spelling of a unit or a currency is called."""
    return {key: said.split(", ") for keys, said in table(section, language).items() for key in keys.split(", ")}


@dataclass(frozen=True)
class Numerals:
    language: str
    in_words: bool

    def word(self, name: str) -> str:
        return table("words", self.language)[name]

    def sign(self, character: str) -> str:
        return table("signs", self.language)[character]

    def whole(self, digits: str, noun: str = "") -> str:
        """`noun` is what it counts."""
        if len(digits) > _LONGEST_NUMBER or (len(digits) > 1 and digits[0] == "0"):
            return self.one_by_one(digits)
        return self._agreeing(self._named(int(digits)), noun) if self.in_words else digits

    def ordinal(self, number: int, otherwise: str) -> str:
        return self._named(number, "ordinal") if self.in_words and self.language == "en" else otherwise

    def one_by_one(self, digits: str) -> str:
        """A long run gets a breath after every four."""
        groups = regex.findall(r".{5}$|.{1,4}", digits)
        return ", ".join(" ".join(self.whole(digit) for digit in group) for group in groups)

    def split(self, number: str, is_by_thousands: bool = True) -> tuple[str, str, str] | None:
        """The whole part, the decimal mark and the decimals; None for a list or a version, such as 1.2.3."""
        if (grouped := _GROUPED.fullmatch(number)) and self._marks_thousands(number, grouped["mark"], is_by_thousands):
            number = number.replace(grouped["mark"], "")
        parts = regex.fullmatch(r"(\d*)(?:([.,])(\d+))?", number)
        return (parts[1] or "0", parts[2] or "", parts[3] or "") if parts else None

    def decimal(self, whole: str, mark: str, decimals: str, noun: str = "") -> str:
        if not decimals:
            return self.whole(whole, noun)
        if self.in_words:
            return f"{self.whole(whole)} {self.word(mark)} {' '.join(map(self.whole, decimals))}"
        may_be_thousands = len(decimals) == 3 and whole != "0"
        return f"{whole}{mark if may_be_thousands else self.word('decimal_mark')}{decimals}"

    def fraction(self, whole: str, above: str, below: str, noun: str = "") -> str:
        """In words for a screen reader too, since "1 half" helps nobody."""
        if not (forms := table("fractions", self.language).get(below)):
            part = f"{self.whole(above)} {self.sign('/')} {self.whole(below)}"
        elif above == "1":
            part = self._agreeing(forms.split(", ")[2 if whole else 0], noun)
        else:
            part = f"{self._named(int(above))} {forms.split(', ')[1]}"
        return f"{self.whole(whole)} {self.word('and')} {part}" if whole else part

    def time(self, text: str) -> str:
        if not self.in_words:
            return text.replace(".", ":", 1) if regex.match(r"\d+\.\d", text) else text
        hour, *rest = regex.findall(r"\d+", text)
        half = regex.search(r"(?i)[ap]", text)
        if rest in (["00"], ["00", "00"]):
            rest = [] if half else [self.word("o_clock")]
        else:
            rest = [f"{self.word('oh')} {self.whole(each[1])}" if each[0] == "0" else self.whole(each) for each in rest]
        return " ".join(filter(None, [self._named(int(hour)), ", ".join(rest), f"{half[0].upper()}-M" if half else ""]))

    def date(self, text: str, days: frozenset[date], is_named: bool) -> str:
        """03/04/2027 is two dates, so its month gets no name. `is_named`: the print says that it is a date."""
        parts = regex.findall(r"\d+", text)
        has_year = any(len(part) == 4 for part in parts)
        month = next((int(name) for name in names_in("months") if cues(f"months.{name}").occur_in(text)), None)
        if month:  # in a list, as its number
            spans = cues(f"months.{month}").spans(text)
            at = len(regex.findall(r"\d+", text[: spans[0][0]]))
            parts.insert(at, str(month))
        elif (found := _month_among(parts, days)) is not None and (has_year or len(parts) == 3 or is_named):
            at, month = found, int(parts[found])
        else:
            return f" {self.sign('/')} ".join(self._year_or_day(part) for part in parts)
        name = say("code.months", self.language).split(", ")[month - 1]
        years = [part for part in parts if len(part) == 4]
        others = [part for index, part in enumerate(parts) if index != at and len(part) != 4]
        year = [self.word("before_year"), self._year_or_day(years[0])] if years else []
        if len(others) == 1 and (years or at == 1):
            return " ".join(filter(None, [self._day(int(others[0]), name), *year]))
        if not others:
            return " ".join(filter(None, [name, *year]))
        said = [name if index == at else self._year_or_day(part) for index, part in enumerate(parts)]
        return ", ".join([" ".join(said[:2]), *said[2:]])

    def code(self, text: str) -> str:
        """A phone, account or lot number."""

        def said(run: str) -> str:
            if run.isdecimal():
                return self.whole(run) if len(run) < 3 and len(runs) < 3 else self.one_by_one(run)
            return self.sign(run) if run == "+" else run

        runs = regex.findall(r"[0-9]+|\p{L}+|\+", text)
        return ", ".join(map(said, runs))

    def spelled(self, password: str) -> str:
        return ", ".join(map(self._character, password))

    def _character(self, character: str) -> str:
        if character in "0123456789":
            return self.whole(character)
        if not character.isalpha():
            return table("signs", self.language).get(character) or unicodedata.name(character, "").lower()
        letter = table("letters", self.language).get(character.lower(), character)
        return self.word("capital").format(letter=letter) if character.isupper() else letter

    def _marks_thousands(self, number: str, mark: str, is_by_thousands: bool) -> bool:
        """Spanish-speaking countries differ on 1,250 and 1.250, so there only a round thousand is taken for one."""
        if mark == " " or sum(not each.isdigit() for each in number) > 1:
            return True
        return mark == "," if self.word("decimal_mark") == "." else number.endswith("000") and is_by_thousands

    def _day(self, day: int, month: str) -> str:
        if not self.in_words and self.word("article"):
            return f"{day} {month}"
        return self.word("date").format(day=self.ordinal(day, self.whole(str(day))), month=month)

    def _year_or_day(self, digits: str) -> str:
        if not self.in_words:
            return str(int(digits))
        return self._named(int(digits), "year" if len(digits) == 4 else "cardinal")

    def _named(self, number: int, kind: str = "cardinal") -> str:
        return num2words(number, lang=self.language, to=kind).replace(",", "")

    def _agreeing(self, words: str, noun: str) -> str:
        for ending, forms in table("agreement", self.language).items() if _nouns(self.language).begin(noun) else ():
            if words.endswith(ending):
                return words.removesuffix(ending) + forms.split(", ")[_feminine(self.language).begin(noun)]
        return words


def _month_among(parts: list[str], days: frozenset[date]) -> int | None:
    """Which part of a date in digits is the month, if only one can be."""
    if len(parts[0]) == 4:
        return 1 if 1 <= int(parts[1]) <= 12 else None
    possible = [
        at for at, part in enumerate(parts[:2]) if len(part) < 3 and any(int(part) == each.month for each in days)
    ]
    return possible[0] if len({int(parts[at]) for at in possible}) == 1 else None


@cache
def _nouns(language: str) -> Cues:
    written = (
        phrase for name in names_in("units") if name != "percent" for phrase in listed(f"units.{name}", language)
    )
    said = (name for section in ("units", "currencies") for each in names(section, language).values() for name in each)
    return Cues([*written, "día", *(name for name in said if name not in names("units", language)["%"])])


@cache
def _feminine(language: str) -> Cues:
    return Cues(filter(None, map(str.strip, table("feminine", language)["nouns"].split(","))))
