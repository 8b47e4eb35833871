"""Gathering what speaks for and against an answer."""

from collections.abc import Sequence

from rosa_core.decoding.answer import Evidence
from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.numbers import Support, check_numbers, units_asked
from rosa_core.decoding.selection import favourites, pool
from rosa_core.decoding.words import is_number, is_one_of, is_printed, mentions, tokens
from rosa_core.photo.observation import Observation
from rosa_core.text import normalise

_RIVAL_SHARE = 0.5  # of the winner's pooled probability


def gather(winner: Candidate, candidates: Sequence[Candidate], question: str, seen: Observation) -> Evidence:
    answer, words = normalise(winner.text), tokens(winner.text)
    views = {candidate.view for candidate in candidates}
    agreeing = sum(view != winner.view and other == answer for view, other in favourites(candidates).items())
    scored = any(candidate.score is not None for candidate in candidates)
    support = check_numbers(winner.text, question, seen.passages).support
    yes_or_no = is_one_of(answer, "yes_or_no")
    found = not yes_or_no and is_printed(winner.text, seen.texts)
    no_answer = not answer or not winner.finished or is_one_of(answer, "refusal")
    return Evidence(
        probability=min(1.0, _pooled(winner, candidates) / len(views)) if scored else None,
        agreement=agreeing / max(1, len(views) - 1),
        found=found,
        words=len(words),
        prominence=_prominence(words, seen) if found else 0,
        echo=set(words) <= set(tokens(question)),
        needs_reading=mentions(question, "reading") or bool(units_asked(question)),
        yes_or_no=yes_or_no,
        number_unconfirmed=support >= Support.UNCONFIRMED,
        poor_photo=seen.is_poor,
        baseless=no_answer or support == Support.MISPLACED or (seen.is_dark and not found),
    )


def strong_rival(winner: Candidate, candidates: Sequence[Candidate], question: str, seen: Observation) -> str | None:
    """Another reading that the user should hear of: the finder's number, or an answer nearly as likely."""
    if printed := check_numbers(winner.text, question, seen.passages).rival:
        return printed
    words, least = set(tokens(winner.text)), _RIVAL_SHARE * _pooled(winner, candidates)
    for entry in pool(candidates):
        other = set(tokens(entry.answer))
        if entry.total < least or other <= words or words <= other or is_one_of(entry.answer, "refusal"):
            continue
        # A doubtful number is worth naming only beside a number, and never if it belongs to another unit.
        support = check_numbers(entry.best.text, question, seen.passages).support
        if support <= Support.CONFIRMED or (support == Support.UNCONFIRMED and any(map(is_number, words))):
            return entry.best.text
    return None


def _prominence(words: Sequence[str], seen: Observation) -> float:
    telling = [word for word in words if len(word) > 2] or words
    holding = (each for each in seen.passages if any(is_printed(word, [each.text]) for word in telling))
    return max((each.height for each in holding), default=0) / max(each.height for each in seen.passages)


def _pooled(winner: Candidate, candidates: Sequence[Candidate]) -> float:
    return sum(entry.total for entry in pool(candidates) if entry.answer == normalise(winner.text))
