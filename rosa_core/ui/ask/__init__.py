"""The Ask page: one static `gr.HTML`, driven by the modules in static/."""

import json
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.utils import get_space

from rosa_core.assistant import MAX_QUESTION_CHARACTERS, Assistant
from rosa_core.evaluation import data
from rosa_core.language.cues import cues, names_in
from rosa_core.language.wording import LANGUAGES, catalogue
from rosa_core.live.aiming import FRAME_PIXELS
from rosa_core.photo.opening import MAX_PHOTO_BYTES
from rosa_core.photo.pixels import MAX_PIXELS
from rosa_core.speech.recording import MAX_SECONDS
from rosa_core.ui.ask.endpoints import add_endpoints
from rosa_core.ui.ask.held import HeldPhotos

_SECTIONS = (
    "language",
    "photo",
    "speech",
    "server",
    "page",
    "status",
    "privacy",
    "sample",
    "strategy",
    "cue",
    "sign_in",
)
_START = "import(new URL('rosa_api/page/main.js', document.baseURI)).then(page => page.start(JSON.parse(props.setup)));"


def build_tab(assistant: Assistant, held: HeldPhotos) -> None:
    gr.HTML(
        html_template=Path(__file__).with_name("page.html").read_text(encoding="utf-8"),
        js_on_load=_START,
        apply_default_css=False,
        setup=json.dumps(_setup(assistant)),
    )
    add_endpoints(assistant, held)


def _setup(assistant: Assistant) -> dict[str, Any]:
    """All that the page's script needs to know, so that it can speak of a lost network without one."""
    model = assistant.model.info
    samples = [
        {"name": Path(each.image).stem, "image": each.image, "question": each.text} for each in data.samples().questions
    ]
    return {
        "wording": {code: {section: catalogue(code)[section] for section in _SECTIONS} for code in LANGUAGES},
        "language": assistant.settings.language,
        "strategies": list(dict.fromkeys((assistant.settings.strategy, "guided", "rosa"))),
        "englishOnly": model.english_only,
        "space": get_space(),
        "modelHost": model.host,
        "commands": {name: cues(f"commands.{name}").phrases for name in names_in("commands")},
        "politeWords": cues("words.polite").phrases,
        "samples": [sample for sample in samples if sample["name"] in catalogue("en")["sample"]],
        "limits": {
            "photoBytes": MAX_PHOTO_BYTES,
            "framePixels": FRAME_PIXELS,
            "photoPixels": MAX_PIXELS,
            "questionCharacters": MAX_QUESTION_CHARACTERS,
            "recordingSeconds": MAX_SECONDS,
        },
    }
