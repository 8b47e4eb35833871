"""Who gets the cores and the model next."""

import itertools
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from enum import IntEnum
from multiprocessing.pool import ThreadPool
from typing import TypeVar

S = TypeVar("S")
T = TypeVar("T")

_REST = 8  # times as long as a live camera's last piece of work took
_MOST_THREADS = 8  # more would only wait for the GIL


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


def on_brief_thread(work: Callable[[], T]) -> T:
    """Do the work on a thread that ends with it. The context goes along, since ZeroGPU finds the visitor in it.

    OpenMP keeps a team for each thread that has called torch, until that thread ends. Once the teams outnumber the
    cores, they sleep between operations and every answer takes over half as long again.
    """
    with ThreadPool(1) as pool:  # unlike an executor, it does not hold up Ctrl-C
        return pool.apply(copy_context().run, (work,))


def without_new_team(work: Callable[[], T]) -> T:
    """The main thread's team serves a script; a server's many threads must leave none behind."""
    return work() if threading.current_thread() is threading.main_thread() else on_brief_thread(work)


def in_parallel(work: Callable[[S], T], items: Iterable[S]) -> list[T]:
    """For the many small jobs of reading a photo. Most of each is spent in libraries that release the GIL."""
    items = list(items)
    if (threads := min(len(items), thread_limit() or os.cpu_count() or 1, _MOST_THREADS)) < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:  # of its own, so that a glance never waits behind a page's lines
        return list(pool.map(work, items))


def thread_limit() -> int:
    """`OMP_NUM_THREADS` limits reading as it does torch. 0 is no limit."""
    return int(os.environ.get("OMP_NUM_THREADS", "0"))


class Readers:
    """How many photos are read at once, which bounds memory. A glance never waits for a whole page."""

    def __init__(self) -> None:
        at_once = max(1, min(2, (os.cpu_count() or 1) // 4))
        self.glances, self.pages = threading.Semaphore(at_once), threading.Semaphore(at_once)


class Courtesy:
    """A live camera never runs out of work. While anyone waits for an answer, it rests for most of the time."""

    def __init__(self) -> None:
        self._changed, self._questions = threading.Condition(), 0
        self._lanes: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._rested: dict[str, float] = defaultdict(float)

    @contextmanager
    def question(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    @contextmanager
    def spare_time(self, lane: str) -> Iterator[None]:
        """One piece of work at a time in each lane."""
        with self._lanes[lane]:
            with self._changed:
                self._changed.wait_for(lambda: not self._questions, self._rested[lane] - time.monotonic())
            start = time.monotonic()
            try:
                yield
            finally:
                self._rested[lane] = (end := time.monotonic()) + _REST * (end - start)

    def _count(self, change: int) -> None:
        with self._changed:
            self._questions += change
            self._changed.notify_all()
