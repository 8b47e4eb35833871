"""The photos of one thing, with all that can be told from them before any question. Only here is that kept."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from rosa_core.errors import RosaError
from rosa_core.photo import quality
from rosa_core.photo.codes import find_codes
from rosa_core.photo.opening import MAX_PAGES
from rosa_core.photo.quality import Fault
from rosa_core.photo.views import Photo, View, nearest_step
from rosa_core.reading import flaws, page
from rosa_core.reading.document import Document, Statement, without_repeats
from rosa_core.reading.finder import glance_at
from rosa_core.reading.framing import framing_fault
from rosa_core.reading.lines import Flaw, Glance, Line
from rosa_core.reading.statements import document_of
from rosa_core.scheduling import Readers

T = TypeVar("T")


class Side:
    """One photo or page. Each finding is made once, when it is first wanted, and holds for every quarter turn."""

    def __init__(self, open_photo: Callable[[], Photo], readers: Readers, page: int | None = None) -> None:
        """`open_photo` is called whenever pixels are needed, so that a side which waits in line holds none."""
        self._open, self._readers, self._turn = open_photo, readers, 0
        self.page = page  # its number in a document; None for a photo
        self._found: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = defaultdict(threading.Lock)
        self.forgotten = threading.Event()

    @classmethod
    def of(cls, photo: Photo) -> "Side":
        """A side that holds its photo, and waits for no other to be read."""
        return cls(lambda: photo, Readers())

    @property
    def photo(self) -> Photo:
        photo = self._open()
        self._found.update(key=photo.key, pose=photo.turn, size=photo.size)
        return photo.turned(self._turn)

    @property
    def key(self) -> str | None:
        """The photo's, once it has been opened."""
        return self._found.get("key")

    def turned(self, angle: int) -> "Side":
        """The side as if photographed a multiple of 90 degrees further round. It shares all findings."""
        other = copy(self)
        other._turn = (self._turn + angle) % 360
        return other

    @property
    def glance(self) -> Glance:
        """In the directions of the photo as it was taken."""
        return self._glance.turned(self._angle)

    @property
    def upright(self) -> View:
        """The whole photo, at the quarter turn that is nearest to level text."""
        glance = self.glance
        return View(nearest_step(glance.directions[0])) if glance.decisive else View()

    @property
    def picture_fault(self) -> Fault | None:
        return None if self.page else self._picture[0]

    @property
    def fault(self) -> Fault | None:
        """The one that a new photo should mend first. Nobody can take a document's page again."""
        if self.page or self.picture_fault:
            return self.picture_fault
        glance = self.glance
        return framing_fault(self._size, glance, self._picture[1])

    @property
    def codes(self) -> tuple[str, ...]:
        return self._once("codes", self._readers.glances, find_codes)

    @property
    def is_read(self) -> bool:
        return "document" in self._found

    @property
    def prominence(self) -> float:
        """The height of its tallest print, against the photo's."""
        return self.document.tallest / max(self._size)

    @property
    def document(self) -> Document:
        glance, is_blurred = self._glance, self.picture_fault == Fault.BLURRED

        def read(photo: Photo) -> Document:
            lines = page.read_lines(photo, glance)
            if not is_blurred:
                return document_of(lines, glance.directions)
            document = document_of(flaws.through_blur(lines), glance.directions)
            return document if document.parts else Document((Statement("", flaw=Flaw.BLURRED),))

        return self._once("document", self._readers.pages, read)

    def read_again(self, line: Line) -> list[str]:
        return self._once(line, self._readers.glances, lambda photo: page.read_again(photo, line))

    def close_up(self, lines: Sequence[Line]) -> View:
        view = page.close_up(lines)
        return replace(view, angle=(view.angle - self._angle) % 360)

    def outlines(self, lines: Sequence[Line]) -> list[Sequence[tuple[float, float]]]:
        """Where the lines stand, in pixels from the centre of the photo as it was taken."""
        return [line.turned(self._angle).outline for line in lines]

    @property
    def _angle(self) -> int:
        """From the photo's pose to the photo as taken."""
        return (self._found["pose"] + self._turn) % 360

    @property
    def _size(self) -> tuple[int, int]:
        width, height = self._found["size"]
        return (height, width) if self._turn % 180 else (width, height)

    @property
    def _glance(self) -> Glance:
        return self._once("glance", self._readers.glances, glance_at)

    @property
    def _picture(self) -> tuple[Fault | None, float]:
        def measure(photo: Photo) -> tuple[Fault | None, float]:
            pixels = quality.thumbnail(photo)
            return quality.picture_fault(pixels), quality.detail(pixels)

        return self._once("picture", self._readers.glances, measure)

    def _once(self, name: Hashable, reader: AbstractContextManager[Any], find: Callable[[Photo], T]) -> T:
        with self._locks[name]:
            if name not in self._found:
                with reader:
                    self._found[name] = find(self._posed())
            return self._found[name]

    def _posed(self) -> Photo:
        return replace(self.photo, turn=0)


@dataclass(frozen=True)
class Scene:
    """The sides of one thing, or the pages of one document."""

    sides: tuple[Side, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.sides) <= MAX_PAGES:
            raise RosaError("photo.too_many_sides" if self.sides else "photo.none", limit=MAX_PAGES)

    @property
    def front(self) -> Side:
        """The first page, or the photo with the largest print."""
        first = self.sides[0]
        return first if first.page or len(self.sides) == 1 else max(self.sides, key=lambda side: side.prominence)

    @cached_property
    def documents(self) -> list[Document]:
        """The print of each side. A page keeps what another page also says, since there it may mean something else."""
        photos = iter(without_repeats([side.document for side in self.sides if not side.page]))
        return [side.document if side.page else next(photos) for side in self.sides]
