"""What speaks for and against the model's answer."""

from collections.abc import Sequence

from rosa_core.answers.answer import Evidence
from rosa_core.answers.asking import Asked
from rosa_core.answers.grounding import Grounding
from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.selection import favourites, pool
from rosa_core.language.figures import figures_in
from rosa_core.language.normaliser import normalise
from rosa_core.language.words import is_refusal, is_yes_or_no, words_in
from rosa_core.photo.quality import Fault
from rosa_core.scene import Side


def gather(
    winner: Candidate, candidates: Sequence[Candidate], asked: Asked, side: Side, grounding: Grounding
) -> Evidence:
    answer, statement = normalise(winner.text), grounding.statement
    words, views = words_in(answer), {candidate.view for candidate in candidates}
    agreeing = sum(view != winner.view and other == answer for view, other in favourites(candidates).items())
    pooled = sum(entry.total for entry in pool(candidates) if entry.answer == answer)
    scored = any(candidate.score is not None for candidate in candidates)
    no_answer = not answer or not winner.finished or (is_refusal(winner.text) and not statement)
    return Evidence(
        probability=min(1.0, pooled / len(views)) if scored else None,
        agreement=agreeing / max(1, len(views) - 1),
        found=statement is not None,
        words=len(words),
        prominence=statement.height / side.document.tallest if statement and statement.height else 0,
        echo=set(words) <= set(words_in(asked.text)),
        needs_reading=asked.is_about_print,
        yes_or_no=is_yes_or_no(winner.text),
        number_unconfirmed=bool(figures_in(winner.text)) and not (statement and statement.is_clear),
        poor_photo=side.picture_fault is not None,
        baseless=no_answer or (side.picture_fault == Fault.DARK and not statement),
        in_part=statement is not None and not statement.is_whole,
        share=sum(normalise(each.text) == answer for each in candidates) / max(1, len(candidates)),
    )
