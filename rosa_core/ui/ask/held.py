"""Visitors' photos between their arrival and the last question about them, in memory only."""

import secrets
import threading
import time
from collections.abc import Callable

from cachetools import TTLCache

from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.scene import Scene, Side
from rosa_core.ui import limits

Photos = str | list[str]  # by name


class HeldPhotos:
    """Files under names that cannot be guessed, each with its sides. The least recently used go first."""

    def __init__(self, assistant: Assistant, clock: Callable[[], float] = time.monotonic) -> None:
        least = limits.MAX_HELD_BYTES // limits.MAX_HELD_PHOTOS  # charged for a small file, which bounds their number
        self._files: TTLCache[str, bytes] = TTLCache(
            limits.MAX_HELD_BYTES, limits.HOLD_MINUTES * 60, clock, lambda file: max(least, len(file))
        )
        self._sides: dict[str, tuple[Side, ...]] = {}
        self._assistant, self._lock = assistant, threading.Lock()

    def __contains__(self, name: str) -> bool:
        with self._lock:
            return name in self._files

    def add(self, file: bytes) -> str:
        name = secrets.token_urlsafe(16)
        with self._lock:
            self._files[name] = file
        self.expire()  # others may have had to make room
        return name

    def scene(self, photos: Photos) -> Scene:
        names = [photos] if isinstance(photos, str) else dict.fromkeys(photos)
        return Scene(tuple(side for name in names for side in self._sides_of(name)))

    def drop(self, name: str) -> None:
        with self._lock:
            self._files.pop(name, None)
        self.expire()

    def expire(self) -> None:
        """Free what is too old, with its text and the model's work on it. The caches do so only when they are used."""
        with self._lock:
            self._files.expire()
            gone = [side for name in self._sides.keys() - self._files.keys() for side in self._sides.pop(name)]
        for side in gone:
            self._assistant.forget(side)

    def _sides_of(self, name: str) -> tuple[Side, ...]:
        with self._lock:
            if (file := self._files.get(name)) is None:
                raise RosaError("server.photo_gone")
            self._files[name] = file  # restarts its time
            if name in self._sides:
                return self._sides[name]
        try:
            opened = self._assistant.sides_of(file)
        except RosaError:
            self.drop(name)
            raise
        with self._lock:
            sides = self._sides.setdefault(name, opened)
        if sides is not opened:  # another request opened it meanwhile
            self._assistant.forget(opened[0])
        self.expire()
        return sides
