"""Stock transformers against ROSA at the same pixels, in turn on the same photos: `python -m benchmarks.speed`.

Each side has a process of its own, so that its peak memory is its own. Only one of them works at a time.
"""

import argparse
import json
import resource
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import torch
from tqdm import tqdm
from transformers import AutoModelForImageTextToText

from benchmarks.random_model import qwen_parts
from benchmarks.tables import hardware, median_and_tail, table
from rosa_core.assistant import Assistant
from rosa_core.cli.options import add_settings, settings_from
from rosa_core.decoding.candidates import ModelInfo, Prompt, Sampling
from rosa_core.decoding.strategies import QUARTER_TURNS
from rosa_core.evaluation.data import open_dataset
from rosa_core.models.local import kernels
from rosa_core.models.local.comparison import logprob_pairs, mean_gap
from rosa_core.models.local.families import FAMILIES
from rosa_core.models.local.machine import Room, find_machine
from rosa_core.models.local.model import LocalModel
from rosa_core.models.local.prompts import Prompter
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import Photo, View
from rosa_core.settings import Settings

CASES = {
    "stock": ("greedy", "rosa, one batched call", "rosa, four calls"),
    "ours": ("greedy", "rosa", "guided, new photo", "guided, prepared"),
}
QUICK_CASES = {"stock": CASES["stock"][1:2], "ours": CASES["ours"][2:]}
STAGES = ("finder", "vision", "prefill", "decode", "other")
SHAPE_PHOTO, SHAPE_TOKENS = (968, 1296), 6

Seconds = dict[str, float]  # by stage


class Stopwatch:
    """Seconds by stage, each without the stages inside it."""

    def __init__(self, network: Any) -> None:
        self.seconds: Seconds = defaultdict(float)
        self._stages, self._since, self._device = ["other"], time.perf_counter(), network.device
        tower = network.get_encoder(modality="image")
        tower.register_forward_pre_hook(lambda *_: self._enter("vision"))
        network.register_forward_pre_hook(
            lambda _, __, given: self._enter("prefill" if given["input_ids"].shape[1] > 1 else "decode"),
            with_kwargs=True,
        )
        for module in (tower, network):
            module.register_forward_hook(lambda *_: self._leave())

    def take(self) -> Seconds:
        """What has passed since the last time."""
        self._book()
        seconds, self.seconds = self.seconds, defaultdict(float)
        return seconds

    def _enter(self, stage: str) -> None:
        self._book()
        self._stages.append(stage)

    def _leave(self) -> None:
        self._book()
        self._stages.pop()

    def _book(self) -> None:
        if self._device.type != "cpu":
            torch.accelerator.synchronize()
        before, self._since = self._since, time.perf_counter()
        self.seconds[self._stages[-1]] += self._since - before


class Contender:
    def __init__(self, name: str, settings: Settings, shape: Path | None) -> None:
        self.name, self.shape = name, shape
        settings = replace(settings, quantize="none") if name == "stock" else settings
        if shape:
            self.assistant = Assistant(settings, max_tokens=SHAPE_TOKENS).using(random_model(shape, settings))
        else:
            self.assistant = Assistant(settings)
        assert isinstance(self.assistant.model, LocalModel)
        self.model = self.assistant.model
        self.stopwatch = Stopwatch(self.model.network)

    def time(self, case: str, path: Path, question: str) -> Seconds:
        photo = self._open(path)
        self.assistant.forget()
        if case.endswith("prepared"):
            self.assistant.prepare(photo, strategy="guided")
        self.stopwatch.take()
        finder = self._stock(case, photo, question) if self.name == "stock" else self._ours(case, photo, question)
        seconds = self.stopwatch.take()
        seconds["finder"], seconds["other"] = finder, seconds["other"] - finder
        return seconds

    def parity(self, questions: list[tuple[Path, str]]) -> list[tuple[float, float]]:
        """Ours against stock `generate` on a second model with the same random weights."""
        assert self.shape
        stock = random_model(self.shape, replace(self.assistant.settings, quantize="none"))
        return [
            pair
            for path, question in questions
            for pair in logprob_pairs(self.model, stock, self._open(path), QUARTER_TURNS[:2], Prompt(question))
        ]

    def report(self) -> str:
        if self.model.network.device.type == "cuda":
            peak = f"{torch.cuda.max_memory_allocated() / 1e9:.2f} GB on the {torch.cuda.get_device_name()}"
        else:
            unit = 1 if sys.platform == "darwin" else 1024
            peak = f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB resident"
        return f"- {self.name}: {self.model.info.name} on {self.model.info.runs_on}; peak memory {peak}"

    def _open(self, path: Path) -> Photo:
        photo = open_photo(path)
        return Photo.of(photo.render(View()).resize(SHAPE_PHOTO)) if self.shape else photo

    def _stock(self, case: str, photo: Photo, question: str) -> float:
        sampling = Sampling.of(self.assistant.settings)
        if case == "greedy":
            batches, sampling = [[View()]], replace(sampling, count=1, temperature=0)
        else:
            batches = [[view] for view in QUARTER_TURNS] if case.endswith("calls") else [list(QUARTER_TURNS)]
        for views in batches:
            self.model.sample_stock(photo, views, Prompt(question), sampling)
        return 0

    def _ours(self, case: str, photo: Photo, question: str) -> float:
        return self.assistant.ask(photo, question, strategy=case.split(",")[0]).timings["find"]


def random_model(shape: Path, settings: Settings) -> LocalModel:
    config, processor = qwen_parts(json.loads(shape.read_text(encoding="utf-8")))
    machine = find_machine(settings.device)
    torch.manual_seed(0)
    with torch.device(machine.device):
        network = AutoModelForImageTextToText.from_config(config, dtype=machine.dtype).eval()
    family = FAMILIES[config.model_type]
    kernels.apply(network, family, machine, settings.quantize)
    prompter = Prompter(processor, family, settings.max_pixels or SHAPE_PHOTO[0] * SHAPE_PHOTO[1])
    info = ModelInfo(f"{shape.stem} with random weights", "", f"{machine.device}, {machine.dtype}")
    return LocalModel(network, prompter, info, Room(kept_bytes=2**30))


_side: Contender  # of this worker process


def _start(*arguments: Any) -> None:
    global _side
    _side = Contender(*arguments)


def _call(method: str, *arguments: Any) -> Any:
    return getattr(_side, method)(*arguments)


def results(timings: dict[tuple[str, str], list[Seconds]]) -> str:
    totals = {key: [sum(seconds.values()) for seconds in rounds] for key, rounds in timings.items()}
    baseline = min(median(seconds) for (name, case), seconds in totals.items() if name == "stock" and "rosa" in case)
    rows = [
        [
            ": ".join(key),
            *median_and_tail(totals[key]),
            f"{baseline / median(totals[key]):.1f}x",
            *(f"{median(seconds[stage] for seconds in rounds):.3f}" for stage in STAGES),
        ]
        for key, rounds in timings.items()
    ]
    return table(["Seconds", "Median", "95th percentile", "Against the faster stock rosa", *STAGES], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", default="samples", help="a file of questions")
    parser.add_argument("--rounds", type=int, default=5, help="how many of its rows to time")
    parser.add_argument("--quick", action="store_true", help="only guided, and stock rosa as one batched call")
    parser.add_argument("--shape", type=Path, help="JSON arguments of AutoConfig.for_model, for random Qwen weights")
    add_settings(parser, ("model", "device", "quantize", "max_pixels", "samples", "max_tokens"))
    arguments = parser.parse_args()
    rows = open_dataset(arguments.data, settings_from(arguments)).questions[: arguments.rounds + 1]
    warm_up, *questions = [(Path(str(row.file)), row.text) for row in rows]

    timings = defaultdict(list)
    with (
        ProcessPoolExecutor(
            1, get_context("spawn"), _start, ("stock", settings_from(arguments), arguments.shape)
        ) as stock,
        ProcessPoolExecutor(
            1, get_context("spawn"), _start, ("ours", settings_from(arguments), arguments.shape)
        ) as ours,
    ):
        sides = {"stock": stock, "ours": ours}
        for name, side in sides.items():
            for case in CASES[name] if arguments.shape else ["greedy"]:  # a GPU tunes its kernels for each shape
                side.submit(_call, "time", case, *warm_up).result()
        for question in tqdm(questions, desc="Photos"):
            for name, side in sides.items():
                for case in QUICK_CASES[name] if arguments.quick else CASES[name]:
                    timings[name, case].append(side.submit(_call, "time", case, *question).result())
        reports = [side.submit(_call, "report").result() for side in sides.values()]
        pairs = ours.submit(_call, "parity", questions).result() if arguments.shape else []

    print(f"{len(questions)} photos; {hardware()}\n", results(timings), "", *reports, sep="\n")
    if pairs:
        worst = max(abs(one - other) for one, other in pairs)
        print(f"- Log-probabilities of {len(pairs)} tokens: mean gap {mean_gap(pairs):.4f}, largest {worst:.4f}")


if __name__ == "__main__":
    main()
