"""PP-OCR's detector and recogniser, as rapidocr ships them."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

from rosa_core.scheduling import thread_limit

STRIP_HEIGHT = 48  # what the recogniser takes
_USUAL_PIXELS = 1_000_000
# With rapidocr's default scaling of colours and its thresholds, plain print in phone photos goes missing.
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_PRINT, _LINE = 0.2, 0.4  # least likelihood of a pixel, and the least mean of a line's
_MARGIN = 1.4  # looser outlines squeeze small print in the strip, and the recogniser then drops thin letters


class Character(NamedTuple):
    text: str
    confidence: float
    place: float  # from 0 at the start of its strip to 1 at the end


def detect(image: Image.Image) -> list[NDArray[np.float64]]:
    """Rectangles around lines of text, from the image's centre. Corners run clockwise, a long side first."""
    from rapidocr.ch_ppocr_det.utils import DBPostProcess, DetPreProcess

    # No border is added: framed by one, the whole photo is taken for a single character.
    pixels = DetPreProcess(4096, "max", _MEAN, _DEVIATION)(_bgr(image))
    if pixels is None:
        return []
    # Specks count against the limit on candidates, and would push out the top of a page.
    boxes, _ = DBPostProcess(_PRINT, _LINE, 100_000, _MARGIN)(_run("det", pixels), (image.height, image.width))
    return [_rectangle(box) - np.divide(image.size, 2) for box in sorted(boxes, key=lambda box: tuple(box[0, ::-1]))]


def recognise(strip: Image.Image) -> tuple[Character, ...]:
    """The characters of one straight line, `STRIP_HEIGHT` pixels high, from left to right."""
    pixels = np.zeros((1, 3, STRIP_HEIGHT, max(strip.width, STRIP_HEIGHT)), np.float32)
    pixels[0, :, :, : strip.width] = _bgr(strip).transpose(2, 0, 1) / 127.5 - 1
    (steps,) = _run("rec", pixels)
    best, alphabet, stretch = steps.argmax(axis=1), _alphabet(), pixels.shape[3] / strip.width / len(steps)
    # A character may last for several steps, and 0 is the blank between two.
    starts = np.flatnonzero((best != 0) & (best != np.r_[0, best[:-1]])).tolist()
    return tuple(Character(alphabet[best[at]], float(steps[at, best[at]]), (at + 0.5) * stretch) for at in starts)


def _rectangle(box: NDArray[np.int32]) -> NDArray[np.float64]:
    corners = cv2.boxPoints(cv2.minAreaRect(box.astype(np.float32))).astype(float)
    first, second = np.linalg.norm(np.diff(corners[:3], axis=0), axis=1)
    return corners if first >= second else np.roll(corners, 1, axis=0)


def _bgr(image: Image.Image) -> NDArray[np.uint8]:
    return np.asarray(image)[:, :, ::-1]


def _run(part: str, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
    """Working memory is kept for the next photo, but not the 0.7 GB that a whole page takes."""
    options, session = onnxruntime.RunOptions(), _session(part)
    if pixels[0, 0].size > _USUAL_PIXELS:
        options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    return session.run(None, {session.get_inputs()[0].name: pixels}, options)[0]


@cache
def _alphabet() -> list[str]:
    return ["", *_session("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _session(part: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Lines are read side by side, a core each, which is quicker than sharing the cores for each line.
    options.intra_op_num_threads = 1 if part == "rec" else thread_limit()
    options.enable_mem_pattern = False  # it is planned for one size, and ours keep changing
    # Threads that spin after their work take the cores from the model, which runs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    path = files("rapidocr") / "models" / f"PP-OCRv6_{part}_small.onnx"
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
