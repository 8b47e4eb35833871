"""Several sides of one thing. Each is searched by itself, so that one which lacks the answer cannot weaken it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from rosa_core.answers import phrasing
from rosa_core.answers.allergens import is_about_safety
from rosa_core.answers.answer import Certainty, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.medicine import DOSING
from rosa_core.answers.search import SOUGHT
from rosa_core.answers.second_look import checked
from rosa_core.language.cues import cues
from rosa_core.language.figures import figures_in
from rosa_core.scene import Scene, Side

_MOST_SAID = 4  # sides
_SAME_FIT = 0.6
_FIRST_WILL_DO = (Topic.SENDER, Topic.ADDRESSEE, Topic.IDENTITY)  # a later page's heading is no second sender
_ONE_VALUE = (*SOUGHT, *DOSING, Topic.PASSWORD, Topic.NETWORK, Topic.PRESSURE)


@dataclass(frozen=True)
class Holding:
    """What one side's print says to a question."""

    side: Side
    name: str  # "Side 2" or "Page 2"
    finding: Finding

    @property
    def answers(self) -> bool:
        return self.finding.certainty != Certainty.CANNOT_TELL

    @property
    def wording(self) -> str:
        """Spaces, case and most marks are read differently from one photo to the next, and change nothing."""
        return " ".join(each.wording for each in self.finding.printed) or self.finding.before

    @property
    def reassures(self) -> bool:
        text = self.finding.text or ""
        return cues("words.negation").occur_in(text) or cues("words.negation_after").occur_in(text)

    def checked(self, asked: Asked) -> "Holding":
        return replace(self, finding=checked(self.finding, asked, self.side, (), lambda _: []))

    def is_part_of(self, sides: Sequence[Side]) -> bool:
        """Whether another side shows more of its statements: "5 mL" of "2.5 mL", on a bottle that has turned."""
        others = [each for side in sides if side is not self.side for each in side.document.statements]
        return self.side.page is None and any(
            ours.is_part_of(theirs)
            for ours in self.finding.printed
            if ours.figures or not ours.is_whole
            for theirs in others
        )


def choose(asked: Asked, scene: Scene, holdings: Sequence[Holding]) -> tuple[Side, list[Holding]]:
    """The side to answer from, and what the sides that hold an answer say, that one first."""
    ranked = sorted((each for each in holdings if each.answers), key=lambda each: _rank(asked, each))
    said = list(islice(_worth_saying(asked, ranked, scene), _MOST_SAID + 1))
    if said:
        return said[0].side, said
    withheld = [each.side for each in holdings if each.answers or each.finding.is_withheld]
    return withheld[-1] if withheld else _likeliest(asked, scene), []


def together(asked: Asked, holdings: Sequence[Holding]) -> Finding:
    """What each side says, after its name. No side is chosen over another that says something else."""
    first, *others = said = holdings[:_MOST_SAID]
    if not others:
        return first.finding
    if is_about_safety(asked):
        differ = len({each.reassures for each in said}) > 1
    else:
        differ = asked.topic in _ONE_VALUE and not all(_same_value(first.finding, each.finding) for each in others)
    sentences = [
        *([asked.say("sides.differ")] if differ else []),
        *(asked.say("sides.says", side=each.name, text=phrasing.told(each.finding, asked)) for each in said),
    ]
    is_sure = not differ and any(each.finding.certainty == Certainty.SURE for each in said)
    return Finding(
        Certainty.SURE if is_sure else Certainty.UNSURE,
        first.finding.text,
        before=" ".join(sentences),
        after=asked.say("sides.more") if len(holdings) > _MOST_SAID else "",
        sources=tuple(statement for each in said for statement in each.finding.printed),
    )


def _rank(asked: Asked, holding: Holding) -> tuple[bool, bool, float]:
    """The best first, and a warning before a reassurance."""
    finding = holding.finding
    return is_about_safety(asked) and holding.reassures, finding.certainty != Certainty.SURE, -finding.fit


def _worth_saying(asked: Asked, ranked: Sequence[Holding], scene: Scene) -> Iterator[Holding]:
    said, withheld = list[Holding](), list[tuple[Holding, Holding]]()
    for holding in ranked:
        if (said and not _adds_to(asked, holding, said)) or holding.is_part_of(scene.sides):
            continue
        if (again := holding.checked(asked)).answers:
            said.append(again)
            yield again
        else:
            withheld.append((holding, again))
    # The dose that could not be read may be the very one that was asked for.
    if said and asked.topic in DOSING:
        yield from (again for holding, again in withheld if _adds_to(asked, holding, said))


def _adds_to(asked: Asked, holding: Holding, said: Sequence[Holding]) -> bool:
    finding, best = holding.finding, said[0].finding
    if asked.topic in _FIRST_WILL_DO or any(holding.wording in each.wording for each in said):
        return False
    if is_about_safety(asked) or asked.topic in DOSING:
        return True
    if asked.topic in _ONE_VALUE and any(_same_value(finding, each.finding) for each in said):
        return False
    is_as_sure = finding.certainty == best.certainty or finding.fit > 0
    return is_as_sure and finding.fit > best.fit - _SAME_FIT and all(each.is_whole for each in finding.printed)


def _same_value(one: Finding, other: Finding) -> bool:
    ours, theirs = figures_in(one.text or ""), figures_in(other.text or "")
    if len(ours) != 1 or len(theirs) != 1 or len(ours[0].text) < len(one.text or ""):
        return one.text == other.text
    return ours[0].is_same(theirs[0])


def _likeliest(asked: Asked, scene: Scene) -> Side:
    """Where no print answers: the side that speaks of what was asked, or else the front."""
    names = cues("names.ingredients" if is_about_safety(asked) else f"names.{asked.topic}")

    def bearing(side: Side) -> int:
        notions = {notion for each in side.document.statements for notion in each.notions}
        return len(asked.subjects & notions) + names.occur_in(side.document.text)

    best = max(scene.sides, key=bearing)
    return best if bearing(best) and not asked.is_about_looks else scene.front
