"""The one photo loader, for the page, the command line and the API."""

import io
import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import pi_heif
from PIL import ExifTags, Image, ImageFile, ImageOps, ImageSequence
from PIL.JpegImagePlugin import JpegImageFile
from PIL.TiffImagePlugin import PREFIXES

from rosa_core.errors import RosaError
from rosa_core.photo import pdf
from rosa_core.photo.pixels import plain_rgb, working_size
from rosa_core.photo.views import Photo

PhotoSource = str | os.PathLike[str] | bytes | Image.Image | Photo

MAX_PHOTO_BYTES = 100_000_000
MAX_DECODED_PIXELS = 70_000_000  # a 64-megapixel phone photo fits
MAX_JPEG_PIXELS = 260_000_000  # a baseline JPEG can be decoded at a fraction of its size
MAX_SIDE = 65_535
MAX_PAGES = 200  # of a document, and sides of a scene
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")

Image.init()
pi_heif.register_heif_opener()
_decoding = threading.Lock()


def open_photo(source: PhotoSource) -> Photo:
    """Upright RGB pixels of bounded size, without metadata, or a `RosaError` that says why not."""
    source = content_of(source)
    if isinstance(source, Photo):
        return source
    if isinstance(source, bytes) and (pages := count_pages(source)):
        if pages > 1:
            raise RosaError("photo.many_pages")
        return open_page(source, 1)
    with _strict_decoding():
        if isinstance(source, bytes):
            return Photo.of(_upright(_identify(source)))
        _check_size(source, MAX_DECODED_PIXELS)
        return Photo.of(_upright(source))


def content_of(source: PhotoSource) -> bytes | Image.Image | Photo:
    return source if isinstance(source, bytes | Image.Image | Photo) else read_file(Path(source))


def count_pages(content: bytes) -> int | None:
    """Of a PDF or a many-page TIFF; None for any other file."""
    _check_length(len(content))
    if not (pdf.is_pdf(content) or content[:4] in PREFIXES):
        return None
    with _strict_decoding():
        count = pdf.count_pages(content) if pdf.is_pdf(content) else len(_pages_of_tiff(_header(content)))
    if count > MAX_PAGES:
        raise RosaError("photo.too_many_pages", limit=MAX_PAGES)
    return count if count > 1 or pdf.is_pdf(content) else None


def open_page(content: bytes, number: int) -> Photo:
    """The first page is 1."""
    with _strict_decoding():
        if pdf.is_pdf(content):
            return Photo.of(*pdf.rendered(content, number - 1))
        image = _header(content)
        image.seek(_pages_of_tiff(image)[number - 1])
        _check_size(image, MAX_DECODED_PIXELS)
        page, (across, down) = _upright(image), image.info.get("dpi", (1, 1))
        if across >= 1.5 * down > 0:  # a fax's pixels are twice as tall as they are wide
            page = plain_rgb(page.resize((page.width, round(page.height * min(4, float(across / down))))))
        return Photo.of(page)


def _pages_of_tiff(image: Image.Image) -> list[int]:
    """Its frames, without the thumbnails. Counting stops past the limit."""
    frames = islice(ImageSequence.Iterator(image), 2 * MAX_PAGES + 2)
    return [at for at, frame in enumerate(frames) if not frame.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1]


def read_file(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise RosaError("photo.folder", path=path)
        _check_length(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MAX_PHOTO_BYTES + 1)  # a pipe tells no size beforehand
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise RosaError("photo.missing", path=path) from error
    except OSError as error:
        raise RosaError("photo.unreadable", path=path) from error


@contextmanager
def _strict_decoding() -> Iterator[None]:
    """Decode one photo at a time, which bounds memory, and refuse a cut-off one whatever others told Pillow."""
    with _decoding:
        lenient, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, False
        try:
            yield
        except RosaError:
            raise
        except (Image.DecompressionBombError, MemoryError) as error:
            raise RosaError("photo.too_large") from error
        except Exception as error:  # each decoder has errors of its own
            raise RosaError("photo.damaged") from error
        finally:
            ImageFile.LOAD_TRUNCATED_IMAGES = lenient


def _identify(content: bytes) -> Image.Image:
    """Check the header, and decode no pixel yet."""
    if not content:
        raise RosaError("photo.empty")
    _check_length(len(content))
    image = _header(content)
    if isinstance(image, JpegImageFile) and not image.info.get("progressive"):
        _check_size(image, MAX_JPEG_PIXELS)
        # Asking for a little less lets 200 megapixels decode at a sixteenth, not at a quarter.
        width, height = (math.ceil(0.9 * side) for side in working_size(image.size))
        image.draft(None, (width, height))
    else:
        _check_size(image, MAX_DECODED_PIXELS)
    return image


def _header(content: bytes) -> Image.Image:
    """Stands in for `Image.open`, whose process-wide pixel limit refuses a 200-megapixel JPEG."""
    problem = "photo.not_a_photo"
    for name in _FORMATS:
        decoder, accepts = Image.OPEN[name]
        if accepts and accepts(content[:16]):
            problem = "photo.damaged"
            with suppress(SyntaxError):  # AVIF and HEIF files can start alike
                return _jpeg_header(content) if name == "JPEG" else decoder(io.BytesIO(content), "")
    raise RosaError(problem)


def _jpeg_header(content: bytes) -> JpegImageFile:
    """Pillow 13.1 applies its limit here too. It is lifted for the header alone, and ours is checked next."""
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        return JpegImageFile(io.BytesIO(content))
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def _check_length(length: int) -> None:
    if length > MAX_PHOTO_BYTES:
        raise RosaError("photo.too_many_bytes", megabytes=MAX_PHOTO_BYTES // 10**6)


def _check_size(image: Image.Image, max_pixels: int) -> None:
    if not min(image.size):
        raise RosaError("photo.empty")
    if image.width * image.height > max_pixels or max(image.size) > MAX_SIDE:
        raise RosaError("photo.too_large")


def _upright(image: Image.Image) -> Image.Image:
    plain = plain_rgb(image)
    with suppress(SyntaxError, ValueError, OSError):  # broken metadata is no reason to refuse good pixels
        plain.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    ImageOps.exif_transpose(plain, in_place=True)
    return plain
