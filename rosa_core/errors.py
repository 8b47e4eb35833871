"""The one error that is meant for display."""

from rosa_core.language.wording import say


class RosaError(Exception):
    """A wording key and its values, put into the user's language at the edge."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    def sentence(self, language: str = "en") -> str:
        return say(self.key, language, **self.values)

    def __str__(self) -> str:
        return self.sentence()
