"""Which side a question is answered from, and what the vision model is asked about it, if anything."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from rosa_core.answers import aloud, reply
from rosa_core.answers.answer import Answer
from rosa_core.answers.asking import Asked
from rosa_core.answers.calibration import thresholds_for
from rosa_core.answers.grounding import has_every_word
from rosa_core.answers.meaning import Meaning
from rosa_core.answers.sides import Holding, choose
from rosa_core.decoding import guided, strategies
from rosa_core.decoding.candidates import Candidate, ModelInfo, Prompt, Sampling
from rosa_core.photo.views import View
from rosa_core.scene import Scene, Side
from rosa_core.settings import Settings

Turns = tuple[tuple[str, str], ...]  # the earlier questions and answers

AT_LENGTH = Sampling(count=1, temperature=0, max_tokens=120)
_NAMING = Prompt("What is this?", "", closing="Give its brand, its name and what kind of thing it is, in a few words.")
_IN_SENTENCES = "Answer in one or two sentences."


@dataclass(frozen=True)
class Adviser:
    """The vision model, which need not be loaded until it is asked something."""

    is_slow: bool
    info: Callable[[], ModelInfo]
    generate: Callable[[Side, Sequence[View], Prompt, Sampling], list[Candidate]]


def consult(asked: Asked, scene: Scene, earlier: Turns, settings: Settings, model: Adviser, meaning: Meaning) -> Answer:
    method, side, said = strategies.BY_NAME[settings.strategy], scene.sides[0], list[Holding]()
    if not method.keeps_winner and reply.wants_all_read(asked, scene):
        return reply.from_print(asked, scene, side, aloud.whole_reading(asked, scene))
    if len(scene.sides) > 1:
        side, said = choose(asked, scene, reply.holdings(asked, scene, meaning))
    may_do_without = model.is_slow and not method.keeps_winner
    if may_do_without and (answer := reply.settled_by_print(asked, scene, side, meaning, said)):
        return answer

    info, sampling, generate = model.info(), Sampling.of(settings), partial(model.generate, side)
    thresholds = thresholds_for(info.name, settings.calibration).get(settings.strategy)
    prompt = Prompt(asked.in_english if info.english_only else asked.text, history=earlier)
    is_printed = None if asked.is_about_looks else partial(has_every_word, document=side.document)
    winner, candidates = method.run(side, prompt, sampling, generate, is_printed)
    if not method.keeps_winner and _wants_sentences(asked, candidates, is_capable=not info.english_only):
        (candidate,) = generate([side.upright], replace(prompt, instruction="", closing=_IN_SENTENCES), AT_LENGTH)
        return reply.long_reply(asked, scene, side, candidate)

    def ask_again(view: View) -> list[Candidate]:
        return generate([view], replace(prompt, instruction="", closing=guided.BRIEFLY), sampling)

    def ask_name() -> Candidate:
        view = next((each.view for each in candidates if each.view.crop), winner.view)
        return generate([view], _NAMING, Sampling(count=1, temperature=0, max_tokens=24))[0]

    heard = reply.Consultation(winner, candidates, thresholds, method.keeps_winner, ask_again, ask_name)
    return reply.short_reply(asked, scene, side, heard, meaning, said)


def _wants_sentences(asked: Asked, candidates: Sequence[Candidate], is_capable: bool) -> bool:
    """An open question does, if the model can write them; and so does any whose short answers all ran out of room."""
    is_open = is_capable and asked.topic is None and asked.says("question.open")
    ran_on = all(candidate.text and not candidate.finished for candidate in candidates)
    return reply.is_for_the_model(asked) and (is_open or ran_on)
