"""Whether the print says what an answer says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from rosa_core.language.cues import cues, listed
from rosa_core.language.figures import Figure, figures_in, without_figures
from rosa_core.language.wording import LANGUAGES
from rosa_core.language.words import words_in
from rosa_core.reading.document import Document, Statement

_ARTICLES = {"a", "an", "the"}
_CLAUSE_END = regex.compile(r"[.;!?](?:\s|$)|\s[-|•]\s")
_LEAST_STEM = 4  # letters left of a word once its "un" or "de" is gone


@dataclass(frozen=True)
class Grounding:
    statement: Statement | None = None  # the best that holds the answer and does not negate it
    against: Statement | None = None  # one that says the opposite


def ground(answer: str, document: Document) -> Grounding:
    """An answer is printed only as a run of whole words in one statement. A figure is matched by value and unit."""
    figures = figures_in(answer)
    words = words_in(without_figures(answer))
    words = words[1:] if len(words) > 1 and words[0] in _ARTICLES else words
    if not words and not figures:
        return Grounding()
    holding, against = [], []
    for statement in document.statements:
        if not all(is_read(figure, [statement]) for figure in figures):
            continue
        text = statement.text if not figures else without_figures(statement.text)
        runs = list(_runs(words, text))
        lead = statement.lead.text if statement.lead else ""
        # A figure is only ever spoken with its statement, which carries any "not" along.
        if not words or any(figures or not is_negated(f"{lead} {before}", after) for before, after in runs):
            holding.append(statement)
        elif runs or _has_opposite(words, statement):
            against.append(statement)
    best = max(holding, key=lambda statement: (statement.is_clear, statement.height), default=None)
    return Grounding(best, None if best else next(iter(against), None))


def has_every_word(answer: str, document: Document) -> bool:
    """Too weak to call an answer printed, but enough to prefer it among the model's guesses."""
    grounding, words = ground(answer, document), set(words_in(answer))
    is_scattered = bool(words) and not figures_in(answer) and words <= document.words
    return grounding.statement is not None or (
        is_scattered and not grounding.against and not cues("words.negation_after").occur_in(answer)
    )


def is_read(figure: Figure, statements: Sequence[Statement]) -> bool:
    return any(figure.is_borne_out_by(printed) for statement in statements for printed in statement.figures)


def is_negated(before: str, after: str) -> bool:
    """Whether the text around a phrase turns it round: "do not ...", "free from ...", "... free"."""
    before, after = _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]
    is_abbreviation = regex.search(r"(?i)\bno\W*\d", before)  # "No. 5"
    # In "gluten free range eggs" and "salt, free from nuts" the word belongs to what follows it.
    is_free_of = not regex.match(r"\s*,", after) and not cues("words.negating_next").begin(after)
    negated_after = is_free_of and cues("words.negation_after").begin(after) and len(words_in(after)[:1]) == 1
    return (cues("words.negation").occur_in(before) and not is_abbreviation) or negated_after


def _runs(words: Sequence[str], text: str) -> Iterator[tuple[str, str]]:
    """The text before and after each place where it has these words. Print often loses or gains a space."""
    pieces = regex.split(r"((?:\p{L}[\p{L}\p{M}'’]*|\d+(?:[.,:/-]\d+)*|\p{No}))", text)
    printed, wanted = ["".join(words_in(piece)) for piece in pieces[1::2]], "".join(words)
    for start in range(len(printed)):
        joined = ""
        for end in range(start, len(printed)):
            joined += printed[end]
            if not wanted.startswith(joined):
                break
            if joined == wanted:
                yield "".join(pieces[: 2 * start + 1]), "".join(pieces[2 * end + 2 :])
                break


def _has_opposite(words: Sequence[str], statement: Statement) -> bool:
    """Whether the statement has a word of the answer with "de" or "un" before it, or the other way round."""
    prefixes = [prefix for language in LANGUAGES for prefix in listed("words.negative_prefix", language)]
    ours, theirs = set(words) - set(statement.words), set(statement.words) - set(words)
    return any(
        prefix + word in negative
        for plain, negative in ((ours, theirs), (theirs, ours))
        for word in plain
        if len(word) >= _LEAST_STEM
        for prefix in prefixes
    )
