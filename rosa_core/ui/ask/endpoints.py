"""The queued endpoints, for the page and for `gradio_client` alike."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any

import gradio as gr
from pydantic import ValidationError, validate_call

from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.scene import Scene
from rosa_core.ui.ask.held import HeldPhotos, Photos
from rosa_core.ui.ask.script import script, with_script
from rosa_core.ui.failures import known_language, plain_failures
from rosa_core.ui.limits import MAX_AT_A_MODEL_SERVER
from rosa_core.ui.tidying import forget_this_session, stepping_aside

_FEW_SIDES = 2


def add_endpoints(assistant: Assistant, held: HeldPhotos) -> None:
    def scene(photo: Photos, line: str) -> Scene:
        """A long document is read while others go first."""
        found = held.scene(photo)
        if len(unread := [side for side in found.sides if not side.is_read]) > _FEW_SIDES:
            with stepping_aside(line):
                for side in unread:
                    if side.forgotten.is_set():
                        raise RosaError("server.photo_gone")
                    _ = side.document
        return found

    def ask(
        photo: Photos,
        question: str = "",
        history: list[tuple[str, str]] | None = None,
        strategy: str | None = None,
        language: str | None = None,
    ) -> dict:
        """Answer a question about one or more photos. Say `spoken`: `answer` may be a guess that cannot be trusted."""
        answer = assistant.ask(
            scene(photo, "model"), question, history=history or (), strategy=strategy, language=language
        )
        return {"photo": photo, **with_script(answer, language or assistant.settings.language)}

    def describe(photo: Photos, language: str | None = None) -> dict:
        """Describe a photo in a few sentences."""
        answer = assistant.describe(held.scene(photo), language=language)
        return {"photo": photo, **with_script(answer, language or assistant.settings.language)}

    def read(photo: Photos, language: str | None = None) -> dict:
        """All the text of one or more photos, in reading order."""
        reading = assistant.read(scene(photo, "reading"), language=language)
        said = script(reading.paragraphs, reading.notes, language or assistant.settings.language)
        return {"photo": photo, "text": reading.text, **asdict(reading), "script": said}

    at_once = {"model": MAX_AT_A_MODEL_SERVER if assistant.model.info.remote else 1, "reading": 1}
    for endpoint, line in ((ask, "model"), (describe, "model"), (read, "reading")):
        gr.api(
            _for_visitors(endpoint), api_name=endpoint.__name__, concurrency_id=line, concurrency_limit=at_once[line]
        )


def _for_visitors(endpoint: Callable[..., dict]) -> Callable[..., dict]:
    """Check the arguments, which Gradio does not, and fail in one sentence. The language is the last argument."""
    checked = validate_call(endpoint)

    @wraps(endpoint)
    def serve(*arguments: Any) -> dict:
        forget_this_session()
        try:
            with plain_failures():
                try:
                    return checked(*arguments)
                except ValidationError:
                    raise RosaError("server.bad_request") from None
        except RosaError as error:
            sentence = error.sentence(known_language(arguments[-1]))
            raise gr.Error(sentence, title=error.key, print_exception=False) from None

    return serve
