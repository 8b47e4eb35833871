"""Every sentence that a user hears, one catalogue file a language."""

import re
import tomllib
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("sentences")
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


@cache
def catalogue(language: str) -> dict[str, dict[str, str]]:
    """The sentences of a language, by section and name."""
    return tomllib.loads((_FOLDER / f"{language}.toml").read_text(encoding="utf-8"))


def say(key: str, language: str = "en", /, **values: object) -> str:
    """The sentence at `section.name`, filled in."""
    section, name = key.split(".")
    return catalogue(language)[section][name].format(**values)


def printable(text: str) -> str:
    """Without control characters or direction overrides: a code, a file or a model must not command a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text)
