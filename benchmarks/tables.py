"""Timings as Markdown."""

import os
import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import version

import numpy as np


def hardware() -> str:
    threads = os.environ.get("OMP_NUM_THREADS", "unset")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("torch", "transformers"))
    return f"{platform.machine()}, {os.cpu_count()} cores, OMP_NUM_THREADS {threads}, {libraries}"


def median_and_tail(seconds: Sequence[float]) -> list[str]:
    return [f"{value:.3f}" for value in np.percentile(seconds, [50, 95])]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
