"""Cooking directions: every step for the appliance that is asked about, or else each method under its name."""

from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked
from rosa_core.language.cues import cues, names_in
from rosa_core.language.figures import Kind
from rosa_core.reading.document import Document, Statement
from rosa_core.reading.layout import is_instruction

Methods = dict[str, list[Statement]]  # the steps by appliance, under "" where the print names none


def find_cooking(asked: Asked, document: Document) -> Finding | None:
    methods, wanted = _methods(document), _appliances(asked.text)
    if wanted and set(methods) - {""}:
        methods = {name: steps for name, steps in methods.items() if name in wanted}
        if not methods:
            return Finding(Certainty.CANNOT_TELL, before=asked.say("missing.appliance"))
    steps = [part for part in document.parts if any(part in method for method in methods.values())]
    if not steps:
        return None
    kind = Kind.TEMPERATURE if asked.says("asks.temperature") else Kind.DURATION
    figures = (figure.text for step in steps for figure in step.figures if figure.kind == kind)
    if not all(step.text for step in steps):
        after = asked.say("answer.steps_missing")
    else:
        after = asked.say("answer.no_appliance") if wanted and "" in methods else ""
    quotes = tuple(step for step in steps if step.text)
    return Finding(Certainty.UNSURE if after else Certainty.SURE, next(figures, quotes[0].text), quotes, after=after)


def _methods(document: Document) -> Methods:
    """A method starts where an appliance is named, and runs until the next, or until print that is no step."""
    methods: Methods = {}
    current, is_titled = None, False
    for part in document.parts:
        named = _appliances(part.text)
        is_title = bool(named) and not is_instruction(part.text) and (":" in part.text or len(part.words) < 6)
        # Under a title, "transfer to a pan" is a step and no new method.
        if is_title or (named and _is_step(part) and not is_titled):
            current, is_titled = named[0], is_title
        elif _is_step(part):
            current = current or ""
        elif current is None or not _goes_with(part, methods[current][-1]):
            current, is_titled = None, False
            continue
        methods.setdefault(current, []).append(part)
    methods = {name: steps for name, steps in methods.items() if any(map(_is_step, steps))}
    shared = methods.pop("", []) if len(methods) > 1 else []  # steps before the first name belong to every method
    return {name: [*shared, *steps] for name, steps in methods.items()}


def _appliances(text: str) -> list[str]:
    """In the order in which they are named: "microwave oven" is a microwave."""
    spans = ((span, name) for name in names_in("appliances") for span in cues(f"appliances.{name}").spans(text))
    found = sorted(spans)
    return [name for at, (span, name) in enumerate(found) if not at or span[0] > found[at - 1][0][1] + 1]


def _is_step(statement: Statement) -> bool:
    units = {figure.unit for figure in statement.figures}
    cooks = cues("print.cooking").occur_in(statement.text)
    is_timed = bool(units & {"second", "minute", "degree"}) or ("hour" in units and cooks)
    return (is_timed or (cooks and is_instruction(statement.text))) and not _is_about_other(statement)


def _goes_with(part: Statement, last: Statement) -> bool:
    """A remark such as "Serve hot", or a stretch that was not read, in the midst of a method."""
    is_remark = (is_instruction(part.text) or len(part.words) > 3) and not _is_about_other(part)
    return part.paragraph == last.paragraph and (is_remark or not part.text)


def _is_about_other(statement: Statement) -> bool:
    names = ("ingredients", "expiry", "weight", *(() if cues("print.cooking").begin(statement.text) else ("storage",)))
    return any(cues(f"names.{name}").occur_in(statement.text) for name in names)
