"""Downloads that resume, and that give a file its name only once it is whole and checked."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import httpx
from filelock import FileLock
from tqdm import tqdm

from rosa_core.errors import RosaError
from rosa_core.files import writing

Check = Callable[[Path], bool]


def connect() -> httpx.Client:
    # Offsets count the file's own bytes, so it must not travel compressed.
    return httpx.Client(follow_redirects=True, timeout=30, headers={"Accept-Encoding": "identity"})


def check_mirror(mirror: str) -> None:
    try:
        url = httpx.URL(mirror)
        is_plain = url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16 and not url.query
    except httpx.InvalidURL:
        is_plain = False
    if not is_plain:
        raise RosaError("data.mirror")


def has_sha256(expected: str) -> Check:
    def check(path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == expected

    return check


def exclusively(folder: Path) -> FileLock:
    """Keeps processes that were launched together from writing the same download."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / ".lock")


def fetch(client: httpx.Client, url: str, target: Path, check: Check, *, progress: bool = True) -> None:
    if target.exists():
        return
    part = target.with_name(f"{target.name}.part")
    with writing(target.parent):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            _complete(client, url, part, progress)
        except httpx.HTTPStatusError as error:
            status = error.response.status_code
            raise RosaError("data.refused", host=httpx.URL(url).host, file=target.name, status=status) from error
        except httpx.HTTPError as error:
            raise RosaError("data.interrupted", host=httpx.URL(url).host, file=target.name) from error
        if not check(part):
            part.unlink()
            raise RosaError("data.damaged", file=target.name)
        part.replace(target)


def _complete(client: httpx.Client, url: str, part: Path, progress: bool) -> None:
    have = part.stat().st_size if part.exists() else 0
    with client.stream("GET", url, headers={"Range": f"bytes={have}-"} if have else {}) as response:
        if have and response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            return
        response.raise_for_status()
        if response.status_code != httpx.codes.PARTIAL_CONTENT:
            have = 0
        total = have + int(response.headers.get("Content-Length", 0))
        bar = tqdm(desc=part.stem, initial=have, total=total, unit="B", unit_scale=True, disable=not progress)
        with bar, part.open("ab" if have else "wb") as file:
            for chunk in response.iter_bytes():
                bar.update(file.write(chunk))
