"""From files and images to the sides of a scene. Files stay packed, and only so many pixels are kept open."""

import hashlib
import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cachetools import LRUCache, TTLCache

from rosa_core.errors import RosaError
from rosa_core.photo.opening import MAX_PAGES, PhotoSource, content_of, count_pages, open_page, open_photo
from rosa_core.photo.views import Photo
from rosa_core.scene import Scene, Side
from rosa_core.scheduling import Readers

Subject = PhotoSource | Side | Scene | Sequence[PhotoSource | Side]

MAX_OPEN_PIXELS = 50_000_000  # four full-size photos; others are decoded again when needed
_RECENT_SCENES, _RECENT_SECONDS = 4, 900


class Intake:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._readers, self._lock = Readers(), threading.Lock()
        self._opened: LRUCache[Side, Photo] = LRUCache(MAX_OPEN_PIXELS, lambda photo: math.prod(photo.size))
        self._recent: TTLCache[tuple[str, ...], dict[str, tuple[Side, ...]]] = TTLCache(_RECENT_SCENES, _RECENT_SECONDS)

    def sides_of(self, source: bytes | Photo) -> tuple[Side, ...]:
        """A photo's one side, or a document's pages, for the caller to keep and `forget`."""
        if isinstance(source, Photo):
            return (Side(lambda: source, self._readers),)
        pages = count_pages(source)
        sides = tuple(self._side_of(source, page) for page in (range(1, pages + 1) if pages else [None]))
        _ = sides[0].photo  # a bad file is refused now, and not after a question
        return sides

    def scene_of(self, subject: Subject) -> Scene:
        """The last few scenes that were passed as photos are remembered, so that a second call need not read again."""
        if isinstance(subject, Scene):
            return subject
        sources: Sequence[Any] = subject if isinstance(subject, list | tuple) else [subject]
        if len(sources) > MAX_PAGES:
            raise RosaError("photo.too_many_sides", limit=MAX_PAGES)
        with self._lock:
            known = {key: sides for each in self._recent.values() for key, sides in each.items()}
        sides, used = list[Side](), dict[str, tuple[Side, ...]]()
        for source in sources:
            if isinstance(source, Side):
                sides.append(source)
                continue
            content = content_of(source)
            posed: bytes | Photo
            if isinstance(content, bytes):
                key, turn, posed = hashlib.sha256(content).hexdigest(), 0, content
            else:  # all its quarter turns share what is found
                photo = open_photo(content)
                key, turn, posed = photo.key, photo.turn, replace(photo, turn=0)
            used[key] = known[key] = known.get(key) or self.sides_of(posed)
            sides += [side.turned(turn) for side in used[key]]
        if used:
            with self._lock:
                self._recent[tuple(used)] = used
        return Scene(tuple(sides))

    def forget(self, side: Side | None = None) -> None:
        """One side's pixels, or else everything."""
        with self._lock:
            if side:
                side.forgotten.set()
                self._opened.pop(side, None)
            else:
                self._recent.clear()
                self._opened.clear()

    def _side_of(self, content: bytes, page: int | None) -> Side:
        def pixels() -> Photo:
            with self._lock:
                photo = self._opened.get(side)
            photo = photo or (open_page(content, page) if page else open_photo(content))
            with self._lock:
                if not side.forgotten.is_set():
                    self._opened[side] = photo
            return photo

        side = Side(pixels, self._readers, page)
        return side
