"""Seven-segment displays, dot-matrix stamps and print on a curve, to be photographed by `drawing.photograph`."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.drawing import font

# The ends of each segment, in a cell that is 1 wide and 2 high.
_SEGMENTS = {
    "a": (0, 0, 1, 0),
    "b": (1, 0, 1, 1),
    "c": (1, 1, 1, 2),
    "d": (0, 2, 1, 2),
    "e": (0, 1, 0, 2),
    "f": (0, 0, 0, 1),
    "g": (0, 1, 1, 1),
}
_LIT = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg g"  # for 0 to 9, and a minus
# Five columns of seven dots for each character: a byte a column, its lowest bit on top.
_COLUMNS = (
    "0 3e5149453e, 1 00427f4000, 2 4261514946, 3 2141454b31, 4 1814127f10, 5 2745454539, 6 3c4a494930, 7 0171090503, "
    "8 3649494936, 9 064949291e, / 2010080402, . 0060600000, : 0036360000, - 0808080808, A 7e1111117e, B 7f49494936, "
    "C 3e41414122, D 7f4141221c, E 7f49494941, F 7f09090901, G 3e4149497a, J 2040413f01, K 7f08142241, L 7f40404040, "
    "M 7f020c027f, N 7f0408107f, O 3e4141413e, P 7f09090906, R 7f09192946, S 4649494931, T 01017f0101, U 3f4040403f, "
    "V 1f2040201f, X 6314081463, Y 0708700807"
)
_DOTS = {entry[0]: bytes.fromhex(entry[2:]) for entry in _COLUMNS.split(", ")} | {" ": bytes(5)}


def draw_display(
    rows: Sequence[tuple[str, str]], *, glass: str = "#a9b79c", ink: str = "#1d241c", slant: float = 0, gap: float = 0.1
) -> Image.Image:
    """A device that shows each (figure, name) in a row. `gap` is how far a segment stops short of its corners."""
    cell, pitch, step, stroke = 80, 125, 215, 15
    digits = max(len(figure.replace(".", "")) for figure, _ in rows)
    device = Image.new("RGB", (digits * pitch + 420, len(rows) * step + 170), "#e6e6ea")
    draw = ImageDraw.Draw(device)
    draw.rectangle((45, 45, device.width - 45, device.height - 45), glass)
    for row, (figure, name) in enumerate(rows):
        left, top = 120 + pitch * (digits - len(figure.replace(".", ""))), 110 + row * step
        for character in figure:
            if character == ".":
                draw.circle((left - (pitch - cell) / 2, top + 2 * cell), 0.65 * stroke, ink)
                continue
            for segment in _LIT.split()["0123456789-".index(character)]:
                start, end = np.reshape(_SEGMENTS[segment], (2, 2))
                ends = [start + (end - start) * share for share in (gap, 1 - gap)]
                draw.line([(left + cell * (x + slant * (2 - y)), top + cell * y) for x, y in ends], ink, stroke)
            left += pitch
        draw.text((left + 25, top + 2 * cell), name, ink, font(44, "Sans-Bold"), anchor="ls")
    return device


def draw_stamp(lines: Sequence[str], *, paper: str = "#c4c6cc", ink: str = "#23232b", dot: float = 0.33) -> Image.Image:
    """Lines as an ink-jet prints them. `dot` is a dot's radius, against the step between two."""
    step = 12
    stamp = Image.new("RGB", (step * (6 * max(map(len, lines)) + 14), step * (11 * len(lines) + 10)), paper)
    draw = ImageDraw.Draw(stamp)
    for row, line in enumerate(lines):
        for across, column in enumerate(b"".join(_DOTS[character] + b"\0" for character in line)):
            for down in (bit for bit in range(7) if column >> bit & 1):
                draw.circle((step * (8 + across), step * (7 + 11 * row + down)), dot * step, ink)
    return stamp


def draw_lid(middle: str, over: str, under: str = "", *, paper: str = "#eadfb4", ink: str = "#2b1a10") -> Image.Image:
    """A round lid, with print along the top and the bottom of its rim."""
    lid, face, radius = Image.new("RGBA", (1000, 1000)), font(58, "Sans-Bold"), 400
    draw = ImageDraw.Draw(lid)
    draw.circle((500, 500), 498, paper)
    draw.text((500, 500), middle, ink, font(76, "Serif"), anchor="mm")
    for text, side in ((over, 1), (under, -1)):
        for index, character in enumerate(text):
            along = face.getlength(text[:index]) + (face.getlength(character) - face.getlength(text)) / 2
            tile = Image.new("L", (120, 120))
            ImageDraw.Draw(tile).text((60, 60), character, 255, face, anchor="mm")
            tile = tile.rotate(-side * math.degrees(along / radius), Image.Resampling.BICUBIC)
            x, y = radius * math.sin(along / radius), -side * radius * math.cos(along / radius)
            lid.paste(ink, (round(440 + x), round(440 + y)), tile)
    return lid


def round_a_tin(label: Image.Image, *, span: float = 150, turn: float = 0, sag: float = 0.04) -> Image.Image:
    """The label wrapped over `span` degrees of a tin, turned by `turn`. What lies beyond a quarter turn is unseen."""
    pixels, radius = np.asarray(label.convert("RGB")), label.width / math.radians(span)
    bearing = np.arcsin(np.linspace(-1, 1, round(2 * radius)))
    across = (bearing - math.radians(turn)) * radius + label.width / 2
    down = np.arange(label.height)[:, None] + sag * radius * (0.5 - np.cos(bearing))
    seen = pixels[down.round().astype(int).clip(0, label.height - 1), across.astype(int).clip(0, label.width - 1)]
    return Image.fromarray((seen * (0.72 + 0.28 * np.cos(bearing))[:, None]).astype(np.uint8))
