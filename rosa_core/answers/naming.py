"""Saying what a thing is: the model's answer with the most prominent print, and no word twice."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import partial_ratio

from rosa_core.answers.allergens import is_verdict
from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.grounding import ground
from rosa_core.answers.loops import without_loops
from rosa_core.answers.medicine import is_dosing
from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.selection import pool
from rosa_core.language.cues import cues
from rosa_core.language.figures import figures_in, without_figures
from rosa_core.language.words import clause, is_refusal, is_yes_or_no, notions_in, words_in
from rosa_core.reading.curvature import runs_round_the_edge
from rosa_core.reading.document import Document, Statement
from rosa_core.reading.layout import is_instruction
from rosa_core.scene import Scene

_WITH_LABEL = (None, Topic.IDENTITY, Topic.DISPLAY)
_SHORT = 12  # words of a statement or a name
_LABEL_WORDS = 14
_TITLES = 6
_PROMINENT = 0.3  # of the tallest print
_TITLE, _SAME_SIZE = 0.7, 0.8
_SAME_WORD = 0.7  # of its letters


def with_label(
    text: str,
    rival: str | None,
    candidates: Sequence[Candidate],
    certainty: Certainty,
    asked: Asked,
    document: Document,
    holding: Statement | None,
) -> Finding:
    """A short statement that holds the answer is said whole, in place of the part of it that the model picked."""
    whole = holding if holding and holding.is_clear and len(holding.words) <= _SHORT else None
    said = clause(whole.text) if whole else text
    more = label(asked, document, said, avoid=whole)
    sources = tuple(each for each in document.statements if each is holding or each in more)
    if whole and certainty == Certainty.SURE and asked.topic == Topic.IDENTITY:
        return Finding(
            certainty, before=asked.say("answer.sure", answer=_joined(sources)), sources=sources, is_guess=True
        )
    also = _also_printed(candidates, asked, document, " ".join([said, *(each.text for each in more)]))
    key = "answer.rival" if rival and not (whole or also or more) else f"answer.{certainty}"
    before = _with_also(asked.say(key, answer=said, rival=rival), also, asked)
    return Finding(certainty, before=before, after=label_sentence(asked, more), sources=sources, is_guess=True)


def fuller_name(named: Candidate, short: Finding, short_text: str, asked: Asked, document: Document) -> Finding:
    """The brand, the name and the kind of thing, in place of a short answer, if most of it is in the print."""
    text = clause(without_loops(named.text, finished=True)[0])
    words = [word for word in words_in(text) if notions_in(word)]
    printed = document.words
    # Real print is often cut, or misread by a letter, which the model makes up for.
    seen = {
        word for word in words if any(Levenshtein.normalized_similarity(word, each) >= _SAME_WORD for each in printed)
    }
    known = set(words_in(short_text)) if short.certainty != Certainty.CANNOT_TELL else set()
    is_name = named.finished and len(set(words)) == len(words) <= _SHORT and is_harmless(text, document)
    garbles_it = known & set(words) and not known <= set(words)
    if garbles_it or not (is_name and seen - known and 2 * len(seen) >= len(words)):
        return short
    more = label(asked, document, text)
    is_lost = (
        known
        and not known & set(words)
        and is_harmless(short_text, document)
        and ground(short_text, document).statement
    )
    also = [short_text] if is_lost and not any(known <= set(each.words) for each in more) else []
    before = _with_also(asked.say("answer.unsure", answer=text), also, asked)
    return Finding(
        Certainty.UNSURE, before=before, after=label_sentence(asked, more), sources=tuple(more), is_guess=True
    )


def label(asked: Asked, document: Document, said: str, avoid: Statement | None = None) -> list[Statement]:
    """The most prominent clear statements that add to what was said, in reading order."""
    known, chosen = set(words_in(said)), list[Statement]()
    naming = (each for each in document.statements if each is not avoid and _helps_to_name(each, asked, document))
    for each in sorted(naming, key=lambda each: -each.height):
        fits = sum(len(one.words) for one in (*chosen, each)) <= _LABEL_WORDS
        if fits and 2 * len(set(each.words) - known) > len(set(each.words)):
            chosen.append(each)
            known |= set(each.words)
    return [each for each in document.statements if each in chosen]


def titles(scene: Scene) -> list[str]:
    """The most prominent words of each side, with no figures and nothing twice."""
    said: list[Statement] = []
    for document in scene.documents:
        plain = [each for each in _prominent(document) if not each.figures]
        said += plain[:2]
    # At a tin's edge, the end of a title may be misread as another word.
    longest_first, whole = sorted(said, key=lambda each: -len(each.wording)), list[Statement]()
    for each in longest_first:
        if all(partial_ratio(each.wording, other.wording) < 100 * _SAME_WORD for other in whole):
            whole.append(each)
    return [clause(each.text) for each in said if each in whole][:_TITLES]


def headline(document: Document) -> list[Statement]:
    """The most prominent whole statement, or a title's few lines. A dose is left for a question, which checks it."""
    plain = [each for each in _prominent(document) if not is_dosing(each.text)]
    title = [each for each in plain if each.height >= _SAME_SIZE * plain[0].height and len(each.words) <= 2]
    chosen = title if plain and plain[0] in title and len(title) <= 3 else plain[:1]
    return [each for each in document.statements if each in chosen]


def _prominent(document: Document) -> list[Statement]:
    clear = (each for each in document.statements if each.is_clear and not each.lead and len(each.wording) > 2)
    whole = (each for each in clear if not any(map(runs_round_the_edge, each.lines)))
    return sorted(whole, key=lambda each: (len(each.words) > _SHORT, -each.height))


def label_sentence(asked: Asked, statements: Sequence[Statement]) -> str:
    return asked.say("answer.label", text=_joined(statements)) if statements else ""


def is_harmless(text: str, document: Document) -> bool:
    """Whether a model's words may be added to an answer with no check of their own."""
    return not (figures_in(text) or is_verdict(text) or is_refusal(text) or ground(text, document).against)


def _helps_to_name(statement: Statement, asked: Asked, document: Document) -> bool:
    """Directions and small figures do not, and beside any other question they could pass for its answer."""
    text = statement.text
    has_words = any(len(word) > 2 and word.isalpha() for word in words_in(without_figures(text)))
    if not (asked.topic in _WITH_LABEL and statement.is_clear and has_words) or statement.lead:
        return False
    is_title = statement.height >= _TITLE * document.tallest
    if asked.topic is None:
        return is_title and not statement.figures and _is_prominent(statement, document)
    is_direction = is_instruction(text) and not cues("words.negation").occur_in(text)
    return _is_prominent(statement, document) and not is_direction and (is_title or not statement.figures)


def _also_printed(candidates: Sequence[Candidate], asked: Asked, document: Document, said: str) -> list[str]:
    """Other names that the model and the recogniser both read, in print that is too flawed to be quoted."""
    known, also = set(words_in(said)), []
    for text in (clause(entry.best.text) for entry in pool(candidates) if asked.topic in _WITH_LABEL):
        is_new = not known & set(words_in(text)) and not is_yes_or_no(text) and is_harmless(text, document)
        if is_new and (holding := ground(text, document).statement) and _is_prominent(holding, document):
            also.append(text)
            known |= set(words_in(text))
    return also[:2]


def _with_also(sentence: str, also: Sequence[str], asked: Asked) -> str:
    return f"{sentence} {asked.say('answer.also', words=', '.join(also))}" if also else sentence


def _is_prominent(statement: Statement, document: Document) -> bool:
    return statement.height >= _PROMINENT * document.tallest and len(statement.words) <= _SHORT


def _joined(statements: Sequence[Statement]) -> str:
    """With full stops between them, so that the end of one is not heard as the start of the next."""
    return ". ".join(clause(each.text) for each in statements)
