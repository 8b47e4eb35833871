"""Whatever goes wrong becomes one sentence for the visitor, and nothing they sent reaches the log."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import gradio as gr
from starlette.requests import Request
from starlette.responses import JSONResponse

from rosa_core.errors import RosaError
from rosa_core.language.wording import LANGUAGES

_STATUS = {
    "server.not_found": 404,
    "server.stalled": 408,
    "server.moved": 409,
    "server.photo_gone": 410,
    "server.too_large": 413,
    "photo.too_many_bytes": 413,
    "speech.too_large": 413,
    "server.failed": 500,
    "server.busy": 503,
}
_ZEROGPU_TITLES = {
    "ZeroGPU quota exceeded": "server.quota",
    "ZeroGPU pending credits exceeded": "server.quota",
    "ZeroGPU queue timeout": "server.busy",
}


@contextmanager
def plain_failures() -> Iterator[None]:
    """Let nothing out but a `RosaError`."""
    try:
        yield
    except RosaError:
        raise
    except Exception as error:
        if isinstance(error, gr.Error) and error.title in _ZEROGPU_TITLES:
            raise RosaError(_ZEROGPU_TITLES[error.title]) from None
        # An exception's message may quote the question, so only its type and place are logged.
        places = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger("rosa").error("A request failed with %s:\n%s", type(error).__name__, places)
        raise RosaError("server.failed") from None


def known_language(language: object) -> str:
    return language if isinstance(language, str) and language in LANGUAGES else "en"


def refusal(request: Request, error: RosaError, **details: object) -> JSONResponse:
    sentence = error.sentence(known_language(request.query_params.get("language")))
    return JSONResponse({"error": sentence, "key": error.key, **details}, _STATUS.get(error.key, 400))
