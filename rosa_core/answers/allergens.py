"""Allergens, diets and whether a thing is safe. The print is said, and never a yes or a no.

Not finding a word is no proof that it is absent, so only a claim that the print makes itself can reassure.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
_NOT_SAFETY = (Topic.EXPIRY, Topic.COOKING, Topic.STORAGE, Topic.READ, Topic.PRICE, Topic.MOST, Topic.TIMING)


@dataclass(frozen=True)
class _Mention:
    statement: Statement
    word: str
    is_denied: bool  # as in "nut free"
    is_what_was_asked: bool


def is_about_safety(asked: Asked) -> bool:
    """Whether a yes or a no could harm. "Is this chicken or fish?" only asks what it is."""
    if asked.says("question.allergens"):
        return True
    is_dose = asked.topic == Topic.DOSE and bool(
        figures_in(asked.text) or ages_in(asked.text)
    )  # "Can I give her 10 mL?"
    if asked.topic in _NOT_SAFETY or is_dose:
        return False
    if asked.says("question.allergy") or (asked.is_yes_or_no and asked.says("question.safety")):
        return True
    is_closed = asked.is_yes_or_no or not asked.says("question.which")
    is_choice = asked.says("question.either") and not asked.says("question.holding")
    return (
        bool(_groups_in(asked.text, asked.language)) and is_closed and not is_choice and asked.topic != Topic.IDENTITY
    )


def is_verdict(text: str) -> bool:
    """Whether a model's text says what a thing is free of, holds or is fit for."""
    speaks_of = bool(_groups_in(text)) or any(
        cues(f"synonyms.{name}").occur_in(text) for name in ("sugar", "alcohol", "caffeine")
    )
    is_claim = any(cues(key).occur_in(text) for key in ("words.negation", "words.negation_after", "print.contains"))
    is_diet = any(cues(f"allergens.{diet}").occur_in(text) for diet in _DIETS)
    return (speaks_of and is_claim) or is_diet or cues("words.verdict").occur_in(text)


def find_safety(asked: Asked, document: Document) -> Finding:
    groups = _groups_in(asked.text, asked.language)
    if not groups and asked.says("question.allergens"):
        groups = [name for name in names_in("allergens") if name not in (*_DIETS, "meat", "pork")]
        thing = asked.say("safety.allergens")
    elif groups:
        spans = [
            span
            for group in groups
            for key in ("allergens", "members")
            for span in cues(f"{key}.{group}", asked.language).spans(asked.text)
        ]
        thing = _listed(asked, [asked.text[start:end].lower() for start, end in sorted(spans)])
        thing = asked.say(f"safety.{groups[0]}") if groups[0] in _DIETS else thing
    else:
        return _other_safety(asked, document)

    mentions = [each for statement in document.statements for each in _mentions(statement, groups, asked)]
    present = [each for each in mentions if not each.is_denied]
    claims = [each for each in mentions if each.is_denied and each.is_what_was_asked and each.statement.is_clear]
    if present:
        return _present(asked, present, claims)
    if claims and _covers(groups, claims):
        declared = [each for each in document.statements if _declares(each) and each.is_clear]
        quotes = _in_order(document, [*(each.statement for each in claims), *declared])
        return Finding(Certainty.SURE, claims[0].statement.text, quotes, before=asked.say("answer.label_says"))
    has_list = any(cues("names.ingredients").occur_in(each.text) for each in document.statements)
    sentences = (
        asked.say("safety.none_of_many" if thing.endswith("s") else "safety.none_of_one", thing=thing),
        asked.say("safety.offer" if has_list else "missing.ingredients"),
    )
    return Finding(Certainty.CANNOT_TELL, "", before=" ".join(sentences))


def _groups_in(text: str, language: str | None = None) -> list[str]:
    return [
        name
        for name in names_in("allergens")
        if any(
            cues(f"{key}.{name}", language).occur_in(cues(f"not_members.{name}").blanked(text))
            for key in ("allergens", "members")
        )
    ]


def _mentions(statement: Statement, groups: Sequence[str], asked: Asked) -> Iterator[_Mention]:
    text, lead = statement.text, statement.lead.text if statement.lead else ""
    related = {other for group in groups for other in (group, *_TAKES_IN.get(group, ()))}
    is_warning = cues("print.may_contain").occur_in(f"{lead} {text}")
    if "peanuts" in groups and is_warning:
        related.add("nuts")
    for group in sorted(related):
        plain = cues(f"not_members.{group}").blanked(text)
        names = cues(f"allergens.{group}").spans(plain)
        for start, end in _joined(sorted({*names, *cues(f"members.{group}").spans(plain)})):
            negated = _is_denied(f"{lead} {text[:start]}", text[end:]) and not is_warning
            is_named = any(start <= first < end for first, _ in names) and group in groups
            if group in _DIETS and (start, end) in names:  # "suitable for vegans" reassures, and "not suitable" warns
                negated = not is_negated(f"{lead} {text[:start]}", "")
                if not is_named:
                    continue
            yield _Mention(
                statement, text[start:end], negated, is_named or text[start:end].lower() in asked.text.lower()
            )


def _joined(spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Neighbours are one ingredient: "parmesan cheese"."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and start <= joined[-1][1] + 1:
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


def _covers(groups: Sequence[str], claims: Sequence[_Mention]) -> bool:
    """A claim about one allergen does not answer for another."""
    return all(any(group in _groups_in(each.word) for each in claims) for group in groups)


def _present(asked: Asked, present: Sequence[_Mention], claims: Sequence[_Mention]) -> Finding:
    """Short statements are said whole. From a long list, or from print that is not whole, only the words."""
    statements = list(dict.fromkeys(each.statement for each in (*present, *claims)))
    listed = [
        each for each in statements if len(each.words) > _LONG_LIST and not _declares(each) and each.text.count(",") > 2
    ]
    whole = tuple(each for each in statements if each.is_whole and each not in listed)
    if listed or any(map(_declares, whole)):  # a product's name adds nothing to those
        whole = tuple(each for each in whole if _declares(each) or any(each is claim.statement for claim in claims))
    words = list(
        {
            each.word.lower(): each for each in sorted(present, key=lambda each: each.statement.text.find(each.word))
        }.values()
    )
    sentences = []
    if named := [each.word.lower() for each in words if each.statement in listed]:
        sentences.append(asked.say("safety.ingredients_name", words=_listed(asked, named)))
    elif not whole:
        sentences.append(asked.say("safety.in_part", words=_listed(asked, [each.word.lower() for each in words])))
    if whole:
        sentences.append(asked.say("answer.label_says"))
    is_sure = not claims and any(each.statement.is_clear for each in present)
    text = _listed(asked, named) if named else whole[0].text if whole else words[0].word
    return Finding(
        Certainty.SURE if is_sure else Certainty.UNSURE, text, whole, " ".join(sentences), sources=tuple(listed)
    )


def _other_safety(asked: Asked, document: Document) -> Finding:
    """Alcohol, pregnancy, another medicine: what the print says of it, if anything."""
    subjects = asked.without("question.safe_words")
    about = [each for each in search_words(subjects, document.statements) if each.is_clear][:3]
    if not about:
        return Finding(Certainty.CANNOT_TELL, "", before=asked.say("safety.unknown"))
    return Finding(Certainty.SURE, about[0].text, tuple(about), before=asked.say("answer.label_says"))


def _declares(statement: Statement) -> bool:
    """Whether it is a "contains" or a "may contain" line."""
    is_list = cues("names.ingredients").begin(statement.text)
    declares = cues("print.contains").occur_in(statement.text) or cues("print.may_contain").occur_in(statement.text)
    return declares and not is_list and bool(_groups_in(statement.text))


def _in_order(document: Document, statements: Sequence[Statement]) -> tuple[Statement, ...]:
    return tuple(each for each in document.statements if each in statements)


def _listed(asked: Asked, words: Sequence[str]) -> str:
    *first, last = dict.fromkeys(words)
    return asked.say("answer.and", first=", ".join(first), last=last) if first else last
