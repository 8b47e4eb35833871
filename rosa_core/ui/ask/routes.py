"""The page's requests that need no place in the queue: files, photos, hearing and speaking."""

import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.paths import ASSETS
from rosa_core.photo.opening import MAX_PHOTO_BYTES, MAX_SIDE
from rosa_core.photo.views import View, outlined
from rosa_core.ui import limits
from rosa_core.ui.ask.held import HeldPhotos
from rosa_core.ui.failures import known_language, plain_failures, refusal
from rosa_core.ui.files import folder_route

_PREVIEW_PIXELS = 800 * 600

_Place = Annotated[float, Field(gt=-2 * MAX_SIDE, lt=2 * MAX_SIDE)]
_Point = tuple[_Place, _Place]


class _ViewRequest(BaseModel):
    angle: int = Field(0, ge=-360, le=360)
    crop: tuple[int, int, int, int] | None = None
    outlines: list[tuple[_Point, _Point, _Point, _Point]] = []

    def view(self) -> View:
        if self.crop:
            left, top, right, bottom = self.crop
            if not (-MAX_SIDE < left < right < MAX_SIDE and -MAX_SIDE < top < bottom < MAX_SIDE):
                raise RosaError("server.bad_request")
        return View(self.angle, self.crop)


class _InMemoryForm(MultiPartParser):
    spool_max_size = MAX_PHOTO_BYTES


class PageRoutes:
    def __init__(self, assistant: Assistant, held: HeldPhotos) -> None:
        self._assistant = assistant
        self._held = held
        self._preparer = ThreadPoolExecutor(1, "rosa-prepare")
        self._working = 0

    def routes(self) -> list[BaseRoute]:
        work = {
            "/rosa_api/photos": self._receive,
            "/rosa_api/photos/{name}/look": self._look,
            "/rosa_api/photos/{name}/view": self._view,
            "/rosa_api/hear": self._hear,
            "/rosa_api/speak": self._speak,
        }
        return [
            *(Route(path, partial(self._serve, handler), methods=["POST"]) for path, handler in work.items()),
            Route("/rosa_api/photos/{name}", self._drop, methods=["DELETE"]),
            Route("/gradio_api/upload", self._upload, methods=["POST"]),
            folder_route("/rosa_api/page", Path(__file__).with_name("static")),
            folder_route("/rosa_api/samples", ASSETS / "samples"),
        ]

    async def _serve(self, handler: Callable[[Request, bytes, str], Response], request: Request) -> Response:
        self._working += 1
        try:
            if self._working > limits.MAX_AT_ONCE:
                raise RosaError("server.busy")
            language = known_language(request.query_params.get("language"))
            with plain_failures():
                return await run_in_threadpool(handler, request, await request.body(), language)
        except RosaError as error:
            return refusal(request, error)
        finally:
            self._working -= 1

    def _receive(self, request: Request, file: bytes, _language: str) -> Response:
        name = self._held.add(file)
        self._held.open(name)
        self._preparer.submit(self._prepare, name, request.query_params.get("strategy"))
        return JSONResponse({"photo": name})

    def _prepare(self, name: str, strategy: str | None) -> None:
        # The visitor's question will meet any failure again, and report it.
        with suppress(RosaError), plain_failures():
            self._assistant.prepare(self._held.scene(name), strategy=strategy, wanted=lambda: name in self._held)

    def _look(self, request: Request, _body: bytes, language: str) -> Response:
        scene = self._held.scene(request.path_params["name"])
        return JSONResponse(asdict(self._assistant.look(scene, language=language)))

    def _view(self, request: Request, body: bytes, _language: str) -> Response:
        try:
            wanted = _ViewRequest.model_validate_json(body)
        except ValidationError:
            raise RosaError("server.bad_request") from None
        photo, picture = self._held.open(request.path_params["name"]), io.BytesIO()
        outlined(photo, wanted.view(), wanted.outlines, _PREVIEW_PIXELS).save(picture, "JPEG", quality=85)
        return Response(picture.getvalue(), media_type="image/jpeg")

    def _hear(self, _request: Request, recording: bytes, language: str) -> Response:
        return JSONResponse({"question": self._assistant.hear(recording, language=language)})

    def _speak(self, _request: Request, text: bytes, language: str) -> Response:
        return Response(self._assistant.speak(text.decode(errors="replace"), language=language), media_type="audio/wav")

    async def _drop(self, request: Request) -> Response:
        self._held.drop(request.path_params["name"])
        return Response(status_code=204)

    async def _upload(self, request: Request) -> Response:
        """What `gradio_client.handle_file` calls. It takes the names that come back for paths."""
        try:
            form = await _InMemoryForm(request.headers, request.stream(), max_files=1).parse()
        except (MultiPartException, KeyError):
            return refusal(request, RosaError("server.bad_request"))
        names = [self._held.add(await file.read()) for file in form.values() if isinstance(file, UploadFile)]
        await form.close()
        return JSONResponse(names)
