"""What a run is asked to do, and what it records of how it was made."""

import os
import platform
import shlex
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from rosa_core.answers.calibration import thresholds_for
from rosa_core.answers.certainty import Thresholds
from rosa_core.decoding.candidates import ModelInfo
from rosa_core.evaluation.choices import SUBSETS
from rosa_core.evaluation.data.questions import About, digest
from rosa_core.evaluation.store import Header, Key
from rosa_core.evaluation.subsets import Labels
from rosa_core.settings import Settings

# These change no answer, or only through the model that they load, which is recorded instead.
_INCIDENTAL = ("strategy", "speech_model", "trust_remote_code", "endpoint_timeout", "data_folder", "runs_folder")
# Strategies with many views go first, so that their views are batched, and timed, as a user's would be.
_ORDER_OF_WORK = ("rosa", "random-rot", "guided", "repeat-rot", "greedy")


@dataclass(frozen=True)
class Plan:
    subsets: tuple[str, ...]
    strategies: tuple[str, ...]
    seeds: tuple[int, ...]
    limit: int | None = None
    process: int = 0  # this one's number among the `processes` that share the work
    processes: int = 1

    def keys(self, question_id: str, labels: Labels | None) -> Iterator[Key]:
        """A question's lines, in the order of work. Without labels its turns are unknown."""
        for seed in self.seeds:
            for strategy in sorted(self.strategies, key=_ORDER_OF_WORK.index):
                for subset in sorted(self.subsets, key=SUBSETS.index):
                    for turn in labels.turns(subset, seed) if labels else (None,):
                        yield question_id, subset, turn, strategy, seed


def header_for(settings: Settings, model: ModelInfo, data: About, plan: Plan) -> Header:
    """It is built from the settings, so no secret in a command reaches it."""
    chosen = {name: value for name, value in asdict(settings).items() if name not in _INCIDENTAL}
    chosen["endpoint"] = _without_secrets(settings.endpoint)
    identity = {**chosen, "model": model.name, "revision": model.revision, "runs_on": model.runs_on}
    del identity["device"]
    identity["calibration"] = fingerprint(thresholds_for(model.name, settings.calibration))
    return Header(identity, data, [_command(data, plan, chosen)], [_hardware(model, plan)])


def fingerprint(thresholds: dict[str, Thresholds]) -> str:
    return digest({name: asdict(each) for name, each in thresholds.items()}) if thresholds else ""


def _without_secrets(endpoint: str) -> str:
    """A key may have been put in the address, as a password, a path or a query."""
    parts = urlsplit(endpoint)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if endpoint else ""


def _command(data: About, plan: Plan, chosen: dict[str, Any]) -> str:
    flags = {"subset": ",".join(plan.subsets), "strategy": ",".join(plan.strategies)}
    flags |= {"limit": str(plan.limit)} if plan.limit else {}
    flags |= {"seeds": str(len(plan.seeds))} if len(plan.seeds) > 1 else {}
    flags |= {name: str(value) for name, value in chosen.items() if value != getattr(Settings, name)}
    words = [word for name, value in flags.items() for word in (f"--{name.replace('_', '-')}", value)]
    return shlex.join(["rosa", "eval", data.source, *words])


def _hardware(model: ModelInfo, plan: Plan) -> str:
    parts = [_processor(), f"{os.cpu_count()} cores"]
    if not model.remote and (torch := sys.modules.get("torch")):
        if torch.cuda.is_initialized():
            parts.insert(0, torch.cuda.get_device_name())
        parts.append(f"processes: {plan.processes}, threads in each: {torch.get_num_threads()}")
    return ", ".join(parts)


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")  # On Linux, `platform` gives only the architecture.
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())
