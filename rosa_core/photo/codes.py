"""Barcodes and QR codes, as text."""

import zxingcpp
from PIL import ImageOps

from rosa_core.photo.views import Photo, View

_PIXELS = 3_000_000


def find_codes(photo: Photo) -> tuple[str, ...]:
    """The content of each code in the photo. It is never opened."""
    grey = photo.render(View(), _PIXELS).convert("L")
    # Bars are scanned along rows and columns only, so a diagonal code needs a second try.
    codes = zxingcpp.read_barcodes(grey) or zxingcpp.read_barcodes(grey.rotate(45, expand=True, fillcolor=255))
    codes = codes or zxingcpp.read_barcodes(ImageOps.invert(grey))  # light bars on a dark ground
    return tuple(dict.fromkeys(code.text for code in codes if code.text.strip()))
