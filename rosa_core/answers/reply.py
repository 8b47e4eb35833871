"""From a question, a side and the model's candidates to the `Answer` that the user hears.

The print answers if it can. The model's own words are said only where the print neither answers nor forbids them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rosa_core.answers import allergens, aloud, guesses, medicine, naming, passages, phrasing
from rosa_core.answers.answer import Answer, Certainty, Evidence, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.certainty import Thresholds, judge
from rosa_core.answers.codes import facts_asked, in_sentences
from rosa_core.answers.evidence import gather
from rosa_core.answers.grounding import Grounding, ground
from rosa_core.answers.meaning import Meaning
from rosa_core.answers.search import SOUGHT, search_figure
from rosa_core.answers.second_look import AskAgain, checked
from rosa_core.answers.sides import Holding, together
from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.selection import pool
from rosa_core.language.cues import cues
from rosa_core.language.figures import figures_in
from rosa_core.language.words import clause, is_yes_or_no, words_in
from rosa_core.photo.quality import Fault
from rosa_core.scene import Scene, Side

# A sentence with no figure may answer these: "When do I water it?"
_OPEN_TO_WORDS = (None, Topic.AMOUNT, Topic.DATE, Topic.TIME, Topic.DURATION, Topic.APPOINTMENT, Topic.COOKING)
_NEEDS_THE_MODEL = (None, Topic.DISPLAY)  # it picks the few words that are the short answer


@dataclass(frozen=True)
class Consultation:
    """What the model said, and how to ask it more."""

    winner: Candidate
    candidates: Sequence[Candidate]
    thresholds: Thresholds | None
    keeps_winner: bool
    ask_again: AskAgain
    ask_name: Callable[[], Candidate]  # for the brand, the name and the kind of thing


def holdings(asked: Asked, scene: Scene, meaning: Meaning) -> list[Holding]:
    """What each side's print says with no model, before its figures are read again."""
    found = ((side, _Case(asked, side, _silent(side), meaning).from_print()) for side in scene.sides)
    return [Holding(side, aloud.name_of(side, scene, asked.reply_language), each) for side, each in found if each]


def short_reply(
    asked: Asked, scene: Scene, side: Side, model: Consultation, meaning: Meaning, said: Sequence[Holding] = ()
) -> Answer:
    """The model was asked about `side`. `said` is what several sides say, that one first."""
    case = _Case(asked, side, model, meaning)
    finding = checked(case.from_print() or case.guess, asked, side, model.candidates, model.ask_again)
    if len(said) > 1:
        finding = together(asked, [replace(said[0], finding=finding), *said[1:]])
    if model.keeps_winner and finding.text is not None:
        # The short answer is the model's, so it is sure only if it is what the print says.
        disagrees = finding.certainty == Certainty.SURE and case.grounding.statement not in finding.printed
        finding = replace(finding, text=None, certainty=Certainty.UNSURE if disagrees else finding.certainty)
    is_judged = finding.is_guess and finding.certainty == case.judged
    evidence = case.evidence if is_judged else replace(case.evidence, verdict=finding.certainty.value)
    return _answer(finding, asked, scene, side, model.winner, model.candidates, evidence)


def settled_by_print(
    asked: Asked, scene: Scene, side: Side, meaning: Meaning, said: Sequence[Holding]
) -> Answer | None:
    """The answer, if clear print gives it so that a model's reading would add nothing."""
    if not said:
        said = [each.checked(asked) for each in holdings(asked, Scene((side,)), meaning)]
    is_safety = allergens.is_about_safety(asked)  # on which a model has no say
    if not said or (asked.topic in _NEEDS_THE_MODEL and not is_safety):
        return None
    finding = together(asked, said)
    is_clear = finding.certainty == Certainty.SURE and all(each.is_clear for each in finding.printed)
    is_settled = (is_clear or is_safety) and finding.text is not None and not is_dose(asked, finding)
    return from_print(asked, scene, side, finding) if is_settled else None


def long_reply(asked: Asked, scene: Scene, side: Side, candidate: Candidate) -> Answer:
    finding = guesses.free_text(candidate, asked, side.document)
    if side.picture_fault == Fault.DARK:
        finding = Finding(Certainty.CANNOT_TELL, finding.text, before=asked.say("answer.cannot_tell"))
    return _answer(finding, asked, scene, side, candidate, [candidate])


def from_print(asked: Asked, scene: Scene, side: Side, finding: Finding) -> Answer:
    """An answer that no model had a part in."""
    return _answer(finding, asked, scene, side, _silent(side).winner, [])


def wants_all_read(asked: Asked, scene: Scene) -> bool:
    """Of one photo, "What does it say?" may be after a display's figure, or print that only the model can read."""
    is_of_all = asked.topic == Topic.DISPLAY and len(scene.sides) > 1 and not asked.says("question.open")
    return (asked.topic == Topic.READ or is_of_all) and any(each.statements for each in scene.documents)


def is_dose(asked: Asked, finding: Finding) -> bool:
    """A dose is always shown to the model too, in case it reads it otherwise."""
    return any(medicine.doses_in(each.text, asked.is_about_medicine) for each in finding.printed)


def is_for_the_model(asked: Asked) -> bool:
    """Whether nothing in the print is searched for."""
    return asked.topic in (None, Topic.IDENTITY, Topic.APPEARANCE) and not allergens.is_about_safety(asked)


class _Case:
    """One question, with the model's best answer weighed against the print."""

    def __init__(self, asked: Asked, side: Side, model: Consultation, meaning: Meaning) -> None:
        self._asked, self._side, self._model, self._meaning = asked, side, model, meaning
        self._document, self._text = side.document, clause(model.winner.text)
        is_checkable = not (asked.is_about_looks or is_yes_or_no(self._text))
        self.grounding = ground(self._text, self._document) if is_checkable else Grounding()
        evidence = gather(model.winner, model.candidates, asked, side, self.grounding)
        self.evidence = guesses.vetted(evidence, self._text, asked, self._document, self.grounding)
        self.judged = judge(self.evidence, model.thresholds)
        self.guess = guesses.guess(model.winner, model.candidates, self.judged, asked, self._document, self.grounding)

    def from_print(self) -> Finding | None:
        """None leaves the question to the model."""
        asked = self._asked
        is_closed = asked.is_yes_or_no and asked.topic is None and not asked.says("question.either")
        if allergens.is_about_safety(asked) or (is_closed and asked.is_of_medicine):
            return allergens.find_safety(asked, self._document)
        found = self._search(asked)
        if not (found and found.certainty == Certainty.SURE) or asked.says("question.code"):
            found = self._from_codes() or found
        if found or asked.topic in (Topic.READ, Topic.DISPLAY, Topic.IDENTITY, Topic.APPEARANCE):
            return found
        return self._in_other_words() or self._not_in_view()

    def _search(self, asked: Asked) -> Finding | None:
        if asked.topic in (Topic.READ, Topic.DISPLAY):
            return self._what_it_says()
        if asked.topic == Topic.IDENTITY:
            return self._what_it_is()
        if asked.topic in medicine.DOSING:
            return medicine.find_dose(asked, self._document)
        if asked.topic in SOUGHT:
            return search_figure(asked, self._document, pool(self._model.candidates), self._meaning)
        return passages.find_passage(asked, self._document)

    def _from_codes(self) -> Finding | None:
        facts = facts_asked(self._asked, lambda: self._side.codes)
        sentences = in_sentences(facts, self._asked.reply_language)
        return Finding(Certainty.SURE, facts[0].value, before=sentences) if facts else None

    def _what_it_is(self) -> Finding | None:
        if name := medicine.name_of_medicine(self._document):
            return Finding(Certainty.SURE, clause(name.text), (name,))
        if self.judged == Certainty.SURE or self.guess.quotes or self._model.keeps_winner or not self._document.text:
            return None
        return naming.fuller_name(self._model.ask_name(), self.guess, self._text, self._asked, self._document)

    def _what_it_says(self) -> Finding | None:
        asked, document = self._asked, self._document
        if asked.topic == Topic.DISPLAY and (shown := passages.find_display(document)):
            return shown
        if asked.says("question.open") and (about := self._about(asked.without("question.open"))):
            return about
        if asked.topic == Topic.READ or (document.parts and all(each.is_clear for each in document.parts)):
            reading = aloud.whole_reading(asked, Scene((self._side,)))
            return replace(reading, text=None) if self.grounding.statement else reading
        return aloud.clear_part(asked, document, self.guess, self.grounding.statement)

    def _in_other_words(self) -> Finding | None:
        asked = self._asked
        # An amount of a medicine that the print does not name is a dose, whatever the wording.
        if asked.topic == Topic.AMOUNT and asked.is_of_medicine and not asked.known_subjects:
            return medicine.find_dose(asked.about(Topic.DOSE), self._document)
        if asked.topic in _OPEN_TO_WORDS and (about := self._about(asked)):
            return about
        other = (
            self._search(asked.about(asked.perhaps))
            if asked.perhaps and (not asked.is_yes_or_no or asked.perhaps == Topic.EXPIRY)
            else None
        )
        return replace(other, certainty=Certainty.UNSURE) if other and other.certainty == Certainty.SURE else None

    def _about(self, asked: Asked) -> Finding | None:
        """The model's few words are the better short answer, if they are from the same print."""
        about = passages.find_about(asked, self._document)
        return replace(about, text=None) if about and self.grounding.statement in about.quotes else about

    def _not_in_view(self) -> Finding | None:
        """Say so and where to look, unless the model may have read what the recogniser could not."""
        asked, statement, figures = self._asked, self.grounding.statement, figures_in(self._text)
        if asked.topic in (None, Topic.AMOUNT):
            # A figure that the print gives another name is only the nearest number.
            is_named = statement and figures and len(statement.words) > len(words_in(self._text))
            has_none = asked.topic == Topic.AMOUNT and self.judged == Certainty.CANNOT_TELL and self._document.text
            return _missing(asked, Topic.AMOUNT) if (is_named and asked.subjects) or has_none else None
        if asked.topic == Topic.ADDRESSEE and statement and not cues("print.organisation").occur_in(statement.text):
            return Finding(Certainty.UNSURE, quotes=(statement,))  # a patient's name has nothing to mark it
        kinds = SOUGHT[asked.topic].kinds if asked.topic in SOUGHT else None
        is_of_kind = (
            any(each.kind in kinds or not each.unit for each in figures) if kinds else not self.evidence.yes_or_no
        )
        may_answer = is_of_kind and not statement and guesses.may_give_unread(self.evidence, asked, self._document)
        if may_answer:
            return None
        # "Best before: see base" says where to look.
        pointers = [each for each in self._document.statements if cues("names.expiry").occur_in(each.text)]
        return replace(
            _missing(asked, asked.topic), after=aloud.aside(asked, pointers if asked.topic == Topic.EXPIRY else [])
        )


def _silent(side: Side) -> Consultation:
    nothing = Candidate("", side.upright, None)
    return Consultation(nothing, (), None, False, lambda _: [], lambda: nothing)


def _missing(asked: Asked, topic: Topic) -> Finding:
    return Finding(Certainty.CANNOT_TELL, before=asked.say(f"missing.{topic}"))


def _answer(
    finding: Finding,
    asked: Asked,
    scene: Scene,
    side: Side,
    winner: Candidate,
    candidates: Sequence[Candidate],
    evidence: Evidence | None = None,
) -> Answer:
    printed = finding.printed if finding.certainty != Certainty.CANNOT_TELL else ()
    evidence = evidence or replace(
        gather(winner, candidates, asked, side, Grounding()), verdict=finding.certainty.value
    )
    gist, aside = phrasing.phrase(finding, asked, side)
    lines = dict.fromkeys(line for each in printed for line in each.lines if line in side.document.lines)
    return Answer(
        text=clause(winner.text) if finding.text is None else finding.text,
        spoken=f"{gist} {aside}".strip(),
        question=asked.text,
        certainty=finding.certainty,
        advice=phrasing.advice(side, asked.reply_language),
        view=winner.view,
        candidates=tuple(candidates),
        evidence=evidence,
        timings={},
        quote="\n".join(each.text for each in printed) or None,
        outlines=tuple(side.outlines(list(lines))),
        side=scene.sides.index(side),
        aside=aside,
    )
