"""Score strategies on a set of questions. Run it again to resume, or to add subsets, strategies or questions."""

import argparse
import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from rosa_core.cli.data import add_download_arguments, count
from rosa_core.cli.options import ALL, add_settings, settings_from
from rosa_core.cli.report import show_report
from rosa_core.errors import RosaError
from rosa_core.evaluation.choices import NAMED_DATA, PAPER_STRATEGIES, PAPER_SUBSETS, SUBSETS
from rosa_core.language.wording import say
from rosa_core.settings import STRATEGIES, Settings

if TYPE_CHECKING:
    from rosa_core.evaluation.data.questions import Dataset
    from rosa_core.evaluation.plan import Plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help=f"{', '.join(NAMED_DATA)}, a VizWiz folder, or a JSONL, JSON or CSV file"
    )
    parser.add_argument(
        "--subset",
        metavar="A,B",
        help=f"any of {', '.join(SUBSETS)}, or all (default: the paper's for its data, otherwise as-taken)",
    )
    parser.add_argument(
        "--strategy",
        dest="strategies",
        metavar="A,B",
        help=f"any of {', '.join(STRATEGIES)}, or all "
        "(default: the paper's four for its data, otherwise greedy, rosa and guided)",
    )
    parser.add_argument("--seeds", type=count, default=1, metavar="N", help="repeat with N seeds, counting from --seed")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the run's folder (default: in the runs folder)")
    add_download_arguments(parser)
    add_settings(parser, [name for name in ALL if name not in ("strategy", "speech_model")])


def run(arguments: argparse.Namespace) -> None:
    settings = settings_from(arguments)
    subsets = _names("subset", arguments.subset, SUBSETS)
    strategies = _names("strategy", arguments.strategies or os.environ.get("ROSA_STRATEGY"), STRATEGIES)

    from tqdm import tqdm

    from rosa_core.assistant import Assistant
    from rosa_core.evaluation import data
    from rosa_core.evaluation.runner import Evaluation

    data.download(arguments.data, settings, limit=arguments.limit, mirror=arguments.mirror)
    dataset = data.open_dataset(arguments.data, settings)
    plan = _plan(arguments, settings, dataset, subsets, strategies)
    folder = arguments.out or Path(settings.runs_folder) / Path(dataset.about.source).stem
    if not plan.process:
        print(f"{dataset.about.title}. {dataset.about.note}".strip(), file=sys.stderr)
    _take_own_gpu(settings)
    assistant = Assistant(settings)
    evaluation = Evaluation(assistant, dataset, plan, folder)
    total, done = len(evaluation.share), len(evaluation.share) - len(evaluation.pending)
    for _ in tqdm(evaluation.work(), total=total, initial=done, unit="question", position=plan.process, smoothing=0.05):
        pass
    if plan.processes > 1 and not evaluation.is_complete():
        print(say("run.others_working", settings.language), file=sys.stderr)
        return
    show_report(folder, settings.language)


def _names(flag: str, given: str | None, choices: Collection[str]) -> tuple[str, ...]:
    names = tuple(choices) if given == "all" else tuple(dict.fromkeys((given or "").replace(",", " ").split()))
    for name in names:
        if name not in choices:
            raise RosaError("settings.choice", name=flag, choices=", ".join(choices), value=name)
    return names


def _plan(
    arguments: argparse.Namespace,
    settings: Settings,
    dataset: "Dataset",
    subsets: tuple[str, ...],
    strategies: tuple[str, ...],
) -> "Plan":
    from rosa_core.evaluation.plan import Plan

    paper = dataset.about.paper
    return Plan(
        subsets or PAPER_SUBSETS.get(paper, ("as-taken",)),
        strategies or (PAPER_STRATEGIES if paper else ("greedy", "rosa", "guided")),
        tuple(range(settings.seed, settings.seed + arguments.seeds)),
        arguments.limit,
        # `accelerate launch` sets these. The processes share only the folder, so none waits for another.
        process=int(os.environ.get("RANK", 0)),
        processes=int(os.environ.get("WORLD_SIZE", 1)),
    )


def _take_own_gpu(settings: Settings) -> None:
    if "LOCAL_RANK" in os.environ and not settings.endpoint and settings.device in ("auto", "cuda"):
        import torch

        if torch.cuda.is_available():
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
