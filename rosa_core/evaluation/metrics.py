"""Scores of one answer against its references. Each takes raw strings and gives 0 to 1."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from rosa_core.language import normaliser

UNANSWERABLE = "unanswerable"
_MATCHES_FOR_FULL_CREDIT = 3

normalise = lru_cache(maxsize=16384)(normaliser.normalise)  # each reference is scored many times


def vqa_accuracy(answer: str, references: Sequence[str]) -> float:
    """Credit for agreeing with three references, averaged over leaving each reference out in turn."""
    matches = [normalise(reference) == normalise(answer) for reference in references]
    total = sum(matches)
    credit = sum(min(total - left_out, _MATCHES_FOR_FULL_CREDIT) for left_out in matches)
    return credit / (_MATCHES_FOR_FULL_CREDIT * len(matches))


def can_give_full_accuracy(references: Sequence[str]) -> bool:
    """With three references or fewer even a perfect answer scores under 1, so accuracy is not reported."""
    return len(references) > _MATCHES_FOR_FULL_CREDIT


def exact_match(answer: str, references: Sequence[str]) -> float:
    """Whether the answer is the most frequent reference, or one of those tied for it."""
    return float(normalise(answer) in commonest(references))


def supported(answer: str, references: Sequence[str]) -> float:
    """Whether the answer's words contain a reference's or are contained in one, "unanswerable" aside."""
    words, *others = (set(normalise(text).split()) for text in (answer, *references))
    empty: tuple[set[str], ...] = (set(), {UNANSWERABLE})
    return float(words not in empty and any(words <= other or other <= words for other in others if other not in empty))


def heard(spoken: str, references: Sequence[str]) -> float | None:
    """Whether the spoken reply holds every word of an answer that three references give, or any of fewer references.

    None if there is no such answer.
    """
    least = _MATCHES_FOR_FULL_CREDIT if can_give_full_accuracy(references) else 1
    counts, words = Counter(map(normalise, references)), set(normalise(spoken).split())
    agreed = [answer for answer, count in counts.items() if count >= least and answer not in ("", UNANSWERABLE)]
    return float(any(set(answer.split()) <= words for answer in agreed)) if agreed else None


def is_unanswerable(references: Sequence[str]) -> bool:
    """Whether most references say that the question cannot be answered."""
    return 2 * sum(normalise(reference) == UNANSWERABLE for reference in references) > len(references)


def commonest(references: Sequence[str]) -> list[str]:
    """The most frequent normalised references."""
    counts = Counter(map(normalise, references))
    most = max(counts.values())
    return [reference for reference, count in counts.items() if count == most]
