"""The page's requests that need no place in the queue: files, photos, live frames, hearing and speaking."""

import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.language.wording import say
from rosa_core.language.words import clause, ends_sentence
from rosa_core.live.seeking import MAX_KEPT
from rosa_core.paths import ASSETS
from rosa_core.photo.opening import MAX_PHOTO_BYTES, MAX_SIDE
from rosa_core.photo.views import View, outlined
from rosa_core.scene import Scene
from rosa_core.ui import limits
from rosa_core.ui.ask.held import HeldPhotos
from rosa_core.ui.ask.script import script, with_script
from rosa_core.ui.failures import known_language, plain_failures, refusal
from rosa_core.ui.files import folder_route

_PREVIEW_PIXELS = 800 * 600

_Place = Annotated[float, Field(gt=-2 * MAX_SIDE, lt=2 * MAX_SIDE)]
_Point = tuple[_Place, _Place]
_Body = TypeVar("_Body", bound=BaseModel)


class _SeekRequest(BaseModel):
    question: str = ""
    photos: list[str] = Field([], max_length=2 * MAX_KEPT)
    is_last: bool = False


class _ViewRequest(BaseModel):
    side: int = Field(0, ge=0)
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
            "/rosa_api/photos/{names}/look": self._look,
            "/rosa_api/photos/{names}/headline": self._headline,
            "/rosa_api/photos/{names}/view": self._view,
            "/rosa_api/aim": self._aim,
            "/rosa_api/seek": self._seek,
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
        wishes, host = request.query_params, self._assistant.model.info.host
        # A page that was opened before a restart has told its user where photos go.
        if host and wishes.get("model_host", host) != host:
            return refusal(request, RosaError("server.moved", host=host), model_host=host)
        name = self._held.add(file)
        first, *others = self._held.scene(name).sides
        if "live" not in wishes:
            self._preparer.submit(self._prepare, name, 0, wishes.get("strategy"))
        return JSONResponse({"photo": name, "pages": first.page and 1 + len(others), "model_host": host})

    def _prepare(self, name: str, place: int, strategy: str | None) -> None:
        """A page at a time, so that a long document holds up nobody's photo."""
        # The visitor's question will meet any failure again, and report it.
        with suppress(RosaError), plain_failures():
            sides = self._held.scene(name).sides
            self._assistant.prepare(sides[place], strategy=strategy, wanted=lambda: name in self._held)
            if place + 1 < len(sides):
                with suppress(RuntimeError):  # the server is stopping
                    self._preparer.submit(self._prepare, name, place + 1, strategy)

    def _scene(self, request: Request) -> Scene:
        return self._held.scene(request.path_params["names"].split(","))

    def _look(self, request: Request, _body: bytes, language: str) -> Response:
        look = self._assistant.look(self._scene(request), language=language)
        return JSONResponse({**asdict(look), "script": script([look.spoken], [], language)})

    def _headline(self, request: Request, _body: bytes, language: str) -> Response:
        headline = self._assistant.headline(self._scene(request))
        return JSONResponse({"spoken": headline, "script": script([headline], [], language)})

    def _view(self, request: Request, body: bytes, _language: str) -> Response:
        wanted, sides, picture = _parsed(_ViewRequest, body), self._scene(request).sides, io.BytesIO()
        if wanted.side >= len(sides):
            raise RosaError("server.bad_request")
        photo = sides[wanted.side].photo
        outlined(photo, wanted.view(), wanted.outlines, _PREVIEW_PIXELS).save(picture, "JPEG", quality=85)
        return Response(picture.getvalue(), media_type="image/jpeg")

    def _aim(self, _request: Request, frame: bytes, _language: str) -> Response:
        return JSONResponse(asdict(self._assistant.aim(frame)))

    def _seek(self, _request: Request, body: bytes, language: str) -> Response:
        wanted = _parsed(_SeekRequest, body)
        frames = [self._held.scene(name).sides[0] for name in wanted.photos]
        search = self._assistant.seek(frames, wanted.question, is_last=wanted.is_last, language=language)
        kept = [wanted.photos[place] for place in search.kept]
        answer = search.answer and with_script(search.answer, language)
        return JSONResponse({"kept": kept, "is_over": search.is_over, "is_near": search.is_near, "answer": answer})

    def _hear(self, _request: Request, recording: bytes, language: str) -> Response:
        question = self._assistant.hear(recording, language=language)
        echo = say("status.heard", language, question=question if ends_sentence(question) else f"{clause(question)}.")
        return JSONResponse({"question": question, "script": script([echo], [], language)})

    def _speak(self, request: Request, text: bytes, language: str) -> Response:
        pronounce = "pronounced" not in request.query_params
        sound = self._assistant.speak(text.decode(errors="replace"), language=language, pronounce=pronounce)
        return Response(sound, media_type="audio/wav")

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


def _parsed(kind: type[_Body], body: bytes) -> _Body:
    try:
        return kind.model_validate_json(body)
    except ValidationError:
        raise RosaError("server.bad_request") from None
