from string import Formatter

import pytest

from rosa_core.language.wording import LANGUAGES, catalogue


def placeholders(language):
    return {
        (section, name): {field for _, field, _, _ in Formatter().parse(text) if field}
        for section, texts in catalogue(language).items()
        for name, text in texts.items()
    }


@pytest.mark.parametrize("language", [language for language in LANGUAGES if language != "en"])
def test_each_catalogue_has_every_sentence_with_the_same_blanks(language):
    assert placeholders(language) == placeholders("en")
