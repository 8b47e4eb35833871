"""What may reach the app: listed routes only, bodies of bounded size, and nothing that Gradio would take for a file.

Left to itself, Gradio fetches any public address given to its file route or named as a file in an event's data,
and writes a session's last inputs to disk for a deep link.
"""

import asyncio
import json
import re
from collections.abc import AsyncIterator

from gradio_client.utils import is_file_obj, traverse
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.routing import get_route_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rosa_core.errors import RosaError
from rosa_core.photo.opening import MAX_PHOTO_BYTES
from rosa_core.speech.recording import MAX_MEGABYTES
from rosa_core.ui import limits
from rosa_core.ui.failures import refusal

_OPEN_ROUTES = re.compile(
    r"""/( | config/? | theme\.css | favicon\.ico | manifest\.json | robots\.txt | (assets|static|rosa_api)/.+ )
    | /gradio_api/( info/? | app_id | startup-events | upload | cancel | queue/(join|data) | (call|heartbeat)/.+ )
    """,
    re.VERBOSE,
)
_PHOTO_LIMIT = (MAX_PHOTO_BYTES, "photo.too_many_bytes")
_BODY_LIMITS = {
    "/rosa_api/photos": _PHOTO_LIMIT,
    "/gradio_api/upload": _PHOTO_LIMIT,
    "/rosa_api/aim": (limits.MAX_FRAME_BYTES, "server.too_large"),
    "/rosa_api/hear": (MAX_MEGABYTES * 10**6, "speech.too_large"),
}
# The browser itself then refuses third parties. Gradio's templates need the two unsafe sources.
_OWN_SOURCES_ONLY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._incoming_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, path, chunks = Request(scope, receive), get_route_path(scope) or "/", list[bytes]()

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _OWN_SOURCES_ONLY
            await send(message)

        try:
            if not _OPEN_ROUTES.fullmatch(path):
                raise RosaError("server.not_found")
            await self._receive_body(request, path, chunks)
            body = b"".join(chunks)
            if body and path.startswith("/gradio_api/") and path not in _BODY_LIMITS:
                body = _without_files(body)
            unread: list[Message] = [{"type": "http.request", "body": body}]
            await self._app(scope, replay, send_with_policy)
        except RosaError as error:
            await refusal(request, error)(scope, receive, send)
        except ClientDisconnect:
            pass
        finally:
            self._incoming_bytes -= sum(map(len, chunks))

    async def _receive_body(self, request: Request, path: str, chunks: list[bytes]) -> None:
        limit, key = _BODY_LIMITS.get(path, (limits.MAX_MESSAGE_BYTES, "server.too_large"))
        too_large, size = RosaError(key, megabytes=limit // 10**6), 0
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        async for chunk in _in_good_time(request):
            chunks.append(chunk)
            size += len(chunk)
            self._incoming_bytes += len(chunk)
            if size > limit:
                raise too_large
            if size > limits.MAX_MESSAGE_BYTES and self._incoming_bytes > limits.MAX_INCOMING_BYTES:
                raise RosaError("server.busy")


async def _in_good_time(request: Request) -> AsyncIterator[bytes]:
    """A phone that leaves the network says nothing, and its half of a photo would be held for good."""
    pieces, clock = request.stream(), asyncio.get_running_loop().time
    deadline = clock() + limits.UPLOAD_SECONDS
    while True:
        try:
            async with asyncio.timeout_at(min(deadline, clock() + limits.STALL_SECONDS)):
                piece = await anext(pieces, None)
        except TimeoutError:
            raise RosaError("server.stalled") from None
        if piece is None:
            return
        yield piece


def _without_files(body: bytes) -> bytes:
    """Each file object becomes its bare path, which for an upload is the name of a held photo."""
    try:
        message = traverse(json.loads(body), lambda file: file["path"], is_file_obj)
        return json.dumps(message, ensure_ascii=False).encode(errors="replace")
    except (ValueError, RecursionError):
        raise RosaError("server.bad_request") from None
