"""What a question asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

import regex

from rosa_core.answers.meaning import Meaning
from rosa_core.language.cues import cues, folded, listed, names_in
from rosa_core.language.wording import say
from rosa_core.language.words import language_of, notions_in


class Topic(StrEnum):
    """The lists under `asks` in the cue files."""

    READ = auto()
    APPEARANCE = auto()
    PASSWORD = auto()
    NETWORK = auto()
    PRESSURE = auto()
    STRENGTH = auto()
    MOST = auto()
    TIMING = auto()
    STORAGE = auto()
    EXPIRY = auto()
    DOSE = auto()
    MADE = auto()
    COOKING = auto()
    DUE = auto()
    ARRIVAL = auto()
    DEPARTURE = auto()
    APPOINTMENT = auto()
    TOTAL = auto()
    WEIGHT = auto()
    PRICE = auto()
    PACK = auto()
    PHONE = auto()
    TEMPERATURE = auto()
    SENDER = auto()
    ADDRESSEE = auto()
    INGREDIENTS = auto()
    WARNINGS = auto()
    DIRECTIONS = auto()
    DATE = auto()
    TIME = auto()
    DURATION = auto()
    DISPLAY = auto()
    IDENTITY = auto()
    AMOUNT = auto()


_SAME_QUESTION, _PERHAPS = 0.78, 0.55  # cosine with an example question
_WHOLE = (Topic.DISPLAY, Topic.IDENTITY, Topic.DATE, Topic.AMOUNT)
_READ_WORDS = 12
_VAGUE = (None, Topic.DATE, Topic.TIME, Topic.DURATION, Topic.AMOUNT)


@dataclass(frozen=True)
class Asked:
    text: str
    language: str  # of the question
    reply_language: str
    topic: Topic | None
    subjects: frozenset[str]  # the notions that it names, apart from the topic's own words
    own_name: frozenset[str]  # what it calls the thing in the photo: "this milk"
    perhaps: Topic | None = None  # what it seems to be about, where its words do not say
    is_first: bool = True  # about this photo
    is_of_medicine: bool = False  # the thing is one
    is_about_medicine: bool = False  # the thing or the question says so

    def says(self, key: str) -> bool:
        return cues(key, self.language).occur_in(self.text)

    def about(self, topic: Topic) -> "Asked":
        return replace(self, topic=topic, subjects=frozenset(), perhaps=None)

    def without(self, key: str) -> "Asked":
        """The question with a list's words taken out of its subjects."""
        rest = cues(key, self.language).blanked(self.text)
        return replace(self, subjects=frozenset(notions_in(rest, self.language) & (self.subjects | self.own_name)))

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.reply_language, **values)

    @property
    def known_subjects(self) -> frozenset[str]:
        """Those that the cue files list, such as a nutrient or a seat. They outweigh the words around them."""
        return self.subjects & set(names_in("synonyms"))

    @property
    def as_price(self) -> "Asked | None":
        """What was paid for something may be the total, or the price of one item."""
        if self.topic != Topic.TOTAL or not self.says("question.charged_for"):
            return None
        return replace(self.without("question.charged_for"), topic=Topic.PRICE)

    @property
    def is_yes_or_no(self) -> bool:
        parts = regex.split(r"[,.;?!¿]", cues("question.polite", self.language).blanked(self.text))
        opening = cues("question.yes_or_no", self.language)
        return any(map(opening.begin, parts)) and not any(map(cues("question.which", self.language).begin, parts))

    @property
    def is_follow_up(self) -> bool:
        return cues("words.follow_up", self.language).begin(self.text)

    @property
    def is_about_print(self) -> bool:
        return self.says("question.print") or self.topic not in (None, Topic.IDENTITY, Topic.APPEARANCE, Topic.AMOUNT)

    @property
    def is_about_looks(self) -> bool:
        return self.topic == Topic.APPEARANCE and not self.says("question.print")

    @property
    def in_english(self) -> str:
        """For a model that knows no other language: the topic's own English question, where it has one."""
        examples = listed(f"examples.{self.topic}", "en") if self.language != "en" else []
        return examples[0] if examples else self.text


def understand(question: str, earlier: Sequence[str], language: str, meaning: Meaning) -> Asked:
    """A follow-up that names no topic of its own, such as "And for children?", keeps the last one."""
    asked = replace(_understood(question, language, meaning), is_first=not earlier)
    if earlier and asked.topic in (None, Topic.AMOUNT) and asked.is_follow_up:
        return replace(asked, topic=understand(earlier[-1], earlier[:-1], language, meaning).topic)
    return asked


def _understood(question: str, reply_language: str, meaning: Meaning) -> Asked:
    language = language_of(question, reply_language)
    telling = cues("question.no_topic", language).blanked(question)
    topics = [Topic(name) for name in names_in("asks") if cues(f"asks.{name}", language).occur_in(telling)]
    topic = topics[0] if topics else None
    if topic in (Topic.DATE, Topic.TOTAL) and all(
        cues(f"question.{each}", language).occur_in(question) for each in ("when", "due")
    ):
        topic = Topic.DUE  # however many words stand between the two
    if topic == Topic.READ:  # it may be asking for one part: "Read me the ingredients"
        is_long = len(question.split()) > _READ_WORDS
        topic = next((each for each in topics[1:] if each not in _WHOLE), Topic.DISPLAY if is_long else topic)
    rest = cues(f"asks.{topic}", language).blanked(question)
    rest = cues("question.polite", language).blanked(rest)
    pointed = regex.findall(
        rf"{cues('words.this', language).pattern}\s+(\p{{L}}+(?:\s+of\s+\p{{L}}+)?)", folded(question)
    )
    own_name = notions_in(" ".join(pointed), language) - set(names_in("synonyms"))
    subjects = notions_in(rest, language) - own_name
    asked = Asked(question, language, reply_language, topic, frozenset(subjects), frozenset(own_name))
    if (price := asked.as_price) and subjects and asked.is_yes_or_no:
        return price
    # A question that names a nutrient, a seat or the like has said what it wants.
    if topic not in _VAGUE or asked.known_subjects:
        return asked
    like, nearness = meaning.nearest_topic(question)
    if like in (topic, Topic.IDENTITY) or nearness < _PERHAPS:
        return asked
    # "Is there milk in it?" is near to "Has this milk gone off?", and must not be taken for it.
    is_same = nearness >= _SAME_QUESTION and not asked.is_yes_or_no and not asked.says("question.allergy")
    return asked.about(Topic(like)) if is_same else replace(asked, perhaps=Topic(like))
