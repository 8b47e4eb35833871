"""Cue words: the lists in cues/, which tell what a question asks and what print is about. They are never spoken.

A question is matched against the lists of its own language. Print is matched against those of every language, since a
label need not be in its reader's.
"""

import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import regex

from rosa_core.language.wording import LANGUAGES

_FOLDER = Path(__file__).with_name("cues")
_PLAIN_MARKS = str.maketrans("’‘−–—⁄", "''---/")


class Cues:
    """Phrases, found as whole words whatever their case, accents and spacing. A final * stands for any ending."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.phrases = sorted(set(map(folded, phrases)), key=lambda phrase: (-len(phrase), phrase))
        self.pattern = f"(?:{'|'.join(map(_pattern, self.phrases)) or '(?!)'})"
        self._regex = regex.compile(self.pattern)

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in self._regex.finditer(folded(text))]

    def occur_in(self, text: str) -> bool:
        return bool(self._regex.search(folded(text)))

    def begin(self, text: str) -> bool:
        return any(not any(map(str.isalnum, text[:start])) for start, _ in self.spans(text)[:1])

    def end(self, text: str) -> bool:
        return any(not any(map(str.isalnum, text[end:])) for _, end in self.spans(text)[-1:])

    def blanked(self, text: str) -> str:
        """The text with spaces in place of these phrases."""
        for start, end in self.spans(text):
            text = text[:start] + " " * (end - start) + text[end:]
        return text

    def replaced(self, text: str, by: str) -> str:
        for start, end in reversed(self.spans(text)):
            text = text[:start] + by + text[end:]
        return text


@cache
def cues(key: str, language: str | None = None) -> Cues:
    """The list at `section.name`, in one language or in all. A list that is missing is empty."""
    return Cues(phrase for code in ([language] if language else LANGUAGES) for phrase in listed(key, code))


def listed(key: str, language: str) -> list[str]:
    section, name = key.split(".")
    return [phrase.strip() for phrase in lexicon(language)[section].get(name, "").split(",") if phrase.strip()]


def names_in(section: str) -> list[str]:
    """The names of a section's lists, in the order of the file."""
    return list(lexicon("en")[section])


@cache
def lexicon(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((_FOLDER / f"{language}.toml").read_text(encoding="utf-8"))


def folded(text: str) -> str:
    """Lowercase and without accents, character for character, so that a position holds in the text too."""
    return text.lower() if text.isascii() else "".join(map(_folded_character, text.translate(_PLAIN_MARKS)))


@lru_cache(maxsize=4096)
def _folded_character(character: str) -> str:
    return unicodedata.normalize("NFD", character.lower())[0]


def _pattern(phrase: str) -> str:
    body = r"[\s.'/-]*".join(map(regex.escape, regex.split(r"[\s'-]+", phrase.rstrip("*"))))
    before = r"(?<!\p{L})" if phrase[0].isalpha() else ""
    after = r"\p{L}*" if phrase.endswith("*") else r"(?!\p{L})" if phrase[-1].isalpha() else ""
    return before + body + after
