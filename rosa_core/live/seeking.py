"""An open question against the frames taken so far. It keeps nothing: the caller holds the frames."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from rosa_core.answers import naming, reply, sides
from rosa_core.answers.allergens import is_about_safety
from rosa_core.answers.answer import Answer, Certainty, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.meaning import Meaning
from rosa_core.answers.sides import Holding
from rosa_core.language.figures import figures_in
from rosa_core.reading.curvature import runs_round_the_edge
from rosa_core.scene import Scene, Side

MAX_KEPT = 16  # frames
_ALIKE, _ALIKE_IF_UNSURE = 2, 3  # frames that must read a statement alike
_SAME_SIDE = 0.6  # of a frame's words


@dataclass(frozen=True)
class Search:
    """While it is not over, turn the thing, and search again with the kept frames and a new one."""

    kept: tuple[int, ...]  # the places of the frames that are worth keeping; once it is over, the thing's sides
    is_over: bool = False
    answer: Answer | None = None  # None when it is over means: `ask` about the kept frames
    is_near: bool = False  # the newest frame holds an answer, which one taken just after it may confirm


def is_worth_looking_for(asked: Asked) -> bool:
    """Otherwise the question is about whatever is in view now."""
    if is_about_safety(asked):
        return True
    if asked.topic in (None, Topic.AMOUNT):
        return bool(asked.known_subjects or asked.perhaps) or asked.says("question.code")
    return asked.topic not in (Topic.READ, Topic.DISPLAY, Topic.IDENTITY, Topic.APPEARANCE)


def search(asked: Asked, frames: Sequence[Side], meaning: Meaning, is_last: bool) -> Search:
    holdings = reply.holdings(asked, Scene(tuple(frames)), meaning)
    sightings: dict[str, list[Holding]] = defaultdict(list)
    for holding in holdings:
        if holding.answers and _is_in_full_view(holding, frames) and (holding := holding.checked(asked)).answers:
            sightings[holding.wording].append(holding)
    groups = sorted(sightings.values(), key=len, reverse=True)
    agreed = [group for group in groups if _settles(asked, group, is_last)]
    if not agreed and not is_last:
        seen = [each.side for group in groups for each in group[-_ALIKE_IF_UNSURE:]]
        return Search(_kept(frames, seen), is_near=frames[-1] in seen)

    # A rival that was read once is said too, unless more frames of the same side read it otherwise.
    rivals = [group for group in groups if agreed and not any(_outvotes(each, group) for each in agreed)]
    said = [min(group, key=lambda each: each.finding.certainty != Certainty.SURE).side for group in rivals]
    # A frame that misread the answer, or saw a part of it, must not answer a later question.
    misleading = [each.side for each in holdings if each.answers and each.side not in said]
    kept = _kept(frames, said, without=misleading) or (len(frames) - 1,)
    scene = Scene(tuple(frames[at] for at in kept))
    if not agreed:
        finding = _not_found(asked, scene, holdings, frames)
        return Search(kept, True, reply.from_print(asked, scene, scene.front, finding))
    side, chosen = sides.choose(asked, scene, reply.holdings(asked, scene, meaning))
    finding = sides.together(asked, chosen) if chosen else agreed[0][0].finding
    return Search(kept, True, None if reply.is_dose(asked, finding) else reply.from_print(asked, scene, side, finding))


def _is_in_full_view(holding: Holding, frames: Sequence[Side]) -> bool:
    printed = holding.finding.printed
    is_whole = all(each.is_whole and not any(map(runs_round_the_edge, each.lines)) for each in printed)
    return is_whole and not holding.is_part_of(frames)


def _settles(asked: Asked, group: Sequence[Holding], is_last: bool) -> bool:
    finding = group[0].finding
    if is_last and is_about_safety(asked) and not group[0].reassures:
        return True  # a warning that was read once is still a warning
    if any(each.finding.certainty == Certainty.SURE for each in group):
        return len(group) >= _ALIKE
    if asked.topic == Topic.EXPIRY and not finding.fit:
        # A date with no name may be the day of packing, unless it is still to come.
        days = [day for figure in figures_in(finding.text or "") for day in figure.days]
        return len(group) >= _ALIKE and min(days, default=date.min) > date.today()
    return len(group) >= (_ALIKE if is_last else _ALIKE_IF_UNSURE)


def _outvotes(group: Sequence[Holding], other: Sequence[Holding]) -> bool:
    def other_words(holding: Holding) -> set[str]:
        return holding.side.document.words - {word for each in holding.finding.printed for word in each.words}

    ours, theirs = set().union(*map(other_words, group)), other_words(other[0])
    return len(group) > len(other) and bool(theirs) and len(ours & theirs) >= _SAME_SIDE * len(theirs)


def _kept(frames: Sequence[Side], needed: Sequence[Side], without: Sequence[Side] = ()) -> tuple[int, ...]:
    """The frames that are needed, and those with whole print that no other holds."""
    prints = {
        frame: {each.wording for each in frame.document.statements if each.is_clear and len(each.wording) > 2}
        for frame in frames
        if frame not in without
    }
    for frame in sorted(prints, key=lambda frame: sum(map(len, prints[frame]))):
        others = [wording for other in prints if other is not frame for wording in prints[other]]
        is_repeat = all(any(wording in other for other in others) for wording in prints[frame])
        if frame not in needed and (is_repeat or len(prints) > MAX_KEPT):
            del prints[frame]
    return tuple(at for at, frame in enumerate(frames) if frame in prints)


def _not_found(asked: Asked, scene: Scene, holdings: Sequence[Holding], frames: Sequence[Side]) -> Finding:
    """What was seen is named without its figures, any of which could pass for the answer."""
    glimpsed = [each for each in holdings if each.answers or each.finding.is_withheld]
    said = [asked.say("live.not_found")]
    if asked.topic == Topic.EXPIRY and any(each.answers and not each.finding.fit for each in glimpsed):
        said.append(asked.say("live.unnamed_date"))
    elif glimpsed:
        said.append(asked.say("live.glimpsed"))
    if is_about_safety(asked):
        said.append(asked.say("live.no_proof"))
    titles = naming.titles(scene)
    has_print = any(frame.document.statements for frame in frames)
    seen = asked.say("live.saw", text=". ".join(titles)) if titles else "" if has_print else asked.say("live.saw_none")
    return Finding(Certainty.CANNOT_TELL, "", before=" ".join(said), after=seen)
