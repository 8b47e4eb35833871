"""Views out as chat requests, and the server's choices back as candidates."""

import base64
import io
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import openai
from openai.types.chat.chat_completion import Choice
from PIL import Image

from rosa_core.decoding.candidates import Candidate, ModelInfo, Prompt, Sampling
from rosa_core.language.wording import say
from rosa_core.models.endpoint.connection import Connection
from rosa_core.photo.views import Photo, View
from rosa_core.settings import Settings

_OPENAI_MODEL = "gpt-4o-mini"
_MAX_PIXELS = 1_300_000
_UNLIKELY = -9999.0  # OpenAI's own mark for a token that it does not score
# Fields that an answer can do without, dropped if the server names one in a refusal.
_OPTIONAL = ("logprobs", "top_k", "min_p", "seed")
# The server's tokenizer is unknown, so whatever opens like <image>, <|im_end|> or [INST] is broken with a space.
_TOKEN_OPENING = re.compile(r"<(?=[^\s\d])|\[(?=/?[A-Za-z])")


class EndpointModel:
    def __init__(self, settings: Settings) -> None:
        self._server = Connection(settings.endpoint, settings.endpoint_timeout)
        self._max_pixels = settings.max_pixels or _MAX_PIXELS
        self._language = settings.language
        self._noted: set[str] = set()
        self.info = ModelInfo(settings.model or self._default_model(), "", self._server.host, remote=True)

    def prepare(self, photo: Photo, views: Sequence[View]) -> None:
        """Nothing: a photo leaves this computer only with a question."""

    def generate(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Candidate]:
        with self._server.faults_as_sentences(), ThreadPoolExecutor(8) as pool:
            by_view = list(pool.map(lambda view: self._choices(photo, view, prompt, sampling), views))
            candidates = [
                _candidate(one, view) for view, choices in zip(views, by_view, strict=True) for one in choices
            ]
            stop_unscored = any(_lacks_stop_token(one) for choices in by_view for one in choices)
        if any(candidate.logprobs is None for candidate in candidates if candidate.text):
            self._note("endpoint.no_logprobs")
            return [replace(candidate, logprobs=None) for candidate in candidates]
        if stop_unscored:
            self._note("endpoint.no_stop_token")
        # An empty answer with no tokens would sum to 0 and beat every real one.
        return [replace(candidate, logprobs=candidate.logprobs or (_UNLIKELY,)) for candidate in candidates]

    def forget(self, key: str | None = None) -> None:
        """Nothing is kept here."""

    def _default_model(self) -> str:
        if self._server.is_openai:
            return _OPENAI_MODEL
        with self._server.faults_as_sentences():
            return self._server.client.models.list().data[0].id

    def _choices(self, photo: Photo, view: View, prompt: Prompt, sampling: Sampling) -> list[Choice]:
        """`sampling.count` choices, asking again if the server gives fewer."""
        wanted = sampling.count if sampling.temperature else 1  # vLLM refuses n > 1 at temperature 0
        messages = _messages(photo.render(view, self._max_pixels), prompt)
        fields = self._fields(sampling) | {"seed": sampling.seed_for(photo, view), "n": wanted}
        choices: list[Choice] = []
        while len(choices) < wanted:
            if not (more := self._request(messages, fields)):
                raise self._server.error("endpoint.failed")
            choices += more
            if "seed" in fields:
                fields["seed"] += len(more)
            fields["n"] = min(fields["n"], wanted - len(choices))
        return (choices * sampling.count)[: sampling.count]

    def _fields(self, sampling: Sampling) -> dict[str, Any]:
        fields = {"temperature": sampling.temperature, "top_p": sampling.top_p, "logprobs": True}
        if self._server.is_openai:
            return fields | {"max_completion_tokens": sampling.max_tokens}
        # Left out, these would take the server's defaults.
        return fields | {"max_tokens": sampling.max_tokens, "top_k": sampling.top_k, "min_p": 0}

    def _request(self, messages: list[Any], fields: dict[str, Any]) -> list[Choice]:
        """One completion. What the server refuses is taken out of `fields`."""
        while True:
            try:
                chat = self._server.client.chat.completions
                return chat.create(model=self.info.name, messages=messages, extra_body=fields).choices
            except (openai.BadRequestError, openai.UnprocessableEntityError) as refusal:
                if named := [name for name in _OPTIONAL if name in fields and name in refusal.message]:
                    del fields[named[0]]
                elif fields["n"] > 1:  # llama.cpp gives no more choices than it has slots
                    fields["n"] = 1
                else:
                    raise

    def _note(self, key: str) -> None:
        if key not in self._noted:
            self._noted.add(key)
            print(say(key, self._language, host=self._server.host), file=sys.stderr)


def _messages(image: Image.Image, prompt: Prompt) -> list[Any]:
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=95)
    picture = {"url": f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"}
    first, *rest = ({"role": role, "content": _TOKEN_OPENING.sub(r"\g<0> ", text)} for role, text in prompt.turns)
    parts = [{"type": "image_url", "image_url": picture}, {"type": "text", "text": first["content"]}]
    return [first | {"content": parts}, *rest]


def _tokens(choice: Choice) -> list[Any]:
    return (choice.logprobs and choice.logprobs.content) or []


def _candidate(choice: Choice, view: View) -> Candidate:
    logprobs = tuple(_UNLIKELY if token.logprob is None else float(token.logprob) for token in _tokens(choice))
    return Candidate((choice.message.content or "").strip(), view, logprobs or None, choice.finish_reason == "stop")


def _lacks_stop_token(choice: Choice) -> bool:
    """A scored stop token comes last and is no part of the text: llama.cpp leaves it empty, and vLLM spells it."""
    tokens = _tokens(choice)
    last = tokens[-1].token if tokens else ""
    return choice.finish_reason == "stop" and bool(last) and (choice.message.content or "").endswith(last)
