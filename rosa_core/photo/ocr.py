"""rapidocr's detector and recogniser, as two plain functions."""

import os
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

if TYPE_CHECKING:
    from rapidocr import RapidOCR

STRIP_HEIGHT = 48  # what the recogniser takes
_USUAL_PIXELS = 1_000_000


def detect(image: Image.Image) -> list[NDArray[np.float64]]:
    """Rectangles around lines of text, from the image's centre. Corners run clockwise, a long side first."""
    # No border is added: framed by one, the whole photo is taken for a single character.
    boxes = _engine()._load_det_model()(_bgr(image)).boxes
    return [] if boxes is None else [_rectangle(box) - np.divide(image.size, 2) for box in boxes]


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
            # With rapidocr's default scaling of colours and its thresholds, plain print in phone photos goes missing.
            "Det.mean": [0.485, 0.456, 0.406],
            "Det.std": [0.229, 0.224, 0.225],
            "Det.thresh": 0.2,
            "Det.box_thresh": 0.4,
            # Looser outlines squeeze small print in the strip, and the recogniser then drops thin letters.
            "Det.use_dilation": False,
            "Det.unclip_ratio": 1.4,
            "Det.max_candidates": 100_000,  # specks count against this limit, and would push out the top of a page
            "Rec.rec_img_shape": [3, STRIP_HEIGHT, STRIP_HEIGHT],  # the default pads every short word to 320 px
        }
    )
    for part, name in ((engine.cfg.Det, "det"), (engine.cfg.Rec, "rec")):
        part._set_flag("allow_objects", True)
        part.session = _Session(f"PP-OCRv6_{name}_small.onnx")
    return engine


class _Session(onnxruntime.InferenceSession):
    def __init__(self, name: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0"))
        options.enable_mem_pattern = False  # it is planned for one size, and ours keep changing
        # Threads that spin after their work take the cores from the model, which runs next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        super().__init__(str(files("rapidocr") / "models" / name), options, ["CPUExecutionProvider"])

    def run(self, names: list[str], inputs: dict[str, NDArray[np.float32]]) -> Any:
        """Working memory is kept for the next photo, but not the 0.7 GB that a whole page takes."""
        options = onnxruntime.RunOptions()
        if any(each[0, 0].size > _USUAL_PIXELS for each in inputs.values()):
            options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        return super().run(names, inputs, options)
