"""What commands print and write."""

import re
from pathlib import Path

from rosa_core.errors import RosaError


def printable(text: str) -> str:
    """Without control characters: a QR code or a model's answer must not command the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise RosaError("file.cannot_write", path=path, reason=error.strerror) from error
