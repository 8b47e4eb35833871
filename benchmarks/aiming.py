"""A simulated hand follows the live camera's cues from a bad start: `python -m benchmarks.aiming [FOLDER]`.

The things are drawn labels, and the scans in FOLDER. A try ends well if ROSA would take a frame within eight cues, with
all of the print inside it and its lines at least 14 pixels high at 1920 x 1440.
"""

import argparse
import io
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from benchmarks.cases import cases
from benchmarks.drawing import table_top
from benchmarks.tables import hardware, median_and_tail, table
from rosa_core import Assistant
from rosa_core.live.aiming import Cue
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import turn_points
from rosa_core.scene import Side

MOST_CUES = 8
_FULL_SIDE, _LEGIBLE = 1920, 14
_STEP, _ZOOM = 0.18, 1.3  # of the frame, and times, for one cue
_MOVES = {Cue.LEFT: (-1, 0), Cue.RIGHT: (1, 0), Cue.HIGHER: (0, -1), Cue.LOWER: (0, 1)}
_ZOOMS = {Cue.CLOSER: 1, Cue.FURTHER: -1, Cue.NO_PRINT: -1}


@dataclass(frozen=True)
class Thing:
    image: Image.Image
    corners: NDArray[np.float64]  # of its lines, from its centre
    line_height: float

    @classmethod
    def of(cls, image: Image.Image) -> "Thing":
        """The print is what ROSA reads in the whole, sharp picture."""
        side = Side.of(open_photo(image))
        lines = [line.grown(-0.2, -0.2) for line in side.document.lines]
        corners = np.concatenate(side.outlines(lines))
        return cls(image.convert("RGB"), corners, median(line.height for line in side.document.lines))


class Hand:
    """It holds the phone any way up, overshoots or stops short, drifts, and shakes after one move in five."""

    def __init__(self, thing: Thing, rng: Random) -> None:
        self._thing, self._rng, self._is_shaking = thing, rng, False
        self._size = np.array(rng.choice([(640, 480), (480, 640)]))
        self._angle = 90 * rng.randrange(4) + rng.uniform(-12, 12)
        self._print = turn_points(thing.corners, self._angle)
        fitting = (self._size / np.ptp(self._print, axis=0)).min()
        self._scale = fitting * rng.choice([rng.uniform(0.3, 0.45), rng.uniform(0.6, 0.9), rng.uniform(1.1, 1.6)])
        astray = [rng.choice([-1, 1]) * rng.uniform(0.15, 0.45) for _ in range(2)]
        self._at = (self._print.min(axis=0) + self._print.max(axis=0)) / 2 + self._size * astray / self._scale
        self._table = np.asarray(table_top(tuple(self._size), np.random.default_rng(rng.randrange(1000))))

    def follow(self, cue: Cue) -> None:
        rng = self._rng
        drift = np.array([rng.gauss(0, 0.025), rng.gauss(0, 0.025)])
        self._at += (
            (np.multiply(_MOVES.get(cue, (0, 0)), _STEP * rng.uniform(0.5, 1.5)) + drift) * self._size / self._scale
        )
        self._scale *= _ZOOM ** (_ZOOMS.get(cue, 0) * rng.uniform(0.5, 1.5) + rng.gauss(0, 0.1))
        self._is_shaking = cue != Cue.STILL and rng.random() < 0.2

    def frame(self) -> bytes:
        image = self._thing.image
        image = image.resize([round(side * self._scale) for side in image.size], Image.Resampling.LANCZOS)
        turn = cv2.getRotationMatrix2D((image.width / 2, image.height / 2), self._angle, 1)
        turn[:, 2] += (self._size - image.size) / 2 - self._at * self._scale
        lit = (np.asarray(image) * 0.92).astype(np.uint8)
        seen = cv2.warpAffine(lit, turn, self._size.tolist(), self._table.copy(), borderMode=cv2.BORDER_TRANSPARENT)
        file = io.BytesIO()
        Image.fromarray(seen).filter(ImageFilter.GaussianBlur(1.6 if self._is_shaking else 0.3)).save(file, "JPEG")
        return file.getvalue()

    def outcome(self) -> str:
        if (np.abs(self._print - self._at) * self._scale > self._size / 2).any():
            return "cut"
        return "good" if self._thing.line_height * self._scale * _FULL_SIDE / 640 >= _LEGIBLE else "too small"


def followed(assistant: Assistant, hand: Hand, seconds: list[float]) -> tuple[str, int]:
    """How the try ended, and after how many cues."""
    for count in range(MOST_CUES + 1):
        frame, start = hand.frame(), time.perf_counter()
        cue = assistant.aim(frame).cue
        seconds.append(time.perf_counter() - start)
        if cue is None:
            return hand.outcome(), count
        hand.follow(cue)
    return "no frame taken", MOST_CUES


def things(folder: Path | None, count: int, seed: int) -> Iterator[tuple[str, Thing]]:
    yield from (("Drawn labels", Thing.of(case.thing)) for case in cases(range(count), seed))
    for path in sorted(folder.glob("*.jpg"))[seed % 2 :: 2] if folder else ():
        yield f"{folder and folder.name} ({('even', 'odd')[seed % 2]})", Thing.of(Image.open(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--count", type=int, default=25, help="drawn labels")
    parser.add_argument("--tries", type=int, default=4, help="starts for each thing")
    parser.add_argument("--seed", type=int, default=1, help="the cues were tuned with 0, which takes the even scans")
    options, assistant, seconds = parser.parse_args(), Assistant(), list[float]()
    rng, ends = Random(options.seed), defaultdict[str, list[tuple[str, int]]](list)
    for group, thing in things(options.folder, options.count, options.seed):
        ends[group] += [followed(assistant, Hand(thing, rng), seconds) for _ in range(options.tries)]
    outcomes = ["good", "cut", "too small", "no frame taken"]
    rows = (
        [group, len(tries), *map(Counter(end for end, _ in tries).__getitem__, outcomes), median(n for _, n in tries)]
        for group, tries in ends.items()
    )
    print(table(["Things", "Tries", *outcomes, "Median cues"], rows))
    print("Seconds a frame, median and 95th percentile:", *median_and_tail(seconds))
    print(hardware())


if __name__ == "__main__":
    main()
