"""Barcodes and QR codes in words. Nothing in them is opened or looked up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import regex
from biip import ParseError
from biip.gs1_messages import GS1Message

from rosa_core.answers.asking import Asked, Topic
from rosa_core.language.wording import say

_GS1_DATES = {"17": "expiry", "15": "best_before", "11": "made", "13": "made"}
_FACTS_OF: dict[Topic | None, tuple[str, ...]] = {
    Topic.EXPIRY: ("expiry", "best_before"),
    Topic.MADE: ("made",),
    Topic.PASSWORD: ("password", "open_network"),
    Topic.NETWORK: ("network",),
}
_WIFI_FIELD = regex.compile(r"([A-Z]):((?:\\.|[^;\\])*);")


@dataclass(frozen=True)
class Fact:
    name: str  # of its sentence under `code`
    value: str

    def sentence(self, language: str) -> str:
        # Quotation marks show where a password ends, if it could be taken to end elsewhere.
        is_open_ended = self.name == "password" and regex.search(r"\s|[.,]$", self.value)
        return say(f"code.{self.name}", language, value=f"“{self.value}”" if is_open_ended else self.value)


def facts_in(codes: Sequence[str], language: str) -> list[Fact]:
    return [fact for code in codes for fact in (_wifi(code) or list(_gs1(code, language)) or [_plain(code)])]


def in_sentences(facts: Sequence[Fact], language: str) -> str:
    """A line each, since a password gets no full stop."""
    return "\n".join(fact.sentence(language) for fact in facts)


def facts_asked(asked: Asked, codes: Callable[[], Sequence[str]]) -> list[Fact]:
    """The photo is scanned for codes only if the question is one that a code could answer."""
    wanted = ("batch",) if "lot" in asked.subjects else _FACTS_OF.get(asked.topic, ())
    if not wanted and not asked.says("question.code"):
        return []
    return [fact for fact in facts_in(codes(), asked.reply_language) if fact.name in wanted or not wanted]


def _wifi(code: str) -> list[Fact]:
    if not code.startswith("WIFI:"):
        return []
    fields = {name: regex.sub(r"\\(.)", r"\1", value) for name, value in _WIFI_FIELD.findall(f"{code[5:]};")}
    password = Fact("password", fields["P"]) if fields.get("P") else Fact("open_network", "")
    return [Fact("network", fields["S"]), password] if fields.get("S") else []


def _gs1(code: str, language: str) -> Iterator[Fact]:
    try:
        elements = GS1Message.parse_hri(code).element_strings
    except ParseError:
        return
    for element in elements:
        if element.ai.ai in _GS1_DATES and (day := element.date):
            month = say("code.months", language).split(", ")[day.month - 1]
            yield Fact(_GS1_DATES[element.ai.ai], say("code.date", language, day=day.day, month=month, year=day.year))
        elif element.ai.ai == "10":
            yield Fact("batch", element.value)


def _plain(code: str) -> Fact:
    if regex.fullmatch(r"(?i)https?://[\w.:@%-]+(?:[/?#]\S*)?", code) and (site := urlsplit(code).hostname):
        return Fact("link", site.removeprefix("www."))
    return Fact("text", code)
