"""A finding as sentences."""

from rosa_core.answers import aloud
from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked
from rosa_core.answers.medicine import doses_in, is_medicine
from rosa_core.language.wording import say
from rosa_core.reading.lines import Flaw
from rosa_core.scene import Scene


def phrase(finding: Finding, asked: Asked, scene: Scene) -> str:
    """The answer, then what to try if there is none, then the reminder for a medicine."""
    sentences = [finding.before]
    if quote := aloud.quoted(finding.quotes):
        is_hedged = finding.certainty != Certainty.SURE and not finding.before
        sentences.append(asked.say("answer.unsure_quote", text=quote) if is_hedged else quote)
    if finding.certainty == Certainty.CANNOT_TELL:
        sentences.append(_what_to_try(finding, asked, scene))
    sentences.append(finding.after)
    spoken = " ".join(filter(None, sentences))
    is_about_medicine = is_medicine(f"{asked.text}\n{scene.document.text}")
    if is_about_medicine and (asked.is_first or doses_in(quote, of_medicine=True)):
        return f"{spoken} {asked.say('answer.medicine')}"
    return spoken


def advice(scene: Scene, language: str) -> str | None:
    return say(f"advice.{fault}", language) if (fault := scene.fault) else None


def _what_to_try(finding: Finding, asked: Asked, scene: Scene) -> str:
    """Print that was seen and not read comes first, since the answer may be in it."""
    document, language = scene.document, asked.reply_language
    if document.gaps & {Flaw.SCRIPT, Flaw.CURVED, Flaw.LIMIT}:
        return " ".join(aloud.remedies(document, scene.fault, language))
    is_bare = finding.before == asked.say("answer.cannot_tell")
    if is_bare or scene.picture_fault:
        return advice(scene, language) or asked.say("answer.try_again")
    return ""
