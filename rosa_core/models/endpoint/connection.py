"""Reaching the server: its address, its key, and its faults as sentences."""

import asyncio
import os
import threading
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx2
import openai

from rosa_core.errors import RosaError

T = TypeVar("T")

_RETRIES = 2
# The client adds headers from OPENAI_* variables, which are no other server's business.
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent", "authorization"}
_FAULTS = (
    ((openai.AuthenticationError, openai.PermissionDeniedError), "endpoint.key"),
    (openai.NotFoundError, "endpoint.not_found"),
    (openai.RateLimitError, "endpoint.busy"),
    (openai.APITimeoutError, "endpoint.timeout"),
    (openai.APIConnectionError, "endpoint.unreachable"),
    ((openai.BadRequestError, openai.UnprocessableEntityError), "endpoint.refused"),
)


class Connection:
    def __init__(self, url: str, timeout: float) -> None:
        self.host = _host_of(url)
        self.is_openai = url.lower().startswith("https://api.openai.com/")
        self.key_variable = "OPENAI_API_KEY" if self.is_openai else "ROSA_ENDPOINT_KEY"
        key = os.environ.get(self.key_variable, "").strip() or "none"
        if not (key.isascii() and key.isprintable()):
            raise self.error("endpoint.key")
        _loop()  # now, before two threads can each make one
        self.client = openai.AsyncOpenAI(
            base_url=url,
            api_key=key,
            default_headers={"Authorization": f"Bearer {key}"},
            timeout=timeout,
            max_retries=_RETRIES,
            # A redirect would send the photo to a place that the page has not named.
            http_client=_WithDeadline(
                timeout,
                follow_redirects=False,
                event_hooks={"request": [] if self.is_openai else [_keep_plain_headers]},
            ),
        )

    def wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        """Requests run on one loop, where they can be cut off, in a thread that does not hold up Ctrl-C."""
        future = asyncio.run_coroutine_threadsafe(work, _loop())
        try:
            with self._faults_as_sentences():
                return future.result()
        finally:
            future.cancel()

    def error(self, key: str) -> RosaError:
        return RosaError(key, host=self.host, variable=self.key_variable)

    @contextmanager
    def _faults_as_sentences(self) -> Iterator[None]:
        """The server's own words are dropped, since they may repeat the key or the question."""
        try:
            yield
        except (openai.OpenAIError, ValueError, TypeError, AttributeError, LookupError) as fault:
            # The client checks no reply's shape, so a malformed one shows up as one of the built-in errors.
            key = next((key for kinds, key in _FAULTS if isinstance(fault, kinds)), "endpoint.failed")
            raise self.error(key) from None


class _WithDeadline(openai.DefaultAsyncHttpxClient):
    """The client's own timeout starts again with each byte, so a server that trickles would never meet it."""

    def __init__(self, seconds: float, **options: Any) -> None:
        super().__init__(**options)
        self._seconds = seconds

    async def send(self, request: Any, **options: Any) -> Any:
        try:
            async with asyncio.timeout(self._seconds):
                response = await super().send(request, **options)
                await response.aread()
                return response
        except TimeoutError:
            raise httpx2.ReadTimeout("The deadline passed", request=request) from None


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="rosa-endpoint", daemon=True).start()
    return loop


def _host_of(url: str) -> str:
    """Settings are written to run files, so an address that could hold a key is refused."""
    try:
        parts = urlsplit(url)
        if parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0 and not set(url) & set("@?# \t\n"):
            return parts.netloc
    except ValueError:
        pass
    raise RosaError("endpoint.address")


async def _keep_plain_headers(request: Any) -> None:
    for name in set(request.headers) - _PLAIN_HEADERS:
        del request.headers[name]
