"""Doses. They come from whole print alone, with how often and for whom, or they are not spoken."""

from collections.abc import Sequence
from dataclasses import replace

from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.search import search_words
from rosa_core.language.ages import Ages, ages_in
from rosa_core.language.cues import cues
from rosa_core.language.figures import STRENGTH_UNITS, Figure, Kind, figures_in, without_figures
from rosa_core.language.words import words_in
from rosa_core.reading.document import Document, Statement
from rosa_core.reading.layout import is_instruction

DOSING = (Topic.DOSE, Topic.MOST, Topic.TIMING)


def is_medicine(text: str) -> bool:
    """Food labels give milligrams too."""
    is_dosed = cues("print.medicine").occur_in(text) or any(map(is_dosing, text.splitlines()))
    return is_dosed and not cues("print.not_medicine").occur_in(text)


def with_medicine_known(asked: Asked, documents: Sequence[Document]) -> Asked:
    """The front of a box may be all that says what its back is about."""
    texts = [each.text for each in documents]
    is_about = any(is_medicine(f"{asked.text}\n{text}") for text in texts)
    return replace(asked, is_of_medicine=any(map(is_medicine, texts)), is_about_medicine=is_about)


def doses_in(text: str, of_medicine: bool) -> list[Figure]:
    """The figures of a text that someone could take for how much of a medicine to use."""
    if is_dosing(text) and (of_medicine or cues("print.taking").occur_in(text)):
        return list(figures_in(text))
    if of_medicine:
        return [each for each in _amounts(text) if each.unit not in ("oz", "lb", "kg")]
    is_food = cues("print.nutrient").occur_in(text)
    return [] if is_food else [each for each in _amounts(text) if each.unit in (*STRENGTH_UNITS, "tablet")]


def find_dose(asked: Asked, document: Document) -> Finding:
    if any(map(_lacks_its_amount, document.statements)):
        sentence = asked.say("withheld.doubtful", what=asked.say("withheld.dose"))
        return Finding(Certainty.CANNOT_TELL, "", before=sentence, is_withheld=True)
    directions = [each for each in document.statements if _is_direction(each, asked.topic)]
    limits = [each for each in directions if cues("print.limit").occur_in(each.text)]
    doses = [each for each in directions if not _is_only_a_limit(each.text)]
    wanted = limits if asked.topic == Topic.MOST else doses
    wanted = _for_whom(asked, search_words(asked, wanted) or wanted, document)
    if not wanted:
        return _no_dose(asked, document)
    # The ceiling is part of the dose, unless it may be someone else's.
    also = [each for each in limits if each.is_clear and asked.topic == Topic.DOSE and wanted == doses]
    amounts = _amounts(wanted[0].text) if len(wanted) == 1 and asked.topic != Topic.TIMING else []
    text = amounts[-1 if asked.topic == Topic.MOST else 0].text if amounts else " ".join(each.text for each in wanted)
    said = {*wanted, *also, *(each.heading for each in wanted if each.heading and ages_in(each.heading.text))}
    return Finding(Certainty.SURE, text, tuple(each for each in document.statements if each in said))


def name_of_medicine(document: Document) -> Statement | None:
    """On a pharmacy's label the largest print is the shop or the patient, and neither is what it is."""
    if not cues("print.dispensed").occur_in(document.text):
        return None
    named = (
        each for each in _strengths(document) if any(len(word) > 3 for word in words_in(without_figures(each.text)))
    )
    return next(named, None)


def _amounts(text: str) -> list[Figure]:
    return [figure for figure in figures_in(text) if figure.kind in (Kind.COUNT, Kind.MEASURE)]


def is_dosing(text: str) -> bool:
    """Whether the text tells someone to take an amount."""
    if not _amounts(text):
        return _has_bare_amount(text)
    is_told = any(cues(key).occur_in(text) for key in ("print.dosing", "print.frequency", "print.limit"))
    return (is_told or bool(ages_in(text))) and not cues("print.not_medicine").occur_in(text)


def _has_bare_amount(text: str) -> bool:
    """As "Take one at night" and "Max 8 in 24 hours" have, with no unit."""
    is_timed = cues("print.frequency").occur_in(text) or any(each.unit in ("hour", "day") for each in figures_in(text))
    spans = [*cues("print.taking").spans(text), *(cues("print.limit").spans(text) if is_timed else ())]
    following = (text[end:].strip(" .:") for _, end in spans)
    has_no_unit = (
        rest for rest in following if rest and not any(each.unit and not each.start for each in figures_in(rest))
    )
    return any(_amounts(f"{rest.split()[0]} tablet") for rest in has_no_unit)


def _is_direction(statement: Statement, topic: Topic | None) -> bool:
    heading = statement.heading.text if statement.heading else ""
    if is_dosing(statement.text) or (ages_in(heading) and _amounts(statement.text)):
        return not cues("print.composition").occur_in(statement.text)
    is_timed = cues("print.frequency").occur_in(statement.text) and not cues("print.not_medicine").occur_in(
        statement.text
    )
    return topic == Topic.TIMING and is_timed


def _lacks_its_amount(statement: Statement) -> bool:
    """As "Take tablet at night" does, where a small "½" was not read."""
    text = statement.text
    bare = (text[:start] for start, _ in cues("units.tablet").spans(text))
    is_told = any(cues("print.taking").end(before) or before.rstrip().endswith(":") for before in bare)
    return is_told and cues("print.frequency").occur_in(text) and not _amounts(text)


def _is_only_a_limit(text: str) -> bool:
    """As "No more than 8 a day" is, and "Take 2, up to 4 times a day" is not."""
    spans, amounts = cues("print.limit").spans(text), _amounts(text)
    if not spans or (cues("print.taking").begin(text) and cues("print.frequency").occur_in(text)):
        return False
    return not amounts or spans[0][0] < amounts[0].start or len(figures_in(text)) == 1


def _for_whom(asked: Asked, doses: Sequence[Statement], document: Document) -> list[Statement]:
    """Everyone's dose, each with its own words; or what the print says for the age that the question names."""
    if not (wanted := ages_in(asked.text)):
        return list(doses)
    # "Children under 12: ask a doctor" holds no dose, and is the answer.
    remarks = [each for each in document.statements if len(each.words) > 3 and not _amounts(each.text)]
    remarks = [each for each in remarks if not cues("print.reach").occur_in(each.text)]
    theirs = [each for each in (*doses, *remarks) if (ages := _ages_of(each)) and ages.overlap(wanted)]
    return [each for each in document.statements if each in theirs] or [each for each in doses if not _ages_of(each)]


def _ages_of(statement: Statement) -> Ages | None:
    return ages_in(statement.text) or ages_in(statement.heading.text if statement.heading else "")


def _no_dose(asked: Asked, document: Document) -> Finding:
    """People also say "the dose" for a tablet's strength, which is then named as what it is."""
    strengths = _strengths(document)
    if (
        asked.topic == Topic.DOSE
        and asked.says("question.bare_dose")
        and not ages_in(asked.text)
        and len(strengths) == 1
    ):
        figure = next(each for each in strengths[0].figures if each.unit in STRENGTH_UNITS)
        return Finding(Certainty.SURE, figure.text, (strengths[0],), after=asked.say("answer.strength_only"))
    key = (
        "missing.age"
        if ages_in(asked.text) and any(_is_direction(each, None) for each in document.statements)
        else f"missing.{asked.topic}"
    )
    return Finding(Certainty.CANNOT_TELL, "", before=asked.say(key))


def _strengths(document: Document) -> list[Statement]:
    given = (each for each in document.statements if any(figure.unit in STRENGTH_UNITS for figure in each.figures))
    return [each for each in given if not _is_direction(each, None) and not is_instruction(each.text)]
