"""Retake advice against the crowd's votes, and on generated faults: `python -m benchmarks.advice [FOLDER]`.

FOLDER holds JSONL files whose rows have `image` and `flaws`, the VizWiz quality votes out of five.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter
from tqdm import tqdm

from benchmarks.drawing import draw_label
from rosa_core.photo.opening import PhotoSource, open_photo
from rosa_core.scene import Side

MAJORITY = 3
# The crowd did not vote on small or absent text, so any flaw at all is the nearest label for those.
VOTE_FOR = {"blurred": "BLR", "cut_off": "FRM", "dark": "DRK", "glare": "BRT", "small": "ANY", "no_text": "ANY"}
LINES = ["Chicken noodle soup", "Heat gently and stir well", "Net weight 400 g"]


class Judged(NamedTuple):
    kind: str | None
    flaws: set[str]


def kind_of_advice(source: PhotoSource) -> str | None:
    fault = Side.of(open_photo(source)).fault
    return fault and next(kind for kind in VOTE_FOR if fault.startswith(kind))


def label(rng: Random, lines: Sequence[str] = LINES, fill: float = 0.8) -> Image.Image:
    return draw_label(lines, angle=rng.randrange(360), seed=rng.randrange(10**6), fill=fill)


def flashed(rng: Random) -> Image.Image:
    """A label with a round reflection of the flash on it."""
    pixels = np.asarray(label(rng), dtype=float)
    y, x = np.indices(pixels.shape[:2]) / np.reshape(pixels.shape[:2], (2, 1, 1))
    distance = np.hypot(x - rng.uniform(0.35, 0.65), y - rng.uniform(0.35, 0.65)) / rng.uniform(0.13, 0.25)
    return Image.fromarray((pixels + 500 * np.exp(-(distance**2))[..., None]).clip(0, 255).astype(np.uint8))


GENERATED: dict[str | None, Callable[[Random], Image.Image]] = {
    None: label,
    "dark": lambda rng: ImageEnhance.Brightness(label(rng)).enhance(rng.uniform(0.02, 0.25)),
    "glare": flashed,
    "blurred": lambda rng: label(rng).filter(ImageFilter.GaussianBlur(rng.uniform(4, 10))),
    "cut_off": lambda rng: label(rng, fill=rng.uniform(1.7, 2.2)),
    "small": lambda rng: label(rng, fill=rng.uniform(0.14, 0.2)),
    "no_text": lambda rng: label(rng, ["", ""]),
}


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / len(hits):.0%})" if hits else "none"


def judged(folder: Path, start: int) -> list[Judged]:
    files = [path.read_text(encoding="utf-8").splitlines() for path in sorted(folder.glob("*.jsonl"))]
    results = []
    for row in tqdm([json.loads(line) for lines in files for line in lines[start::2]], disable=None):
        flaws = {flaw for flaw, votes in row["flaws"].items() if votes >= MAJORITY}
        results.append(Judged(kind_of_advice(folder / row["image"]), flaws if "NON" in flaws else {*flaws, "ANY"}))
    return results


def report_crowd(title: str, photos: Sequence[Judged]) -> None:
    flawless = [photo for photo in photos if "NON" in photo.flaws]
    print(
        f"\n{title}: {len(photos)} photos\n\n| Advice | Precision | Recall | On flawless photos |"
        + "\n"
        + "| --- " * 4
        + "|"
    )
    for kind, vote in VOTE_FOR.items():
        precision = share([vote in photo.flaws for photo in photos if photo.kind == kind])
        recall = share([photo.kind == kind for photo in photos if vote in photo.flaws and vote != "ANY"])
        print(f"| {kind} | {precision} | {recall} | {share([photo.kind == kind for photo in flawless])} |")
    print(f"| any | | | {share([photo.kind is not None for photo in flawless])} |")


def report_generated(count: int) -> None:
    print("\n| Generated fault | Right advice | Otherwise |\n| --- | --- | --- |")
    for kind, draw in GENERATED.items():
        given = [kind_of_advice(draw(Random(seed))) for seed in range(count)]
        others = ", ".join(sorted({str(other) for other in given if other != kind}))
        print(f"| {kind} | {share([other == kind for other in given])} | {others} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, generated photos are judged")
    parser.add_argument("--count", type=int, default=20, help="generated photos for each fault")
    options = parser.parse_args()
    if options.folder:
        report_crowd("Even rows, used for tuning", judged(options.folder, 0))
        report_crowd("Odd rows", judged(options.folder, 1))
    else:
        report_generated(options.count)


if __name__ == "__main__":
    main()
