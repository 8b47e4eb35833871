"""Views out as chat requests, and the server's choices back as candidates."""

import asyncio
import base64
import io
import re
import sys
from collections.abc import Sequence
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
_THINKING = ("reasoning_effort", "chat_template_kwargs")
# Fields that an answer can do without, dropped if the server names one in a refusal.
_OPTIONAL = (*_THINKING, "logprobs", "top_k", "min_p", "seed", "temperature", "top_p")
_THOUGHT = re.compile(r"^\s*<think>.*?(?:</think>|$)", re.DOTALL)
# The server's tokenizer is unknown, so whatever opens like <image>, <|im_end|> or [INST] is broken with a space.
_TOKEN_OPENING = re.compile(r"<(?=[^\s\d])|\[(?=/?[A-Za-z])")


class EndpointModel:
    def __init__(self, settings: Settings) -> None:
        self._server = Connection(settings.endpoint, settings.endpoint_timeout)
        self._max_pixels = settings.max_pixels or _MAX_PIXELS
        self._language = settings.language
        self._noted: set[str] = set()
        self._is_named = bool(settings.model) or self._server.is_openai
        self._mended: dict[str, Any] = {}  # fields that the server refused, with what it took instead or None
        name = (settings.model or _OPENAI_MODEL) if self._is_named else self._server.wait_for(self._served_model())
        self.info = ModelInfo(name, "", self._server.host, remote=True)

    def prepare(self, photo: Photo, views: Sequence[View]) -> None:
        """Nothing: a photo leaves this computer only with a question."""

    def generate(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Candidate]:
        fields = self._fields(sampling)
        requests = {
            view: (_messages(photo.render(view, self._max_pixels), prompt), sampling.seed_for(photo, view))
            for view in views
        }

        async def ask() -> tuple[list[Candidate], bool]:
            tasks = [asyncio.create_task(self._choices(*requests[view], fields, sampling)) for view in views]
            try:
                by_view = list(zip(views, await asyncio.gather(*tasks), strict=True))
            finally:
                for task in tasks:
                    task.cancel()
            answers = [_candidate(one, view) for view, choices in by_view for one in choices]
            return answers, any(_lacks_stop_token(one) for _, choices in by_view for one in choices)

        candidates, stop_unscored = self._server.wait_for(ask())
        if not any(candidate.text or candidate.finished for candidate in candidates):
            raise self._server.error("endpoint.thinking")
        if any(candidate.logprobs is None for candidate in candidates if candidate.text):
            self._note("endpoint.no_logprobs")
            return [replace(candidate, logprobs=None) for candidate in candidates]
        if stop_unscored:
            self._note("endpoint.no_stop_token")
        # An empty answer with no tokens would sum to 0 and beat every real one.
        return [replace(candidate, logprobs=candidate.logprobs or (_UNLIKELY,)) for candidate in candidates]

    def forget(self, key: str | None = None) -> None:
        """Nothing is kept here."""

    async def _served_model(self) -> str:
        return (await self._server.client.models.list()).data[0].id

    async def _choices(
        self, messages: list[Any], seed: int, fields: dict[str, Any], sampling: Sampling
    ) -> list[Choice]:
        """`sampling.count` choices, asking again if the server gives fewer."""
        wanted = sampling.count if sampling.temperature else 1  # vLLM refuses n > 1 at temperature 0
        fields, choices = fields | {"n": wanted}, list[Choice]()
        while len(choices) < wanted:
            fields |= {"seed": seed + len(choices), "n": min(fields["n"], wanted - len(choices))}
            if not (more := await self._request(messages, fields)):
                raise self._server.error("endpoint.failed")
            choices += more
        return (choices * sampling.count)[: sampling.count]

    def _fields(self, sampling: Sampling) -> dict[str, Any]:
        # A model that thinks first would spend all its tokens on that.
        fields = {
            "temperature": sampling.temperature,
            "top_p": sampling.top_p,
            "logprobs": True,
            "reasoning_effort": "none",
        }
        if self._server.is_openai:
            return fields | {"max_completion_tokens": sampling.max_tokens}
        # Left out, top_k and min_p would take the server's defaults.
        thinking = {"chat_template_kwargs": {"enable_thinking": False}}
        return fields | thinking | {"max_tokens": sampling.max_tokens, "top_k": sampling.top_k, "min_p": 0}

    async def _request(self, messages: list[Any], fields: dict[str, Any]) -> list[Choice]:
        """One completion. A refusal that names a field is remembered, once doing without that field has worked."""
        mended, may_be_renamed = dict(self._mended), not self._is_named
        while True:
            body, name = {key: value for key, value in (fields | mended).items() if value is not None}, self.info.name
            try:
                reply = await self._server.client.chat.completions.create(
                    model=name, messages=messages, extra_body=body
                )
            except openai.NotFoundError:
                if not may_be_renamed or (served := await self._served_model()) == name:
                    raise
                self.info, may_be_renamed = replace(self.info, name=served), False
                self._mended, mended = {}, {}
            except (openai.BadRequestError, openai.UnprocessableEntityError) as refusal:
                if mend := _mend(body, refusal.message):
                    mended |= mend
                elif fields["n"] > 1:  # llama.cpp gives no more choices than it has slots
                    fields["n"] = 1
                elif unnamed := [key for key in _THINKING if key in body]:
                    mended |= dict.fromkeys(unnamed)
                else:
                    raise
            else:
                self._mended = mended
                return reply.choices

    def _note(self, key: str) -> None:
        if key not in self._noted:
            self._noted.add(key)
            print(say(key, self._language, host=self._server.host), file=sys.stderr)


def _mend(body: dict[str, Any], refusal: str) -> dict[str, Any]:
    """What to send in place of the field that a refusal names; None leaves it out."""
    if body.get("reasoning_effort") == "none" and "reasoning_effort" in refusal:
        return {"reasoning_effort": next((each for each in ("minimal", "low") if f"'{each}'" in refusal), None)}
    return dict.fromkeys([name for name in _OPTIONAL if name in body and name in refusal][:1])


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
    text = _THOUGHT.sub("", choice.message.content or "").strip()
    return Candidate(text, view, logprobs or None, choice.finish_reason == "stop")


def _lacks_stop_token(choice: Choice) -> bool:
    """A scored stop token comes last and is no part of the text: llama.cpp leaves it empty, and vLLM spells it."""
    tokens = _tokens(choice)
    last = tokens[-1].token if tokens else ""
    return choice.finish_reason == "stop" and bool(last) and (choice.message.content or "").endswith(last)
