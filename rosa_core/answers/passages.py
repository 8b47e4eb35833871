"""Answers that are a passage of the print and not one figure: who sent it, what is in it, what a display shows."""

from itertools import pairwise, takewhile
from statistics import median

import regex

from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.cooking import find_cooking
from rosa_core.answers.search import search_words
from rosa_core.language.cues import cues
from rosa_core.language.figures import Kind, without_figures
from rosa_core.language.words import clause, words_in
from rosa_core.reading.document import Document, Statement
from rosa_core.reading.layout import is_value

_NAMED = (Topic.INGREDIENTS, Topic.STORAGE, Topic.WARNINGS, Topic.DIRECTIONS, Topic.PASSWORD, Topic.NETWORK)
_TOP = 6  # statements in which a letterhead is looked for
_LETTERHEAD = 2  # and the first of them, in which a name needs no word such as "Ltd"
_SECTION = 10  # statements said of those under a heading
_DISPLAY_STATEMENTS = 8
_PRESSURES = regex.compile(r"\b(\d{2,3})/(\d{2,3})\b(?!/)")


def find_passage(asked: Asked, document: Document) -> Finding | None:
    match asked.topic:
        case Topic.COOKING:
            return find_cooking(asked, document)
        case Topic.SENDER:
            return _sender(document)
        case Topic.ADDRESSEE:
            return _addressee(document)
        case Topic.PRESSURE:
            return _pressure(asked, document)
        case Topic.DIRECTIONS:
            return find_cooking(asked, document) or _named(asked, document)
    return _named(asked, document) if asked.topic in _NAMED else None


def find_about(asked: Asked, document: Document) -> Finding | None:
    """What the print says of the things that the question names, if it says more than their names."""
    naming = search_words(asked, document.statements)
    about = [each for each in naming if each.notions - asked.subjects or cues("words.negation").occur_in(each.text)]
    if len(naming) == 1 and not about and (under := [each for each in document.under(naming[0]) if each.is_clear]):
        return Finding(Certainty.SURE, clause(under[0].text), (naming[0], *under[:_SECTION]))
    if not 0 < len(about) <= 3 or not all(each.is_whole for each in about):
        return None
    is_sure = all(asked.subjects <= each.notions for each in about)
    return Finding(Certainty.SURE if is_sure else Certainty.UNSURE, clause(about[0].text), tuple(about))


def find_display(document: Document) -> Finding | None:
    shown = _large_figures(document) if len(document.statements) <= _DISPLAY_STATEMENTS else []
    large = [line for each in shown for line in each.lines if line.height > 0.8 * max(one.height for one in shown)]
    if not large or (len(shown) < len(document.statements) - 1 and not any(each.is_whole for each in shown)):
        return None
    is_lone_digit = len(shown) == 1 and len(shown[0].text) == 1
    return Finding(
        Certainty.UNSURE if is_lone_digit else Certainty.SURE,
        next((line for line in large if is_value(line.text)), large[0]).text,
        tuple(shown),
    )


def _named(asked: Asked, document: Document) -> Finding | None:
    """The statements that the print names as the topic, and those under a heading that does."""
    names = cues(f"names.{asked.topic}")
    named = [each for each in document.statements if names.occur_in(each.text) or names.begin(each.with_heading)]
    bodies = [each for each in named if len(each.words) > 1 or not names.occur_in(each.text)]
    if not bodies:
        return None
    quotes = tuple(each for each in named if each in bodies or any(body.heading is each for body in bodies))
    return Finding(Certainty.SURE, clause(bodies[0].text.partition(":")[2] or bodies[0].text), quotes)


def _sender(document: Document) -> Finding | None:
    """A "From" line, or else the letterhead, or the signature. The name over an address is whom it is to."""
    whole = [each for each in document.statements if each.is_whole]
    for each in whole:
        if cues("names.sender").begin(each.text) and ":" in each.text[:12]:
            return Finding(Certainty.SURE, clause(each.text.partition(":")[2]), (each,))
    is_receipt = cues("print.paid").occur_in(document.text) and cues("names.total").occur_in(document.text)
    above = list(takewhile(lambda each: not _is_address(each.text), document.parts[:_TOP]))
    has_address = len(above) < len(document.parts[:_TOP])
    # Below the address come the town and the goods, so only a company's own words can name it there.
    plain = above[:_LETTERHEAD] if has_address or is_receipt else above
    top = [each for each in whole[:_TOP] if _may_be_sender(each) and (each in plain or _is_organisation(each))]
    named, letterhead = list(filter(_is_organisation, top)), [each for each in top if each in above]
    stands_out = bool(top) and top[0].height > 1.25 * median(each.height for each in whole) and len(whole) > 3
    if named and named[0] is top[0]:
        return Finding(Certainty.SURE, clause(named[0].text), (named[0],))
    if has_address and len(letterhead) > 1:  # a name in two lines, or a scribble over it
        return Finding(Certainty.UNSURE, clause(" ".join(each.text for each in letterhead)), tuple(letterhead))
    if named and (is_receipt or not stands_out):
        return Finding(Certainty.UNSURE, clause(named[0].text), (named[0],))
    if stands_out or (top and is_receipt):
        is_sure = stands_out and all(each.is_clear for each in document.parts[:_TOP])
        return Finding(Certainty.SURE if is_sure else Certainty.UNSURE, clause(top[0].text), (top[0],))
    signed = [each for each in whole if cues("print.signing").begin(each.text) and each.text.partition(",")[2]]
    return Finding(Certainty.UNSURE, clause(signed[0].text.partition(",")[2]), (signed[0],)) if signed else None


def _may_be_sender(statement: Statement) -> bool:
    text = regex.sub(r"\(.*?\)", "", statement.text)  # a company's number may follow its name
    words = words_in(cues("print.form").blanked(without_figures(text)))
    is_person = cues("names.addressee").begin(text) and not cues("print.organisation").occur_in(text)
    is_address = _is_address(text) or bool(regex.match(r"\d{5}", text))  # a postcode, or a number to file it by
    is_entry = ":" in text or any(figure.kind in (Kind.DATE, Kind.MONEY) for figure in statement.figures)
    return any(len(word) > 2 for word in words) and len(words) < 12 and not (is_person or is_address or is_entry)


def _is_organisation(statement: Statement) -> bool:
    return cues("print.organisation").occur_in(statement.text)


def _is_address(text: str) -> bool:
    return cues("words.address").occur_in(text) and any(map(str.isdigit, text))


def _addressee(document: Document) -> Finding | None:
    named = (each for each in document.statements if cues("names.addressee").begin(each.text))
    if titled := next((each for each in named if 1 < len(each.words) < 8), None):
        return Finding(Certainty.SURE, clause(titled.text.rpartition(":")[2]), (titled,))
    for each in document.statements:
        name, _, street = each.text.partition(", ")
        if _is_street(street) and not any(map(str.isdigit, name)):
            return Finding(Certainty.UNSURE, name, (each,))
    for name_line, street_line in pairwise(document.statements):
        if _is_street(street_line.text) and not name_line.figures and not _is_organisation(name_line):
            return Finding(Certainty.UNSURE, clause(name_line.text), (name_line, street_line))
    return None


def _is_street(text: str) -> bool:
    return text[:1].isdigit() and _is_address(text)


def _pressure(asked: Asked, document: Document) -> Finding | None:
    """Both numbers, or neither."""
    for each in document.statements:
        if pair := _PRESSURES.search(each.text):
            return Finding(Certainty.SURE, asked.say("answer.over", upper=pair[1], lower=pair[2]), (each,))
    valued = [each for each in document.statements if len(each.figures) == 1]
    named = [each for key in ("print.systolic", "print.diastolic") for each in valued if cues(key).occur_in(each.text)]
    rows = named or _large_figures(document)[:2]
    values = [each.figures[0].amount or 0 for each in rows]
    if len(rows) != 2 or not 30 <= values[1] < values[0] <= 280 or not all(each.is_whole for each in rows):
        return None
    text = asked.say("answer.over", upper=values[0], lower=values[1])
    certainty = Certainty.SURE if named and all(each.is_clear for each in rows) else Certainty.UNSURE
    return Finding(certainty, text, before=asked.say(f"answer.{certainty}", answer=text), sources=tuple(rows))


def _large_figures(document: Document) -> list[Statement]:
    """The figures that are the largest print, each with its name."""
    sentences = [line for each in document.statements for line in each.lines if len(line.text) > 12]
    least = max([0.5 * document.tallest, *(1.1 * line.height for line in sentences)])
    shown = (each for each in document.statements if len(each.words) < 5 and each.height >= least)
    return [each for each in shown if any(is_value(line.text) and line.height == each.height for line in each.lines)]
