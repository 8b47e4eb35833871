"""The answer normaliser, shared by voting and by metrics."""

import unicodedata

import regex

_ARTICLES = {"a", "an", "the"}
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten"
_CONTRACTIONS = (
    "ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't shouldn't wasn't weren't "
    "won't wouldn't could've should've would've i'm i've he's she's that's there's what's where's who's "
    "they'd they'll they're they've we've you'd you'll you're you've ma'am o'clock"
)
_SPELLINGS = {
    "none": "0",
    **{word: str(value) for value, word in enumerate(_NUMBER_WORDS.split())},
    **{word.replace("'", ""): word for word in _CONTRACTIONS.split()},
}
_PLAIN_MARKS = str.maketrans("’‘−–⁄", "''--/")
# Folding would make 102 of 10², and 11/2 of 1½; and a word of the trade mark sign.
_FOLDABLE = regex.compile(r"[^\p{No}™]+")
_SILENT = regex.compile(r"\p{Cf}|(?<=\p{L})\.(?=\p{L})")
_BARE_DECIMAL = regex.compile(r"(?<![\p{L}\p{M}\p{N}.,])(?=[.,]\d)")
_WORD = regex.compile(
    r"""(?: [\p{L}\p{M}\p{N}\p{Sc}%&\#°]
          | (?<=\d) [.,:/'٫٬·] (?=\d)                       # inside a number
          | (?<=\p{L}) \. (?=\d)                            # "mg.5" may be a half
          | (?<![\p{L}\p{M}\p{N}%°-]) - (?=\p{Sc}?\d)       # a minus sign
          | (?<=\p{L}) ' (?=\p{L})
        )+""",
    regex.VERBOSE,
)


def normalise(text: str) -> str:
    """Lowercase words, in any script, without articles or punctuation. Different numbers stay different.

    This follows the VQA benchmarks, except that marks which give a number its value are kept ("1,5" is not "15"), and
    so is an article that ends the answer ("vitamin A").
    """
    text = _FOLDABLE.sub(lambda run: _folded(run[0]), text).translate(_PLAIN_MARKS)
    words = _WORD.findall(_BARE_DECIMAL.sub("0", _SILENT.sub("", text)))
    words = [word for word in words[:-1] if word not in _ARTICLES] + words[-1:]
    return " ".join(_SPELLINGS.get(word, word) for word in words)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
