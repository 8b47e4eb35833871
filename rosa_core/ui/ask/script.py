"""A message for the page: paragraphs as printed, each also pronounced for a voice and for a screen reader."""

import textwrap
from collections.abc import Sequence
from typing import Any

from rosa_core.answers.answer import Answer
from rosa_core.language.pronunciation import pronounced
from rosa_core.language.words import sentences_in

_LONGEST_PIECE = 200  # characters; browsers break off longer ones


def script(paragraphs: Sequence[str], asides: Sequence[str], language: str) -> list[dict[str, Any]]:
    """With nothing else to say, an aside is the message."""
    texts = [(text, False) for text in paragraphs if text]
    texts += [(text, bool(texts)) for text in asides if text]
    return [
        {
            "text": text,
            "is_aside": is_aside,
            "voice": _pieces(pronounced(text, language)),
            "reader": pronounced(text, language, in_words=False),
        }
        for text, is_aside in texts
    ]


def with_script(answer: Answer, language: str) -> dict[str, Any]:
    gist = answer.spoken.removesuffix(answer.aside).strip()
    return {**answer.as_dict(), "script": script(gist.split("\n\n"), [answer.aside], language)}


def _pieces(text: str) -> list[str]:
    """A sentence each, since that is where a reading resumes."""
    sentences = (sentence for line in text.splitlines() for sentence in sentences_in(line))
    return [piece for each in sentences for piece in textwrap.wrap(each, _LONGEST_PIECE, break_on_hyphens=False)]
