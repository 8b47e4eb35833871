"""Test this set-up: device, fast path, sample photos, voice and memory."""

import argparse
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rosa_core.cli.options import ANSWERING, add_settings, settings_from
from rosa_core.errors import RosaError
from rosa_core.language.normaliser import normalise
from rosa_core.language.wording import printable, say

if TYPE_CHECKING:
    from rosa_core.assistant import Assistant
    from rosa_core.evaluation.data.questions import Question

Samples = Sequence["Question"]
Finding = tuple[bool, dict[str, object]]  # whether all is well, and the values for the check's sentence

_MAX_GAP = 0.15  # in log-probability: several times what rounding gives, and far below what a fault does
_MIN_FREE_BYTES = 0.5e9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, ANSWERING)


def run(arguments: argparse.Namespace) -> int:
    from rosa_core.assistant import Assistant
    from rosa_core.evaluation import data

    return check(Assistant(settings_from(arguments)), data.samples().questions)


def check(assistant: "Assistant", samples: Samples) -> int:
    """Print a line for each check, and give the exit status. A model that does not load is an error, not a finding."""
    language, info = assistant.settings.language, assistant.model.info
    print(say("check.passed", language, finding=say("model.loaded", language, name=info.name, runs_on=info.runs_on)))
    checks: dict[str, Callable[[Assistant, Samples], Finding]] = {
        "samples": _samples,
        "voice": _voice,
        "memory": _memory,
    }
    if not assistant.settings.endpoint:
        checks["fast_path"] = _fast_path  # last, since it may load a second copy of the model
    sound = True
    for name, test in checks.items():
        try:
            passed, values = test(assistant, samples)
            finding = say(f"check.{name}", language, **values)
        except RosaError as error:
            passed, finding = False, error.sentence(language)
        print(say("check.passed" if passed else "check.failed", language, finding=printable(finding)), flush=True)
        sound &= passed
    print(say("check.sound" if sound else "check.unsound", language))
    return 0 if sound else 1


def _samples(assistant: "Assistant", samples: Samples) -> Finding:
    from rosa_core.evaluation.metrics import supported

    answers = [assistant.ask(sample.photo(), sample.text) for sample in samples]
    right = round(sum(supported(one.text, sample.references) for one, sample in zip(answers, samples, strict=True)))
    seconds = sum(answer.seconds for answer in answers) / len(answers)
    return 2 * right >= len(samples), {"right": right, "count": len(samples), "seconds": seconds}


def _voice(assistant: "Assistant", _: Samples) -> Finding:
    said = say("check.test_sentence", assistant.settings.language)
    heard = assistant.hear(assistant.speak(said))
    words = set(normalise(said).split())
    return 2 * len(words & set(normalise(heard).split())) >= len(words), {"said": said, "heard": heard}


def _memory(_assistant: "Assistant", _: Samples) -> Finding:
    import psutil

    used, free = psutil.Process().memory_info().rss, psutil.virtual_memory().available
    return free >= _MIN_FREE_BYTES, {"used": used / 1e9, "free": free / 1e9}


def _fast_path(assistant: "Assistant", samples: Samples) -> Finding:
    from rosa_core.decoding.candidates import Prompt
    from rosa_core.models.local.comparison import logprob_pairs, mean_gap
    from rosa_core.models.local.loading import as_published
    from rosa_core.models.local.model import LocalModel
    from rosa_core.photo.views import View

    ours = assistant.model
    assert isinstance(ours, LocalModel)
    stock, pairs = as_published(ours, assistant.settings), []
    for sample in samples[:2]:
        (side,) = assistant.sides_of(sample.photo())
        views = [side.upright, View((side.upright.angle + 90) % 360)]
        pairs += logprob_pairs(ours, stock, side.photo, views, Prompt(sample.text))
    return mean_gap(pairs) <= _MAX_GAP, {"gap": mean_gap(pairs), "limit": _MAX_GAP}
