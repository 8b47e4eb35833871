"""Any image as plain 8-bit RGB, in a size and shape that the finder and the models accept."""

import math

import numpy as np
from PIL import Image

MAX_PIXELS = 4096 * 3072
_MAX_ASPECT = 50  # Qwen's processor refuses slivers, and others shrink them to nothing


def plain_rgb(image: Image.Image) -> Image.Image:
    """A new image without metadata. The one passed in is left as it is."""
    image.load()
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode == "La":  # Pillow converts this mode to no other
        image = image.convert("LA")
    if image.mode != mode:
        image = image.convert(mode)
    image = image.resize(working_size(image.size), Image.Resampling.BICUBIC)

    alpha = image.getchannel("A") if mode == "RGBA" else None
    shade = _backdrop(image, alpha) if alpha else 127
    canvas = Image.new("RGB", _padded(image.size), (shade,) * 3)
    canvas.paste(image, ((canvas.width - image.width) // 2, (canvas.height - image.height) // 2), alpha)
    return canvas


def working_size(size: tuple[int, int]) -> tuple[int, int]:
    """The size at which an image is kept."""
    scale = min(1.0, math.sqrt(MAX_PIXELS / math.prod(_padded(size))))
    return max(1, int(size[0] * scale)), max(1, int(size[1] * scale))


def _padded(size: tuple[int, int]) -> tuple[int, int]:
    least = max(size) // _MAX_ASPECT
    return max(size[0], least), max(size[1], least)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale deep grey, which Pillow would clip to white. Such files do not say what white is: take the usual values."""
    values = np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)
    opaque = values != image.info["transparency"] if "transparency" in image.info else None
    brightest = float(values.max())
    values *= 255 / next((white for white in (1, 255, 4095, 65535) if brightest <= white), brightest)
    grey = Image.fromarray(values.clip(0, 255, out=values).round(out=values).astype(np.uint8))
    if opaque is not None:
        grey.putalpha(Image.fromarray(opaque))
    return grey


def _backdrop(image: Image.Image, alpha: Image.Image) -> int:
    """White, black or grey: the first that the fewest visible pixels would vanish against."""
    visible = image.convert("L").histogram(alpha.point(lambda value: 255 * (value > 127)))
    return min((255, 0, 127), key=lambda shade: sum(visible[max(0, shade - 64) : shade + 64]))
