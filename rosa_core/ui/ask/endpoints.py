"""The queued endpoints, for the page and for `gradio_client` alike."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any

import gradio as gr
from pydantic import ValidationError, validate_call

from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.ui.ask.held import HeldPhotos
from rosa_core.ui.failures import known_language, plain_failures
from rosa_core.ui.tidying import forget_this_session


def add_endpoints(assistant: Assistant, held: HeldPhotos) -> None:
    def ask(
        photo: str,
        question: str = "",
        history: list[tuple[str, str]] | None = None,
        strategy: str | None = None,
        language: str | None = None,
    ) -> dict:
        """Answer a question about a photo. Say `spoken`: `answer` may be a guess that cannot be trusted."""
        answer = assistant.ask(held.scene(photo), question, history=history or (), strategy=strategy, language=language)
        return {"photo": photo, **answer.as_dict()}

    def describe(photo: str, language: str | None = None) -> dict:
        """Describe a photo in a few sentences."""
        return {"photo": photo, **assistant.describe(held.scene(photo), language=language).as_dict()}

    def read(photo: str, language: str | None = None) -> dict:
        """All the text of a photo, in reading order."""
        reading = assistant.read(held.scene(photo), language=language)
        return {"photo": photo, "text": reading.text, **asdict(reading)}

    for endpoint, line in ((ask, "model"), (describe, "model"), (read, "reading")):
        gr.api(_for_visitors(endpoint), api_name=endpoint.__name__, concurrency_id=line, concurrency_limit=1)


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
