"""rapidocr's detector and recogniser, as two plain functions."""

import os
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

if TYPE_CHECKING:
    from rapidocr import RapidOCR

STRIP_HEIGHT = 48  # what the recogniser takes
_STRIDE = 32  # the detector stretches any side that is not a multiple of this
_BORDER = 16  # it also clips outlines to the image, which would bend those at the edge


def detect(image: Image.Image) -> list[NDArray[np.float64]]:
    """Rectangles around lines of text, from the image's centre. Corners run clockwise, a long side first."""
    size = [-(-(side + _BORDER) // _STRIDE) * _STRIDE for side in image.size]
    canvas = Image.new("RGB", (size[0], size[1]), "grey")
    corner = ((size[0] - image.width) // 2, (size[1] - image.height) // 2)
    canvas.paste(image, corner)
    boxes = _engine()._load_det_model()(_bgr(canvas)).boxes
    centre = np.add(corner, np.divide(image.size, 2))
    return [] if boxes is None else [_rectangle(box) - centre for box in boxes]


def recognise(strip: Image.Image) -> tuple[str, float]:
    """The text of one straight line, read left to right, and the mean confidence of its characters."""
    from rapidocr.ch_ppocr_rec import TextRecInput

    result = _engine()._load_rec_model()(TextRecInput(_bgr(strip)))
    return result.txts[0].strip(), float(result.scores[0])


def _rectangle(box: NDArray[np.int32]) -> NDArray[np.float64]:
    corners = cv2.boxPoints(cv2.minAreaRect(box.astype(np.float32))).astype(float)
    first, second = np.linalg.norm(np.diff(corners[:3], axis=0), axis=1)
    return corners if first >= second else np.roll(corners, 1, axis=0)


def _bgr(image: Image.Image) -> NDArray[np.uint8]:
    return np.asarray(image)[:, :, ::-1]


@cache
def _engine() -> "RapidOCR":
    from rapidocr import RapidOCR

    engine = RapidOCR(
        params={
            "Global.log_level": "error",
            "Det.limit_type": "max",
            "Det.limit_side_len": 4096,
            "Rec.rec_img_shape": [3, STRIP_HEIGHT, STRIP_HEIGHT],  # the default pads every short word to 320 px
        }
    )
    for part, name in ((engine.cfg.Det, "det"), (engine.cfg.Rec, "rec")):
        part._set_flag("allow_objects", True)
        part.session = _session(f"PP-OCRv6_{name}_small.onnx")
    return engine


def _session(name: str) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0"))
    # Threads that spin after their work take the cores from the model, which runs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(str(files("rapidocr") / "models" / name), options, ["CPUExecutionProvider"])
