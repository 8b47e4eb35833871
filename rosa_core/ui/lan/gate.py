"""The access code, checked in front of every route."""

import html
import re
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from string import Template
from urllib.parse import parse_qs

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from rosa_core.language.wording import LANGUAGES, catalogue

CODE_DIGITS = 8
GUESSES_A_MINUTE = 10  # for all visitors together, since one visitor can take many addresses
_COOKIE = "__Host-rosa"
_A_YEAR = 365 * 24 * 3600
_FORM_BYTES = 1000
_PAGE = Template(Path(__file__).with_name("sign_in.html").read_text(encoding="utf-8"))
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
_HEADERS = {"Cache-Control": "no-store", "Content-Security-Policy": _POLICY}


class Gate:
    """ASGI middleware. A visitor who has not signed in gets the sign-in page and nothing else."""

    def __init__(
        self,
        app: ASGIApp,
        access: Callable[[], tuple[str, str]],
        language: str,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._app, self._access, self._language, self._clock = app, access, language, clock
        self._wrong_at: list[float] = []
        self._started = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        responder: ASGIApp
        if scope["type"] == "http" and (scope["method"], scope["path"]) == ("POST", "/sign-in"):
            responder = await self._sign_in(Request(scope, receive))
        elif scope["type"] == "lifespan" or self._is_signed_in(scope) or self._is_gradio_starting(scope):
            responder = RedirectResponse("/", 303) if scope.get("path") == "/sign-in" else self._app
        else:
            responder = WebSocketClose() if scope["type"] == "websocket" else self._page(scope, 401)
        await responder(scope, receive, send)

    def _is_signed_in(self, scope: Scope) -> bool:
        _, token = self._access()
        return secrets.compare_digest(HTTPConnection(scope).cookies.get(_COOKIE, "").encode(), token.encode())

    def _is_gradio_starting(self, scope: Scope) -> bool:
        """Gradio starts its queue by calling itself, once."""
        if self._started or scope["path"] != "/gradio_api/startup-events":
            return False
        self._started = True
        return True

    async def _sign_in(self, request: Request) -> Response:
        form = b""
        async for piece in request.stream():
            if len(form := form + piece) > _FORM_BYTES:
                return self._page(request.scope, 413, "wrong")
        # Nothing is awaited from here on, so guesses sent together are still counted one by one.
        now = self._clock()
        self._wrong_at = [moment for moment in self._wrong_at if now - moment < 60]
        if len(self._wrong_at) >= GUESSES_A_MINUTE:
            return self._page(request.scope, 429, "wait")
        code, token = self._access()
        typed = parse_qs(form.decode(errors="replace")).get("code", [""])[0]
        if not secrets.compare_digest(re.sub("[^0-9]", "", typed), code):
            self._wrong_at.append(now)
            return self._page(request.scope, 401, "wrong")
        response = RedirectResponse("/", 303)
        response.set_cookie(_COOKIE, token, max_age=_A_YEAR, secure=True, httponly=True, samesite="lax")
        return response

    def _page(self, scope: Scope, status: int, problem: str = "") -> Response:
        # Browsers list their languages in order of preference.
        wanted = re.findall(r"(?:^|,)\s*([a-z]+)", HTTPConnection(scope).headers.get("accept-language", "").lower())
        language = next((each for each in wanted if each in LANGUAGES), self._language)
        words = {name: html.escape(text) for name, text in catalogue(language)["sign_in"].items()}
        page = _PAGE.substitute(
            words, language=language, problem=words.get(problem, ""), invalid=str(bool(problem)).lower()
        )
        return HTMLResponse(page, status, _HEADERS)
