"""The line in which work waits for the model."""

import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum


class Urgency(IntEnum):
    QUESTION = 0
    PREPARATION = 1
    BACKGROUND = 2


class WaitingLine:
    """A lock that goes to the most urgent waiter, and among equals to the first."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tickets = itertools.count()
        self._waiting: set[tuple[Urgency, int]] = set()
        self._busy = False

    def __len__(self) -> int:
        return len(self._waiting)

    @contextmanager
    def turn(self, urgency: Urgency) -> Iterator[None]:
        with self._changed:
            ticket = (urgency, next(self._tickets))
            self._waiting.add(ticket)
            try:
                self._changed.wait_for(lambda: not self._busy and ticket == min(self._waiting))
                self._busy = True
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
