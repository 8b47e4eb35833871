"""A page of a PDF as pixels, with the text that the file says is on it. PDFium takes one call at a time."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from rosa_core.errors import RosaError
from rosa_core.photo.views import Typeset

_LONG_SIDE = 2200  # pixels: 200 to the inch on letter paper
_LEAST_PIXELS = 2_000_000  # for a long till roll
_GAP = 0.9  # line heights between two columns
_SCAN = 0.5  # of the page under one picture


def is_pdf(content: bytes) -> bool:
    """A little text may stand before the header. A photo's own header is not text."""
    before, header, _ = content[:1024].partition(b"%PDF-")
    return bool(header) and b"\0" not in before


def count_pages(content: bytes) -> int:
    with _opened(content) as document:
        return len(document)


def rendered(content: bytes, index: int) -> tuple[Image.Image, list[Typeset]]:
    with _opened(content) as document:
        document.init_forms()  # or what was typed into a form is not drawn
        page = document[index]
        width, height = page.get_size()
        scale = max(_LONG_SIDE / max(width, height), (_LEAST_PIXELS / (width * height)) ** 0.5)
        bitmap = page.render(scale=min(scale, 8 * _LONG_SIDE / max(width, height)))
        image, place = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page).to_bitmap
        lines = []
        for text, (left, bottom, right, top) in () if _is_scan(page) else _lines(page):
            corners = [place(*corner) for corner in ((left, top), (right, top), (right, bottom), (left, bottom))]
            lines.append(Typeset(text, np.subtract(corners, np.divide(image.size, 2))))
        return image, lines


@contextmanager
def _opened(content: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            yield document
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise RosaError("photo.locked" if is_locked else "photo.damaged_document") from error


def _is_scan(page: pdfium.PdfPage) -> bool:
    """A scan's text, if it has any, is another program's guess."""
    for part in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_TEXT]):
        if part.type == raw.FPDF_PAGEOBJ_TEXT:
            if raw.FPDFTextObj_GetTextRenderMode(part) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                return True
        else:
            left, bottom, right, top = part.get_bounds()
            if (right - left) * (top - bottom) > _SCAN * np.prod(page.get_size()):
                return True
    return False


def _lines(page: pdfium.PdfPage) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Runs of level characters, each with its left, bottom, right and top."""
    characters = page.get_textpage()
    text, box = "", (0.0,) * 4
    for index in range(characters.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(characters, index)).replace("\x02", "-")  # PDFium's hyphen at a break
        if character.isspace():
            text += " " * bool(text)
        elif abs(np.sin(raw.FPDFText_GetCharAngle(characters, index) / 2)) < 0.01:
            left, bottom, right, top = characters.get_charbox(index, loose=True)
            height = max(top - bottom, box[3] - box[1])
            if text and box[0] <= left < box[2] + _GAP * height and box[1] < (top + bottom) / 2 < box[3]:
                box = (box[0], min(bottom, box[1]), max(right, box[2]), max(top, box[3]))
                is_raised = top - bottom < 0.8 * height and text[-1].isdigit()
                text += " " * is_raised + character  # a footnote's number is no digit of the one before it
            else:
                if text:
                    yield " ".join(text.split()), box
                text, box = character, (left, bottom, right, top)
    if text:
        yield " ".join(text.split()), box
