"""The queued endpoints, for the page and for `gradio_client` alike."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any

import gradio as gr
from gradio.context import LocalContext
from pydantic import ValidationError, validate_call

from rosa_core.assistant import Assistant
from rosa_core.decoding.answer import Answer
from rosa_core.errors import RosaError
from rosa_core.ui.ask.held import HeldPhotos
from rosa_core.ui.failures import known_language, plain_failures


def add_endpoints(assistant: Assistant, held: HeldPhotos) -> None:
    def ask(
        photo: str,
        question: str = "",
        history: list[tuple[str, str]] | None = None,
        strategy: str | None = None,
        language: str | None = None,
    ) -> dict:
        """Answer a question about a photo. Say `spoken`: `answer` may be a guess that cannot be trusted."""
        answer = assistant.ask(held.open(photo), question, history=history or (), strategy=strategy, language=language)
        return {"photo": photo, **_reply(answer)}

    def describe(photo: str, language: str | None = None) -> dict:
        """Describe a photo in a few sentences."""
        return {"photo": photo, **_reply(assistant.describe(held.open(photo), language=language))}

    def read(photo: str, language: str | None = None) -> dict:
        """All the text of a photo, in reading order."""
        reading = assistant.read(held.open(photo), language=language)
        return {"photo": photo, "text": reading.text, **asdict(reading)}

    for endpoint, line in ((ask, "model"), (describe, "model"), (read, "reading")):
        gr.api(_for_visitors(endpoint), api_name=endpoint.__name__, concurrency_id=line, concurrency_limit=1)


def _for_visitors(endpoint: Callable[..., dict]) -> Callable[..., dict]:
    """Check the arguments, which Gradio does not, and fail in one sentence. The language is the last argument."""
    checked = validate_call(endpoint)

    @wraps(endpoint)
    def serve(*arguments: Any) -> dict:
        _forget_session()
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


def _forget_session() -> None:
    """Gradio would keep each session's last question until the server stops."""
    app, request = LocalContext.blocks.get(None), LocalContext.request.get(None)
    if app and request and request.session_hash:
        with app.state_holder.lock:
            app.state_holder.session_data.pop(request.session_hash, None)
            app.state_holder.time_last_used.pop(request.session_hash, None)


def _reply(answer: Answer) -> dict[str, Any]:
    return {
        "answer": answer.text,
        "spoken": answer.spoken,
        "question": answer.question,
        "certainty": answer.certainty.value,
        "advice": answer.advice,
        **asdict(answer.view),
        "candidates": [
            {"text": candidate.text, **asdict(candidate.view), "score": candidate.score}
            for candidate in answer.candidates
        ],
        "seconds": answer.seconds,
    }
