"""Serving the app, with Gradio's habits of keeping and reporting things turned off."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.responses import FileResponse
from starlette.routing import Route

from rosa_core.assistant import Assistant
from rosa_core.ui.app import HEAD, build_app, theme
from rosa_core.ui.ask.held import HeldPhotos
from rosa_core.ui.ask.routes import PageRoutes
from rosa_core.ui.files import folder_route
from rosa_core.ui.guard import Guard
from rosa_core.ui.tidying import calm_queue, forget_idle_sessions

_STATIC = Path(__file__).with_name("static")
_SWEEP_SECONDS = 30


def launch(assistant: Assistant, **overrides: Any) -> gr.Blocks:
    """Serve until interrupted. `overrides` go to `gr.Blocks.launch`; their middleware goes outside ours."""
    if overrides.get("auth") or overrides.get("auth_dependency"):
        raise ValueError("Gradio's sign-in does not cover ROSA's own routes; pass a middleware in app_kwargs.")
    held = HeldPhotos(assistant)
    app = build_app(assistant, held)
    calm_queue(app)

    @asynccontextmanager
    async def sweeping(_: object) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(_sweep(app, held))
        yield
        sweeper.cancel()

    given = overrides.pop("app_kwargs", {})
    options: dict[str, Any] = {
        "app_kwargs": {
            **given,
            "lifespan": sweeping,
            "middleware": [*given.get("middleware", ()), Middleware(Guard)],
            # These come before Gradio's own, and so replace its manifest and its upload to disk.
            "routes": [
                Route("/manifest.json", lambda _: FileResponse(_STATIC / "manifest.json")),
                folder_route("/rosa_api/site", _STATIC),
                *PageRoutes(assistant, held).routes(),
            ],
        },
        "theme": theme(),
        "head": HEAD,
        "favicon_path": _STATIC / "icon.png",
        "footer_links": [],
        "run_history": False,
        "enable_monitoring": False,
        "ssr_mode": False,
        "mcp_server": False,
        "num_workers": 0,
        "pwa": True,
        "state_session_capacity": 200,
    }
    app.launch(**options | overrides)
    return app


async def _sweep(app: gr.Blocks, held: HeldPhotos) -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        held.expire()
        forget_idle_sessions(app)
