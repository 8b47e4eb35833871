"""ROSA answers questions about photos that may be any way up."""

import os
from typing import TYPE_CHECKING

from rosa_core.errors import RosaError
from rosa_core.settings import Settings

if TYPE_CHECKING:
    from rosa_core.assistant import Assistant

__all__ = ["Assistant", "RosaError", "Settings"]

# Both libraries report their use unless this is set before they load. ONNX Runtime's own switch comes too late.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> object:
    # Imported on first use, so that `rosa --help` loads no numeric library.
    if name == "Assistant":
        from rosa_core.assistant import Assistant

        return Assistant
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
