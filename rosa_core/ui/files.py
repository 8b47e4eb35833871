"""Serving a folder of the app's own files."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles


def folder_route(prefix: str, folder: Path) -> Route:
    """A route, because a `Mount` finds no file behind a proxy that strips the root path."""
    files = StaticFiles(directory=folder)

    async def serve(request: Request) -> Response:
        response = await files.get_response(request.path_params["name"], request.scope)
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade would mix old and new scripts
        return response

    return Route(f"{prefix}/{{name}}", serve)
