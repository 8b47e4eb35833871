"""Character errors of "Read all the text" on generated pages of 300 words: `python -m benchmarks.reading`."""

import argparse
import io
import textwrap
from random import Random
from statistics import fmean

from PIL import Image, ImageDraw
from rapidfuzz.distance import Levenshtein

from benchmarks.drawing import font, photograph
from rosa_core import Assistant

VOCABULARY = """the a of and to in with for your you is are will be not before after each every keep take store use open
close water milk bread oven minutes days weeks morning evening doctor letter account payment balance address number
children medicine label package delivery service please contact return receipt amount total until within cool dry place
light heat stir serve gently about should never always between instructions appointment información mañana niños
2 15 100 0.5 250 10:30 $12.80 50%"""
PAGE, MARGIN, GUTTER, TYPE_SIZE, LEADING = (1700, 2200), 130, 80, 34, 48


def draw_page(columns: int, angle: float, seed: int, side: int = 2400, words: int = 300) -> tuple[bytes, str]:
    """A JPEG, `side` pixels long, of a heading and paragraphs of random words; and its text."""
    rng = Random(seed)
    face = font(TYPE_SIZE, rng.choice(["Sans", "Serif"]))
    pitch = (PAGE[0] - 2 * MARGIN + GUTTER) // columns
    lines: list[str] = []
    for _ in range(words // 50):
        text = " ".join(" ".join(rng.choices(VOCABULARY.split(), k=10)).capitalize() + "." for _ in range(5))
        length = len(text)
        while max(map(face.getlength, wrapped := textwrap.wrap(text, length))) > pitch - GUTTER:
            length -= 1
        lines += [*wrapped, ""]

    page = Image.new("RGB", PAGE, "#fbfaf6")
    draw = ImageDraw.Draw(page)
    heading = "Notes about your delivery"
    draw.text((PAGE[0] / 2, MARGIN), heading, "#222", font(60, "Sans-Bold"), anchor="mm")
    for index, line in enumerate(lines):
        column, row = divmod(index, -(-len(lines) // columns))
        draw.text((MARGIN + column * pitch, 2 * MARGIN + row * LEADING), line, "#222", face)
    file = io.BytesIO()
    photograph(page, angle=angle, seed=seed, size=(side * 3 // 4, side), fill=0.95).save(file, "JPEG", quality=85)
    return file.getvalue(), " ".join(filter(None, [heading, *lines]))


def character_errors(photo: bytes, truth: str) -> float:
    """Edit distance over the true length. Case, punctuation, spaces and order all count."""
    return Levenshtein.distance(" ".join(Assistant().read(photo).text.split()), truth) / len(truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=8, help="for each layout: four quarter turns, then any angle")
    parser.add_argument("--side", type=int, default=2400, help="the photo's long side in pixels")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = Random(options.seed)
    print("| Columns | Mean | Worst | By angle |\n| --- | --- | --- | --- |")
    for columns in (1, 2):
        angles = [0, 90, 180, 270, *rng.sample(range(360), options.pages)][: options.pages]
        errors = [character_errors(*draw_page(columns, angle, rng.randrange(10**6), options.side)) for angle in angles]
        each = ", ".join(f"{angle}°: {error:.1%}" for angle, error in zip(angles, errors, strict=True))
        print(f"| {columns} | {fmean(errors):.2%} | {max(errors):.2%} | {each} |", flush=True)


if __name__ == "__main__":
    main()
