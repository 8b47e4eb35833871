"""Made-up labels that look photographed: the one generator behind the samples, the benchmarks and the tests."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

# Paper and ink.
_COLOURS = (
    ("#f3ead3", "#3a2114"),
    ("#f4f4ef", "#12356b"),
    ("#f2cd4d", "#24201c"),
    ("#a5231f", "#fff6e5"),
    ("#17513a", "#f5f1dc"),
    ("#1b3f7a", "#ffffff"),
)
_SURFACES = ("#a97c50", "#7b5a3e", "#8b9299", "#bba88a", "#6f7f78")
_TITLE_SIZE, _BODY_SIZE, _MARGIN = 110, 64, 70


def draw_label(
    lines: Sequence[str], *, angle: float = 0, seed: int = 0, size: tuple[int, int] = (960, 720), fill: float = 0.8
) -> Image.Image:
    """A photo of a coloured label with these lines, the first largest. See `photograph` for the options."""
    paper, ink = Random(seed).choice(_COLOURS)
    fonts = [font(_BODY_SIZE) if index else font(_TITLE_SIZE, "Sans-Bold") for index in range(len(lines))]
    width = round(max((face.getlength(line) for face, line in zip(fonts, lines, strict=True)), default=0))
    height = round(sum(1.5 * face.size for face in fonts))
    label = Image.new("RGBA", (max(width, 500) + 2 * _MARGIN, height + 2 * _MARGIN))
    draw = ImageDraw.Draw(label)
    draw.rounded_rectangle((0, 0, label.width - 1, label.height - 1), 30, paper)
    top = float(_MARGIN)
    for face, line in zip(fonts, lines, strict=True):
        draw.text((label.width / 2, top + 0.75 * face.size), line, ink, face, anchor="mm")
        top += 1.5 * face.size
    return photograph(label, angle=angle, seed=seed, size=size, fill=fill)


def photograph(
    thing: Image.Image, *, angle: float = 0, seed: int = 0, size: tuple[int, int] = (960, 720), fill: float = 0.8
) -> Image.Image:
    """A flat thing lying on a table, turned counter-clockwise by `angle` degrees.

    It spans `fill` of the frame; above 1 it runs off. `size` is the frame with the thing nearest upright. Whole quarter
    turns turn the frame too, as turning a phone does, and change no pixel.
    """
    rng = np.random.default_rng(seed)
    quarters = round(angle / 90) * 90
    thing = thing.convert("RGBA").rotate(angle - quarters, Image.Resampling.BICUBIC, expand=True)
    scale = fill * min(size[0] / thing.width, size[1] / thing.height)
    thing = thing.resize((round(thing.width * scale), round(thing.height * scale)), Image.Resampling.LANCZOS)
    left, top = (size[0] - thing.width) // 2, (size[1] - thing.height) // 2

    scene = table_top(size, rng)
    shadow, drop = Image.new("L", size), max(size) // 100
    shadow.paste(150, (left + drop // 2, top + drop), thing)
    scene.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(drop)))
    scene.paste(thing, (left, top), thing)

    light = 0.93 + 0.02 * _smooth_noise((3, 3), size, rng)  # under 1, so that white paper is not burnt out
    sensor = 2 * rng.standard_normal(light.shape, dtype=np.float32)
    return _to_image(np.asarray(scene) * light + sensor).rotate(quarters, expand=True)


@cache
def font(size: int, family: str = "Sans") -> ImageFont.FreeTypeFont:
    """A DejaVu face, such as "Serif" or "SansMono-Bold". Matplotlib ships them, so no system font is needed."""
    return ImageFont.truetype(str(files("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"DejaVu{family}.ttf"), size)


def table_top(size: tuple[int, int], rng: np.random.Generator) -> Image.Image:
    """Noise that is stretched one way looks like the grain of wood."""
    colour = np.asarray(Image.new("RGB", (1, 1), str(rng.choice(_SURFACES))))
    grain = 0.05 * _smooth_noise((3, 30), size, rng) + 0.035 * _smooth_noise((10, 300), size, rng)
    return _to_image(colour * (1 + grain))


def _smooth_noise(cells: tuple[int, int], size: tuple[int, int], rng: np.random.Generator) -> np.ndarray:
    coarse = Image.fromarray(rng.standard_normal(cells[::-1], dtype=np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))[..., None]


def _to_image(pixels: np.ndarray) -> Image.Image:
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
