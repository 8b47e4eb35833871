"""Putting an answer, with how far to trust it, into sentences."""

from collections.abc import Sequence

from rosa_core.decoding.answer import Answer, Certainty
from rosa_core.decoding.words import is_number, is_printed, mentions, tokens
from rosa_core.photo.observation import Observation
from rosa_core.wording import say

_LABEL_LINES = 3
_LABEL_CHARACTERS = 90
_LABEL_HEIGHT = 0.4  # of the most prominent line


def phrase_answer(answer: Answer, rival: str | None, seen: Observation, language: str) -> str:
    """The short answer first, then what the label adds, then the reminder for a medicine."""
    if answer.certainty == Certainty.SURE:
        sentences = [say("answer.sure", language, answer=answer.text)]
    elif answer.certainty == Certainty.UNSURE:
        key = "answer.rival" if rival else "answer.unsure"
        sentences = [say(key, language, answer=answer.text, rival=clause(rival or ""))]
        if answer.evidence.number_unconfirmed:
            sentences.append(say("answer.number_unconfirmed", language))
    else:
        sentences = [_cannot_tell(answer, language)]
    if label := _what_the_label_adds(answer, seen):
        sentences.append(say("answer.label", language, text=label))
    return " ".join([*sentences, *medicine_reminder([answer.question, *seen.texts], language)])


def phrase_description(answer: Answer, cut: bool, seen: Observation, language: str) -> str:
    if answer.certainty == Certainty.CANNOT_TELL:
        return _cannot_tell(answer, language)
    sentences = [say("answer.impression", language), say("answer.sure", language, answer=clause(answer.text))]
    if cut:
        sentences.append(say("answer.cut", language))
    if answer.evidence.number_unconfirmed:
        sentences.append(say("answer.numbers_unconfirmed", language))
    return " ".join([*sentences, *medicine_reminder([answer.text, *seen.texts], language)])


def phrase_codes(codes: Sequence[str], language: str) -> list[str]:
    return [say("answer.code", language, text=code) for code in codes]


def medicine_reminder(texts: Sequence[str], language: str) -> list[str]:
    """One sentence if the texts are about a medicine. Food labels give milligrams too."""
    text = " ; ".join(texts)
    return [say("answer.medicine", language)] if mentions(text, "medicine") and not mentions(text, "food") else []


def clause(text: str) -> str:
    return text.strip().rstrip(".,;: ")


def _cannot_tell(answer: Answer, language: str) -> str:
    return f"{say('answer.cannot_tell', language)} {answer.advice or say('answer.try_again', language)}"


def _what_the_label_adds(answer: Answer, seen: Observation) -> str:
    is_settled_number = answer.certainty == Certainty.SURE and any(map(is_number, tokens(answer.text)))
    if is_settled_number or mentions(answer.question, "appearance"):
        return ""
    lines: list[str] = []
    for passage in seen.passages:
        safe = passage.is_whole or not (passage.is_doubtful or any(map(is_number, tokens(passage.text))))
        prominent = passage.height >= _LABEL_HEIGHT * seen.passages[0].height and len(passage.text) > 2
        # Where the guess is withheld, a line that holds it would pass for the answer.
        withheld = answer.certainty == Certainty.CANNOT_TELL and is_printed(answer.text, [passage.text])
        fits = len(lines) < _LABEL_LINES and len("".join(lines) + passage.text) <= _LABEL_CHARACTERS
        if safe and prominent and fits and not withheld and passage.text not in lines:
            lines.append(passage.text)
    label = ", ".join(map(clause, lines))
    return "" if is_printed(label, [answer.text]) else label
