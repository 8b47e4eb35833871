"""The one photo loader, for the page, the command line and the API."""

import io
import os

from PIL import Image, ImageOps

from rosa_core.photo.views import Photo

PhotoSource = str | os.PathLike[str] | bytes | Image.Image | Photo


def open_photo(source: PhotoSource) -> Photo:
    if isinstance(source, Photo):
        return source
    if not isinstance(source, Image.Image):
        source = Image.open(io.BytesIO(source) if isinstance(source, bytes) else source)
    return Photo.of(ImageOps.exif_transpose(source).convert("RGB"))
