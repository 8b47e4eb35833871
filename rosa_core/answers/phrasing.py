"""A finding as sentences."""

from rosa_core.answers import aloud
from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked
from rosa_core.answers.medicine import doses_in
from rosa_core.language.wording import say
from rosa_core.reading.lines import Flaw
from rosa_core.scene import Scene, Side


def phrase(finding: Finding, asked: Asked, side: Side) -> tuple[str, str]:
    """The answer; and aside from it, what to try if there is none, other print, and the reminder for a medicine."""
    is_dosed = any(doses_in(each.text, of_medicine=True) for each in finding.printed)
    aside = [
        _what_to_try(finding, asked, side) if finding.certainty == Certainty.CANNOT_TELL else "",
        finding.after,
        asked.say("answer.medicine") if asked.is_about_medicine and (asked.is_first or is_dosed) else "",
    ]
    return _gist(finding, asked), " ".join(filter(None, aside))


def told(finding: Finding, asked: Asked) -> str:
    """A finding as one of several, with no advice or reminder of its own."""
    return f"{_gist(finding, asked)} {finding.after}".strip()


def advice(side: Side, language: str) -> str | None:
    return say(f"advice.{fault}", language) if (fault := side.fault) else None


def _gist(finding: Finding, asked: Asked) -> str:
    quote = aloud.quoted(finding.quotes)
    if quote and finding.certainty != Certainty.SURE and not finding.before:
        return asked.say("answer.unsure_quote", text=quote)
    return f"{finding.before} {quote}".strip()


def _what_to_try(finding: Finding, asked: Asked, side: Side) -> str:
    """Print that was seen and not read comes first, since the answer may be in it."""
    document, language = side.document, asked.reply_language
    if document.gaps & {Flaw.SCRIPT, Flaw.CURVED, Flaw.LIMIT}:
        return " ".join(aloud.remedies(Scene((side,)), language))
    is_bare = finding.before == asked.say("answer.cannot_tell")
    if is_bare or side.picture_fault:
        return advice(side, language) or asked.say("answer.try_again")
    return ""
