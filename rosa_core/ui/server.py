"""Serving the app, with Gradio's habits of keeping and reporting things turned off."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.responses import FileResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from rosa_core.assistant import Assistant
from rosa_core.ui.app import HEAD, build_app, theme
from rosa_core.ui.ask.held import HeldPhotos
from rosa_core.ui.ask.routes import PageRoutes
from rosa_core.ui.guard import Guard

_STATIC = Path(__file__).with_name("static")
_SWEEP_SECONDS = 30


def launch(assistant: Assistant, **overrides: Any) -> gr.Blocks:
    """Serve until interrupted. `overrides` go to `gr.Blocks.launch`; their middleware goes outside ours."""
    if overrides.get("auth") or overrides.get("auth_dependency"):
        raise ValueError("Gradio's sign-in does not cover ROSA's own routes; pass a middleware in app_kwargs.")
    # Even with monitoring off, the queue keeps 10,000 events and summarises them all after each one.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "1")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(10**9))
    held = HeldPhotos()

    @asynccontextmanager
    async def sweeping(_: object) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(_sweep(held))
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
                Mount("/rosa/site", StaticFiles(directory=_STATIC)),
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
    app = build_app(assistant, held)
    app.launch(**options | overrides)
    return app


async def _sweep(held: HeldPhotos) -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        held.expire()
