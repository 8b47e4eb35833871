"""Every sentence that a user hears, one catalogue file a language."""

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
