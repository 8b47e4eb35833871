"""Allergens, diets and whether a thing is safe. The print is said, and never a yes or a no.

Not finding a word is no proof that it is absent, so only a claim that the print makes itself can reassure.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rosa_core.answers.aloud import aside
from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.grounding import is_negated
from rosa_core.answers.search import search_words
from rosa_core.language.ages import ages_in
from rosa_core.language.cues import cues, names_in
from rosa_core.language.figures import figures_in
from rosa_core.reading.document import Document, Statement

_FLESH = ("meat", "pork", "fish", "shellfish")
# Someone who avoids one of these must hear of the others too.
_TAKES_IN = {
    "nuts": ("peanuts",),
    "gluten": ("wheat",),
    "lactose": ("milk",),
    "meat": ("pork",),
    "vegetarian": _FLESH,
    "vegan": (*_FLESH, "milk", "lactose", "eggs"),
}
_DIETS = ("vegetarian", "vegan")
_LONG_LIST = 8  # words, from which the members are picked out
_NOT_SAFETY = (Topic.COOKING, Topic.STORAGE, Topic.READ, Topic.PRICE, Topic.MOST, Topic.TIMING)


@dataclass(frozen=True)
class _Mention:
    statement: Statement
    word: str
    is_denied: bool  # as in "nut free"
    is_what_was_asked: bool


def is_about_safety(asked: Asked) -> bool:
    """Whether a yes or a no could harm. "Is this chicken or fish?" only asks what it is."""
    names_allergen, says = bool(_groups_in(asked.text, asked.language)), asked.says
    if says("question.allergens"):
        return True
    if asked.topic == Topic.EXPIRY:  # "Is this milk still safe?"
        return False
    if names_allergen and (says("question.allergy") or (asked.is_yes_or_no and says("question.safety"))):
        return True
    if asked.topic == Topic.DOSE:  # "Can I take it with wine?" is, and "Can I give her 10 mL?" asks for the dose
        return asked.is_yes_or_no and says("question.safety") and not (figures_in(asked.text) or ages_in(asked.text))
    if asked.topic in _NOT_SAFETY:
        return False
    if says("question.allergy") or (asked.is_yes_or_no and says("question.safety")):
        return True
    is_choice = says("question.either") or (says("question.which") and not asked.is_follow_up)
    return names_allergen and asked.topic in (None, Topic.INGREDIENTS) and (says("question.holding") or not is_choice)


def may_guess(asked: Asked) -> bool:
    """Whether a model's yes or no may be passed on, however the question was put."""
    return not (_groups_in(asked.text) or asked.says("question.safety"))


def is_verdict(text: str) -> bool:
    """Whether a model's text says what a thing is free of, holds or is fit for."""

    def says(*keys: str) -> bool:
        return any(cues(key).occur_in(text) for key in keys)

    speaks_of = bool(_groups_in(text)) or says("synonyms.sugar", "synonyms.alcohol", "synonyms.caffeine")
    is_claim = says("words.negation", "words.negation_after", "print.contains")
    return (speaks_of and is_claim) or says("words.verdict", *(f"allergens.{diet}" for diet in _DIETS))


def find_safety(asked: Asked, document: Document) -> Finding:
    named = _groups_in(asked.text, asked.language)
    if not named and not asked.says("question.allergens"):
        return _other_safety(asked, document)
    groups = named or [name for name in names_in("allergens") if name not in (*_DIETS, "meat", "pork")]
    mentions = [each for statement in document.statements for each in _mentions(statement, groups, asked)]
    claims = [each for each in mentions if each.is_denied and each.is_what_was_asked and each.statement.is_clear]
    if present := [each for each in mentions if not each.is_denied]:
        return _present(asked, present, claims)
    # A claim about one allergen does not answer for another.
    if claims and all(any(group in _groups_in(each.word) for each in claims) for group in groups):
        claimed = [each.statement for each in claims]
        quotes = tuple(each for each in document.statements if each in claimed or (_declares(each) and each.is_clear))
        return Finding(Certainty.SURE, claimed[0].text, quotes, before=asked.say("answer.label_says"))
    thing = _as_asked(asked, named)
    not_found = asked.say("safety.none_of_many" if thing.endswith("s") else "safety.none_of_one", thing=thing)
    offer = asked.say("safety.offer" if cues("names.ingredients").occur_in(document.text) else "missing.ingredients")
    return Finding(Certainty.CANNOT_TELL, "", before=f"{not_found} {offer}")


def _groups_in(text: str, language: str | None = None) -> list[str]:
    return [group for group in names_in("allergens") if _spans(text, group, language)]


def _spans(text: str, group: str, language: str | None = None) -> list[tuple[int, int]]:
    """Where the text names the allergen or one of its members."""
    plain = cues(f"not_members.{group}").blanked(text)
    spans = {span for key in ("allergens", "members") for span in cues(f"{key}.{group}", language).spans(plain)}
    return _joined(sorted(spans), text)


def _as_asked(asked: Asked, groups: Sequence[str]) -> str:
    """What was looked for, in the question's own words."""
    if not groups or groups[0] in _DIETS:
        return asked.say(f"safety.{groups[0] if groups else 'allergens'}")
    spans = sorted(span for group in groups for span in _spans(asked.text, group, asked.language))
    return _listed(asked, [asked.text[start:end].lower() for start, end in spans])


def _mentions(statement: Statement, groups: Sequence[str], asked: Asked) -> list[_Mention]:
    text, lead = statement.text, statement.lead.text if statement.lead else ""
    is_warning = cues("print.may_contain").occur_in(f"{lead} {text}")
    related = {other for group in groups for other in (group, *_TAKES_IN.get(group, ()))}
    if "peanuts" in groups and is_warning:  # "may contain nuts" is meant to cover them
        related.add("nuts")
    mentions = []
    for (start, end), group in sorted((span, each) for each in related for span in _spans(text, each)):
        word, before, after = text[start:end], f"{lead} {text[:start]}", text[end:]
        is_own_name = cues(f"allergens.{group}").occur_in(word)
        if group in _DIETS and is_own_name:  # "suitable for vegans" reassures, and "not suitable" warns
            is_denied = not is_negated(before, "")
        else:
            is_denied = _is_denied(before, after) and not is_warning
        is_asked = (is_own_name and group in groups) or word.lower() in asked.text.lower()
        mentions.append(_Mention(statement, word, is_denied, is_asked))
    return mentions


def _joined(spans: Sequence[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Neighbours are one ingredient: "parmesan cheese", "harina de trigo"."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and not cues("words.of").blanked(text[joined[-1][1] : start]).strip():
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def _is_denied(before: str, after: str) -> bool:
    """A denial reaches no further than the next "contains", and two of them cancel out: "not gluten free"."""
    starts = [
        end
        for start, end in cues("print.contains").spans(before)
        if not cues("words.negation").occur_in(before[max(0, start - 12) : start])
    ]
    before = before[max(starts, default=0) :]
    if cues("names.ingredients").occur_in(before):
        before = before.rpartition(",")[2]
    return is_negated(before, "") != (is_negated("", after) or _shares_free(after))


def _shares_free(after: str) -> bool:
    """As "gluten" does in "gluten and dairy free"."""
    for name in names_in("allergens"):
        after = cues(f"allergens.{name}").blanked(after)
    rest = cues("words.and").blanked(after)
    return rest != after and is_negated("", rest.replace(",", " "))


def _present(asked: Asked, present: Sequence[_Mention], claims: Sequence[_Mention]) -> Finding:
    """Short statements are said whole. From a long list, or from print that is not whole, only the words."""
    holding = list(dict.fromkeys(each.statement for each in present))
    lists = [each for each in holding if _is_long_list(each)]
    whole = [each for each in holding if each.is_whole and each not in lists]
    if lists or any(map(_declares, whole)):  # a product's name adds nothing to those
        whole = list(filter(_declares, whole))
    quotes = tuple(dict.fromkeys([*whole, *(each.statement for each in claims)]))

    words = _listed(asked, [each.word.lower() for each in present if each.statement in lists or not lists])
    key = "safety.ingredients_name" if lists else "" if whole else "safety.in_part"
    sentences = [asked.say(key, words=words) if key else "", asked.say("answer.label_says") if quotes else ""]
    certainty = Certainty.SURE if not claims and any(each.is_clear for each in holding) else Certainty.UNSURE
    text = words if key else whole[0].text
    return Finding(certainty, text, quotes, " ".join(filter(None, sentences)), sources=tuple(lists))


def _is_long_list(statement: Statement) -> bool:
    return len(statement.words) > _LONG_LIST and statement.text.count(",") > 2 and not _declares(statement)


def _other_safety(asked: Asked, document: Document) -> Finding:
    """Alcohol, pregnancy, another medicine: what the print says of it, if anything."""
    subjects = asked.without("question.safe_words")
    about = [each for each in search_words(subjects, document.statements) if each.is_clear][:3]
    if not about:
        warnings = [each for each in document.statements if cues("names.warnings").occur_in(each.text)]
        return Finding(Certainty.CANNOT_TELL, "", before=asked.say("safety.unknown"), after=aside(asked, warnings))
    return Finding(Certainty.SURE, about[0].text, tuple(about), before=asked.say("answer.label_says"))


def _declares(statement: Statement) -> bool:
    """Whether it is a "contains" or a "may contain" line."""
    is_list = cues("names.ingredients").begin(statement.text)
    declares = cues("print.contains").occur_in(statement.text) or cues("print.may_contain").occur_in(statement.text)
    return declares and not is_list and bool(_groups_in(statement.text))


def _listed(asked: Asked, words: Sequence[str]) -> str:
    *first, last = dict.fromkeys(words)
    return asked.say("answer.and", first=", ".join(first), last=last) if first else last
