"""Writing files, to a disk that may be full."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rosa_core.errors import RosaError


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RosaError("run.unwritable", folder=folder, reason=error.strerror or error) from error


def write_whole(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """The file is left either as it was or complete."""
    part = path.with_name(f"{path.name}.part")
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        part.touch(mode)
        part.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        part.replace(path)
