"""A text as a person would say it. Voices take "1-2" for "one dash two", and screen readers skip the dash.

Each finder claims the stretches that it knows, the narrowest first. What is ambiguous is said as written.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import regex

from rosa_core.language.cues import Cues, cues, folded, names_in
from rosa_core.language.figures import Kind, figures_in
from rosa_core.language.numerals import Numerals, names, table

_CLAIMED = "\0"
_NAME_REACH = 24  # characters before a figure in which its name is looked for
_LONGEST_COUNT = 4  # digits of a number with no unit and no commas; a longer one names something
_DOSED, _DOSED_IN = ("mg", "mcg", "µg", "μg", "iu", "ui"), ("ml", "g", "h", "hr", "hrs")
_WEIGHED_TO_A_THOUSANDTH = ("kg", "l", "lt")


@dataclass(frozen=True)
class _Said:
    start: int
    end: int
    words: str
    kind: str = ""  # "number", "date" or "time", where it can be one end of a range
    value: Fraction = Fraction(0)
    unit: str = ""


def pronounced(text: str, language: str = "en", *, in_words: bool = True) -> str:
    """Without `in_words` plain numbers stay digits, for a screen reader."""
    numerals = Numerals(language, in_words)
    return "\n".join(_line(line, numerals) for line in text.replace(_CLAIMED, " ").split("\n"))


def _line(text: str, numerals: Numerals) -> str:
    found: list[_Said] = []
    rest = text
    for find in (_passwords, _identifiers, _dates_times_and_phones, _quantities):
        for said in list(find(rest, numerals)):
            found.append(said)
            rest = rest[: said.start] + _CLAIMED * (said.end - said.start) + rest[said.end :]
    found.sort(key=lambda said: said.start)
    ends = [0, *(said.end for said in found)]
    gaps = [text[end : said.start if said else None] for end, said in zip(ends, [*found, None], strict=True)]
    line = ""
    for at, said in enumerate(found):
        is_chain = "-" in (gaps[at - 1] if at > 1 else "", gaps[at + 1] if at + 1 < len(found) else "")
        link = _link(found[at - 1], gaps[at], said, is_chain, numerals) if at else None
        gap = _plain(gaps[at], at > 0, said, numerals) if link is None else link
        line = _joined(_joined(line, gap), said.words)
    return _joined(line, _plain(gaps[-1], bool(found), None, numerals)).strip()


def _joined(first: str, second: str) -> str:
    return f"{first} {second}" if first[-1:].isalnum() and second[:1].isalnum() else first + second


def _link(left: _Said, gap: str, right: _Said, is_chain: bool, numerals: Numerals) -> str | None:
    """What is said between two figures with no word between them. It is never nothing: "20 5 mg" is not 25."""
    mark = folded(gap).strip()
    if mark == "/":
        return numerals.word("per") if left.unit in _DOSED and right.unit in _DOSED_IN else numerals.sign("/")
    if mark in ("-", "~"):
        if _is_range(left, right, is_tight=gap == gap.strip()) and not is_chain:
            return numerals.word("to")
        if gap[0] == " " and gap[-1] != " " and right.kind == "number":
            return f", {numerals.word('minus')}"
        return ", " if gap != gap.strip() else numerals.sign("-")
    if mark.replace(" ", "") == "--":
        return f"{numerals.word('to')} {numerals.word('minus')}"
    if gap in (".", ",", ":"):
        return numerals.sign(gap)
    return None if mark else ", "


def _is_range(left: _Said, right: _Said, is_tight: bool) -> bool:
    if left.kind != "number" or right.kind != "number":
        return bool(right.kind) and left.kind in (right.kind, "number")
    if left.unit and right.unit and left.unit != right.unit:
        return is_tight  # "6 mos-2 yrs"
    return left.value < right.value and (is_tight or left.unit == right.unit or right.unit not in _currencies())


def _plain(gap: str, follows_figure: bool, said: _Said | None, numerals: Numerals) -> str:
    """The text around figures, with the signs that belong to one put into words."""
    if follows_figure:
        gap = regex.sub(r"^\+", f" {numerals.sign('+')}", gap)
        gap = _per().sub(lambda match: f" {numerals.word('per')} {_unit_name(match['unit'], numerals)}", gap)
    if said and said.kind == "number":
        start = r"(?<=\s|[(:=])" if follows_figure else r"(?<=^|\s|[(:=])"
        gap = regex.sub(rf"{start}[-−–]$", f"{numerals.word('minus')} ", gap)
        # In "Take.5 mg" the dot may be a decimal point that has lost its space.
        if regex.search(r"\p{L}\.$", gap) and not cues("words.abbreviation").end(gap):
            gap = f"{gap[:-1]} {numerals.sign('.')} "
        comparisons = table("comparisons", numerals.language)
        gap = regex.sub(rf"([{''.join(comparisons)}])\s?$", lambda match: f" {comparisons[match[1]]} ", gap)
    if said and said.kind == "date" and (article := numerals.word("article")):
        gap = regex.sub(rf"(?i)\b{article}\s$", "", gap)
    # eSpeak runs on past a semicolon.
    return regex.sub(" {2,}", " ", gap.replace("; ", ", ") if numerals.in_words else gap)


def _passwords(text: str, numerals: Numerals) -> Iterator[_Said]:
    for match in _password().finditer(folded(text)):
        group = "quoted" if match["quoted"] else "value" if match["colon"] else "first"
        password = text[slice(*match.span(group))]
        # One plain word may as well be the rest of a sentence about a password.
        is_word = not match["quoted"] and regex.fullmatch(r"\p{L}\p{Ll}*[?!]?", text[slice(*match.span("first"))])
        is_named = match["colon"] or match["link"] or len(text[: match.start()].split()) < 2
        is_last = match["last"] is not None and match.end(group) == match.end("value")
        if not is_word or (is_named and is_last and not cues("words.not_password").begin(password)):
            is_quoted = group == "quoted"
            yield _Said(match.start(group) - is_quoted, match.end(group) + is_quoted, numerals.spelled(password))


def _identifiers(text: str, numerals: Numerals) -> Iterator[_Said]:
    for match in _named_code().finditer(folded(text)):
        start, end = match.span("code")
        dates = [each for each in figures_in(text[start : end + _NAME_REACH]) if each.kind == Kind.DATE]
        if not any(each.start == 0 and regex.search(r"[/\p{L}]|\d{4}", each.text) for each in dates):
            yield _Said(start, end, numerals.code(text[start:end]))


def _dates_times_and_phones(text: str, numerals: Numerals) -> Iterator[_Said]:
    for figure in figures_in(text):
        if not regex.fullmatch(r"[^\d]*(?:[0-9]+[^\d]*)+", figure.text):
            continue  # another script's digits
        if figure.kind == Kind.DATE and not _unit_word().match(folded(text), pos=figure.end):
            is_named = _is_called_a_date(text, figure.start)
            yield _Said(figure.start, figure.end, numerals.date(figure.text, figure.days, is_named), "date")
        elif figure.kind == Kind.TIME:
            yield _Said(figure.start, figure.end, numerals.time(figure.text), "time")
        elif figure.kind == Kind.PHONE:
            yield _Said(figure.start, figure.end, numerals.code(figure.text))


def _quantities(text: str, numerals: Numerals) -> Iterator[_Said]:
    for match in _quantity().finditer(folded(text)):
        unit, number = match["currency"] or match["unit"] or "", match["number"] or ""
        if number.isdecimal() and not unit and _counts_nothing(match):
            yield _Said(*match.span(), numerals.one_by_one(number) + (match["th"] or ""))
            continue
        called = names("currencies" if unit in _currencies() else "units", numerals.language).get(unit, [])
        following = regex.match(r" ?(\p{L}*)", text, pos=match.end())
        noun = called[1] if called else following[1] if following else ""
        parts = numerals.split(number, unit not in _WEIGHED_TO_A_THOUSANDTH) if number else None
        if parts:
            value = Fraction(f"{parts[0][-20:]}.{parts[2][:20] or 0}")
            words = numerals.ordinal(int(value), match[0]) if match["th"] else numerals.decimal(*parts, noun)
        elif match["vulgar"] or (match["below"] and not _is_called_a_date(text, match.start())):
            words, value = _fraction(match, noun, numerals)
        else:  # a list, a version, or a day and a month
            pieces = regex.findall(r"[0-9]+|[.,/]", match["body"])
            words = " ".join(numerals.whole(each) if each.isdecimal() else numerals.sign(each) for each in pieces)
            value = Fraction(pieces[0][-20:])
        if parts and unit in _currencies() and len(parts[2]) in (0, 2):
            words = _money(parts[0], parts[2], called, numerals)
        elif called:
            is_one = number == "1" or (not number and value < 1)
            words = f"{words} {called[not is_one]}"
        yield _Said(
            *match.span(), f"{numerals.word('minus')} {words}" if match["minus"] else words, "number", value, unit
        )


def _counts_nothing(match: regex.Match[str]) -> bool:
    """Whether a whole number is a barcode or the like, or the digits of a name such as L2345."""
    is_in_name = match.string[: match.start()][-1:].isalpha() and len(match["number"]) > 2
    is_long = len(match["number"]) > _LONGEST_COUNT
    return (is_in_name or is_long) and not _unit_word().match(match.string, pos=match.end())


def _fraction(match: regex.Match[str], noun: str, numerals: Numerals) -> tuple[str, Fraction]:
    vulgar = unicodedata.normalize("NFKC", match["vulgar"] or "")
    above, below = vulgar.split("⁄") if vulgar else (match["above"], match["below"])
    whole = match["whole"] or ""
    return numerals.fraction(whole, above, below, noun), int(whole or 0) + Fraction(int(above), int(below))


def _money(whole: str, cents: str, called: list[str], numerals: Numerals) -> str:
    def counted(digits: str, one: str, many: str) -> str:
        return f"{numerals.whole(digits, many)} {one if digits == '1' else many}"

    cents = cents.lstrip("0")
    parts = [counted(whole, *called[:2])] if whole != "0" or not cents else []
    parts += [counted(cents, *called[2:])] if cents else []
    return f" {numerals.word('and_cents')} ".join(parts)


def _unit_name(unit: str, numerals: Numerals) -> str:
    return names("units", numerals.language).get(unit.lower(), [unit])[0]


def _is_called_a_date(text: str, start: int) -> bool:
    before = text[max(0, start - _NAME_REACH) : start]
    return any(
        cues(f"names.{name}").end(cues("words.date_link").blanked(before)) for name in ("expiry", "made", "due", "date")
    )


def _currencies() -> Iterable[str]:
    return names("currencies", "en")


def _any_of(spellings: Iterable[str]) -> str:
    longest_first = sorted(map(folded, spellings), key=len, reverse=True)
    return "(?:" + "|".join(regex.escape(each) + r"(?!\p{L})" * each[-1].isalpha() for each in longest_first) + ")"


@cache
def _quantity() -> regex.Pattern[str]:
    currency, unit = _any_of(_currencies()), _any_of(names("units", "en"))
    letter_of_a_name = r"(?<=\p{L}-?[0-9]+\s?)\p{L}(?!\p{L})|\p{L}[0-9]"  # Home-5G, 4h30
    simple = r"(?=1/[2348]|2/3|3/[48]|[57]/8)(?P<above>.)/(?P<below>.)"
    return regex.compile(
        rf"""(?:(?<!\p{{L}})(?P<currency>{currency})\s?(?P<minus>-)?)?
        (?P<body>
            (?:(?P<whole>[0-9]{{1,4}})[\s-]?)?(?P<vulgar>[¼-¾⅓⅔⅛-⅞])
          | (?<!/)(?:(?P<whole>[0-9]{{1,4}})[\s-])?(?:{simple})(?![0-9/]|[.,][0-9])
          | (?P<number>[1-9][0-9]{{0,2}}\ 0[0-9]{{2}}(?:\ [0-9]{{3}})*(?![0-9])  # "2 500 mg tablets" are not 2500
              | [0-9]+(?:[.,][0-9]+)* | (?<![\w.\0])\.[0-9]+)
        )
        (?(currency)|(?:(?<=(?<![0-9.,])[0-9]{{1,3}})(?P<th>st|nd|rd|th)\b
            | [\s-]?(?!{letter_of_a_name})(?P<unit>{unit}|{currency}(?!\s?[0-9])))?)""",
        regex.VERBOSE,
    )


@cache
def _password() -> regex.Pattern[str]:
    name, link = cues("words.password").pattern, cues("words.before_value").pattern
    return regex.compile(
        rf"""{name}(?:\ \([\p{{L}}\ -]+\))?(?P<link>\ {link}(?=[\s:]))?(?:\s*(?P<colon>[:=])\s*|\s+)
        (?:“(?P<quoted>.+?)”
          | (?P<value>(?P<first>\S+?)(?:(?:\ \S+?){{0,2}}?(?P<last>(?=\.?$|\.\s))|(?=[.,]?\s))))""",
        regex.VERBOSE,
    )


@cache
def _unit_word() -> regex.Pattern[str]:
    """A single letter may as well be a part of a name, as in seat 14G."""
    written = (phrase for name in names_in("units") for phrase in cues(f"units.{name}").phrases)
    return regex.compile(rf"[\s-]?{Cues(each for each in written if len(each) > 1 or not each.isalpha()).pattern}")


@cache
def _named_code() -> regex.Pattern[str]:
    link = rf"(?:[\s:#.]*{cues('words.before_value').pattern})*[\s:#.]*"
    code = r"(?>\+?\(?\p{L}{0,4}-?[0-9][\p{L}0-9)/-]*(?:\ [0-9]{2,}(?![.,:/][0-9])(?:-[0-9]+)*\b)*)"
    is_quantity = rf"[0-9][0-9/-]*{_unit_word().pattern}"
    return regex.compile(
        rf"{cues('words.identifier').pattern}{link}(?!{is_quantity})(?P<code>{code})(?<=[\p{{L}}0-9])(?![.,:][0-9])"
    )


@cache
def _per() -> regex.Pattern[str]:
    periods = "|".join(cues(f"units.{name}").pattern for name in ("minute", "hour", "day", "week", "month", "year"))
    doses = "|".join(cues(f"units.{name}").pattern for name in ("tablet", "application", "serving"))
    return regex.compile(rf"(?i)(?<=^\s?\p{{L}}*)\s?/\s?(?P<unit>{_any_of(names('units', 'en'))}|{periods}|{doses})")
