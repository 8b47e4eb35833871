"""Whether a line goes on from the one above. Labels seldom end a statement with a full stop, so its words must tell."""

from collections.abc import Sequence

import regex

from rosa_core.language.cues import cues
from rosa_core.language.figures import Kind, figures_in
from rosa_core.language.words import ends_sentence, sentences_in
from rosa_core.reading.layout import Box, is_instruction, is_value

ITEM = regex.compile(r"[•·▪●*–-]\s?\D|\d{1,2}[.)]\s")
_NAMED = regex.compile(r"\p{Lu}[\p{L} .]{1,24}:")
_SPLIT_KINDS = (Kind.DATE, Kind.DURATION, Kind.COUNT, Kind.MEASURE)
_SENTENCE_WORDS = 4
_TITLE = 0.5  # of the tallest print


def dangles(text: str) -> bool:
    """Whether the text cannot end where it does."""
    is_open_word = text[-1:].isalpha() and cues("words.dangling").end(text) and not regex.search(r"\p{Ll} A$", text)
    return text.endswith((",", "-", "&", ":", ";")) or text.count("(") > text.count(")") or is_open_word


def goes_on(above: Sequence[Box], below: Sequence[Box], is_apart: bool, width: float, tallest: float) -> bool:
    """`above` is the statement so far. `is_apart` says that a gap or a change of size lies between them."""
    last, new = above[-1], below[0]
    text, following = " ".join(box.text for box in above).strip(), " ".join(box.text for box in below).strip()
    if not last.text or not new.text:
        # What stands beside an unread line is a fragment if it looks like one.
        is_fragment = dangles(text) or _is_full(last, new, width) if last.text else following[:1].islower()
        return not is_apart and is_fragment and not ends_sentence(last.text) and bool(last.text or new.text)
    if ends_sentence(text) or ITEM.match(following):
        return False
    if text.endswith(":"):
        # Otherwise it stays a heading, which each statement under it keeps.
        leads_one = len(text.split()) > 3 or not is_instruction(following)
        return leads_one and not _NAMED.match(following) and not cues("words.negation").occur_in(last.text)
    if dangles(text):
        # Losing a "not" is worse than joining too much, so only a greeting's comma ends at a gap.
        return not is_apart or text[-1].isalpha() or following[0].islower()
    if _splits_figure(text, following):
        return not is_apart
    if _NAMED.match(following) or (is_instruction(following) and following[0].isupper()):
        return False
    if following[0].islower() or following[0] == "(":
        return not is_apart or abs(new.y - last.y) < 1.3 * max(last.height, new.height)
    if cues("words.negation_after").begin(following) and len(following.split()) == 1:
        return True
    if _is_stacked_name(above, new, tallest):
        return True
    if is_apart:
        return False
    if following.isupper() and cues("words.linking").begin(following):
        return True
    if _is_running(sentences_in(text)[-1]) and _is_full(last, new, width):
        has_no_case = (text.isupper() or not following[0].isalpha()) and not is_value(following)
        return has_no_case or _is_running(following) or ends_sentence(following)
    return False


def row_goes_on(over: Sequence[str], below: Sequence[str], columns: int) -> bool:
    """In a table a new row is the rule, so a cell must plainly be unfinished, or the row must have cells missing."""
    is_open = [dangles(text) and not text.endswith(":") for text in over]
    if any(map(is_value, over)):
        return False
    if len(below) == 1 and is_open[0]:
        return True
    if len(below) < columns:
        return all(text[:1].islower() or cues("words.linking").begin(text) for text in below)
    starts_afresh = is_value(below[-1]) or all(text[:1].isupper() and not text.isupper() for text in below)
    return any(is_open) and not starts_afresh


def runs_over(text: str, following: str) -> bool:
    """Whether a sentence goes on at the top of the next column."""
    is_unfinished = len(text.split()) > 2 and not ends_sentence(text)
    return is_unfinished and (following[:1].islower() or (dangles(text) and text[-1].isalpha()))


def _splits_figure(text: str, following: str) -> bool:
    """As a line that ends in "7" does, before one that starts with "February"."""
    last = " ".join(text.split()[-3:])
    figures = figures_in(f"{last} {following}")
    return any(each.start < len(last) < each.end and each.kind in _SPLIT_KINDS for each in figures)


def _is_running(text: str) -> bool:
    """Whether it is running text, which wraps, and not a name or a name with its value."""
    small_words = len(cues("words.empty").spans(text))
    return len(text.split()) >= _SENTENCE_WORDS and (is_instruction(text) or text.count(",") > 1 or small_words > 2)


def _is_full(last: Box, new: Box, width: float) -> bool:
    """Whether the new line's first word would not have fitted on the last."""
    word = (new.right - new.left) * (len(new.text.split()[0]) + 1) / len(new.text) if new.text else 3 * new.height
    return last.right - last.left + word > width and len(last.text.split()) > 2


def _is_stacked_name(above: Sequence[Box], new: Box, tallest: float) -> bool:
    """A name in large type is often set close, a word or two to a line."""
    small, large = sorted((above[-1].height, new.height))
    is_close = new.y - above[-1].y < 0.62 * (small + large) and large < 1.8 * small
    is_alike = above[-1].text.isupper() == new.text.isupper() or new.y - above[-1].y < 0.5 * (small + large)
    is_large = (
        box.height >= _TITLE * tallest and len(box.text.split()) <= 2 and not figures_in(box.text)
        for box in (*above, new)
    )
    return is_close and is_alike and len(above) < 3 and all(is_large)
