"""Visitors' photos between their arrival and the last question about them, in memory only."""

import math
import secrets
import threading
import time
from collections.abc import Callable
from functools import partial

from cachetools import LRUCache, TTLCache

from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import Photo
from rosa_core.scene import Scene
from rosa_core.ui import limits


class HeldPhotos:
    """Files under names that cannot be guessed, each with its scene. The least recently used go first."""

    def __init__(self, assistant: Assistant, clock: Callable[[], float] = time.monotonic) -> None:
        least = limits.MAX_HELD_BYTES // limits.MAX_HELD_PHOTOS  # charged for a small file, which bounds their number
        self._files: TTLCache[str, bytes] = TTLCache(
            limits.MAX_HELD_BYTES, limits.HOLD_MINUTES * 60, clock, lambda file: max(least, len(file))
        )
        self._opened: LRUCache[str, Photo] = LRUCache(limits.MAX_OPEN_PIXELS, lambda photo: math.prod(photo.size))
        self._scenes: dict[str, Scene] = {}
        self._assistant, self._lock = assistant, threading.Lock()

    def __contains__(self, name: str) -> bool:
        with self._lock:
            return name in self._files

    def add(self, file: bytes) -> str:
        name = secrets.token_urlsafe(16)
        with self._lock:
            self._files[name] = file
            self._scenes[name] = self._assistant.scene(partial(self.open, name))
        self.expire()  # others may have had to make room
        return name

    def scene(self, name: str) -> Scene:
        with self._lock:
            self._use(name)
            return self._scenes[name]

    def open(self, name: str) -> Photo:
        with self._lock:
            file = self._use(name)
            if photo := self._opened.get(name):
                return photo
        try:
            photo = open_photo(file)
        except RosaError:
            self.drop(name)
            raise
        with self._lock:
            if name in self._files:
                self._opened[name] = photo
        return photo

    def drop(self, name: str) -> None:
        with self._lock:
            self._files.pop(name, None)
        self.expire()

    def expire(self) -> None:
        """Free what is too old, with its text and the model's work on it. The caches do so only when they are used."""
        with self._lock:
            self._files.expire()
            gone = {name: self._scenes.pop(name) for name in self._scenes.keys() - self._files.keys()}
            for name in gone:
                self._opened.pop(name, None)
        for scene in gone.values():
            self._assistant.forget(scene)

    def _use(self, name: str) -> bytes:
        if (file := self._files.get(name)) is None:
            raise RosaError("server.photo_gone")
        self._files[name] = file  # restarts its time
        return file
