"""The words and sentences of a text."""

import threading
from functools import cache

import regex
import snowballstemmer

from rosa_core.language.cues import cues, folded, listed, names_in
from rosa_core.language.wording import LANGUAGES

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*|\d+(?:[.,:/-]\d+)*|\p{No}")
_APOSTROPHE = regex.compile(r"(?<=\p{L})'(?=\p{L})")
_SENTENCE_END = regex.compile(r"(?<=[.!?]['\")]?)\s+(?=[^\p{Ll}])|(?<=。)")
_NO_END = regex.compile(r"(?:^|\s)\p{Lu}\.$|\.\p{L}\.$|^\W*\d{1,2}\.$")  # an initial, "p.m." or a step's number
_of_this_thread = threading.local()


def words_in(text: str) -> list[str]:
    """Lowercase words without accents. A number stays in one piece, or a part of it could pass for printed."""
    return _WORD.findall(_APOSTROPHE.sub("", folded(text)))


def sentences_in(text: str) -> list[str]:
    sentences: list[str] = []
    for part in filter(None, _SENTENCE_END.split(text)):
        # "2. 5 mL" is a number with a gap in it.
        if sentences and (not ends_sentence(sentences[-1]) or (sentences[-1][-2:-1].isdigit() and part[0].isdigit())):
            sentences[-1] += f" {part}"
        else:
            sentences.append(part)
    return sentences


def ends_sentence(text: str) -> bool:
    text = text.rstrip("'\") ")
    is_short_form = text.endswith(".") and (_NO_END.search(text) or cues("words.abbreviation").end(text))
    return text.endswith((".", "!", "?", "。")) and not is_short_form


def clause(text: str) -> str:
    return text.strip().rstrip(".,;: ")


def is_refusal(answer: str) -> bool:
    """Whether a model's answer says that it has none, in a word or anywhere in a sentence."""
    return cues("words.refusing").occur_in(answer) or not words_in(cues("words.refusal").blanked(answer))


def is_yes_or_no(answer: str) -> bool:
    opening = regex.split(r"[,.!;]", answer)[0]
    return cues("words.yes_or_no").begin(opening) and len(words_in(opening)) == 1


def notions_in(text: str, language: str | None = None) -> set[str]:
    """What a text names, in a form that its other spellings share: "carbs" and "Carbohydrate" are one notion."""
    notions = set()
    for name in names_in("synonyms"):
        if (synonyms := cues(f"synonyms.{name}", language)).occur_in(text):
            notions.add(name)
            text = synonyms.blanked(text)
    content = words_in(cues("words.empty", language).blanked(text))
    return notions | {_stem(word) for word in content if len(word) > 1 or word.isdigit()}


def language_of(question: str, default: str) -> str:
    """The language with the most of the question's small words. A question need not be in the page's language."""
    words = set(words_in(question))
    return max(LANGUAGES, key=lambda code: (len(words & _small_words(code)), code == default))


@cache
def _small_words(language: str) -> set[str]:
    return set(map(folded, listed("words.empty", language)))


def _stem(word: str) -> str:
    """Print gives no language, so every word goes through each language's stemmer, the same way on both sides."""
    if not hasattr(_of_this_thread, "stemmers"):  # they hold state
        _of_this_thread.stemmers = [snowballstemmer.stemmer(listed("words.stemmer", code)[0]) for code in LANGUAGES]
    for stemmer in _of_this_thread.stemmers:
        word = stemmer.stemWord(word)
    return word
