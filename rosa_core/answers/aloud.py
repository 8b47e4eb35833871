"""Print as it is read aloud: whole statements in order, each flaw named in its place, and then what to try."""

from collections.abc import Sequence
from itertools import groupby

from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.medicine import doses_in, is_medicine
from rosa_core.language.figures import Kind
from rosa_core.language.wording import say
from rosa_core.language.words import clause
from rosa_core.photo.quality import Fault
from rosa_core.reading.document import Document, Statement
from rosa_core.reading.lines import Flaw
from rosa_core.scene import Scene, Side

_LEAST_LETTERS = 7
_TOP = 8  # statements among which the title is
_EXPLAINED = (Flaw.BLURRED, Flaw.CURVED, Flaw.SCRIPT, Flaw.LIMIT)


def quoted(statements: Sequence[Statement]) -> str:
    """Each statement as a sentence, after any heading that it cannot do without."""
    said = dict.fromkeys(each for statement in statements for each in (statement.lead, statement) if each)
    return " ".join(_sentence(each.text) for each in said)


def aside(asked: Asked, statements: Sequence[Statement]) -> str:
    """Print that bears on a question which it does not answer. It holds no figure that could pass for an answer."""
    plain = [each for each in statements if each.is_clear and all(one.kind == Kind.DURATION for one in each.figures)]
    return f"{asked.say('answer.label_says')} {quoted(plain[:_TOP])}" if plain else ""


def whole_reading(asked: Asked, scene: Scene) -> Finding:
    """Paragraphs stay apart for someone who asked to be read to, so that they can move through them."""
    language, documents = asked.reply_language, scene.documents
    said = [" ".join(map(_sentence, each.splitlines())) for each in paragraphs(scene, language)]
    advice = " ".join(remedies(scene, language))
    if not said:
        return Finding(Certainty.CANNOT_TELL, "", before=advice)
    statements = tuple(each for document in documents for each in document.statements)
    is_sure = all(each.is_clear for document in documents for each in document.parts)
    title = max(statements[:_TOP], key=lambda each: (each.is_clear, each.height))
    text = ("\n\n" if asked.topic == Topic.READ or len(documents) > 1 else " ").join(said)
    certainty = Certainty.SURE if is_sure else Certainty.UNSURE
    return Finding(certainty, clause(title.text), before=text, after=advice, sources=statements)


def clear_part(asked: Asked, document: Document, guess: Finding, holding: Statement | None) -> Finding | None:
    """What a photo says where much of it is flawed: the model's answer, the clear print, and that there is more."""
    clear = [each for each in document.statements if each.is_clear and _is_worth_saying(each)]
    if sum(len(each.words) for each in clear) < 2:
        return None
    has_guess = guess.certainty != Certainty.CANNOT_TELL and not guess.quotes
    lead = f"{guess.before} {asked.say('answer.can_read')} " if has_guess and holding not in clear else ""
    certainty = guess.certainty if has_guess else Certainty.UNSURE
    rest = asked.say("answer.rest_unread")
    return Finding(certainty, before=lead + quoted(clear), after=rest, sources=tuple(clear), is_guess=True)


def paragraphs(scene: Scene, language: str) -> tuple[str, ...]:
    """A statement to a line, and each of several sides after its name. Empty if nothing at all could be read."""
    if not any(each.statements for each in scene.documents):
        return ()
    of_medicine = any(is_medicine(each.text) for each in scene.documents)
    said = []
    for side, document in zip(scene.sides, scene.documents, strict=True):
        runs = groupby(document.parts if document.statements else (), key=lambda part: part.paragraph)
        own = ["\n".join(_aloud(part, of_medicine, language) for part in run) for _, run in runs]
        if len(scene.sides) > 1:
            first = (
                own[0] if own else say("sides.nothing_new" if side.document.statements else "sides.no_text", language)
            )
            own[:1] = [f"{name_of(side, scene, language)}.\n{first}"]
        said += own
    return tuple(said)


def name_of(side: Side, scene: Scene, language: str) -> str:
    return say("sides.page" if side.page else "sides.side", language, number=scene.sides.index(side) + 1)


def remedies(scene: Scene, language: str) -> list[str]:
    """Why print was not read, and what to try."""
    gaps = set().union(*(each.gaps for each in scene.documents))
    sentences = [say(f"unread.{flaw}", language) for flaw in _EXPLAINED if flaw in gaps]
    if sentences or any(each.statements for each in scene.documents):
        return sentences
    if (fault := scene.sides[-1].fault) in (Fault.DARK, Fault.GLARE, Fault.SMALL):
        return [say(f"advice.{fault}", language)]
    return [say("unread.unreadable" if gaps else "answer.no_text", language)]


def _aloud(part: Statement, of_medicine: bool, language: str) -> str:
    if part.flaw is None:
        return part.text
    if part.text and not _is_worth_saying(part):
        return say("flaw.unreadable", language)
    text = part.text
    # A dose that may lack a digit is worse than none.
    for figure in reversed(doses_in(text, of_medicine)):
        text = f"{text[: figure.start]}{say('flaw.unreadable', language)}{text[figure.end :]}"
    return f"{text} {say(f'flaw.{part.flaw}', language)}".strip()


def _is_worth_saying(statement: Statement) -> bool:
    """A stray letter is not, nor the stump of a word."""
    letters = sum(map(str.isalpha, statement.text))
    return bool(statement.figures) or letters >= (2 if statement.is_clear else _LEAST_LETTERS)


def _sentence(text: str) -> str:
    return text if text.endswith((":", "!", "?", ",")) else f"{clause(text)}."
