"""Keeping torch to one team of threads.

OpenMP keeps a team for each thread that has called torch, until that thread ends. Once the teams outnumber the cores,
they sleep between operations and every answer takes over half as long again.
"""

import threading
from collections.abc import Callable
from contextvars import copy_context
from multiprocessing.pool import ThreadPool
from typing import TypeVar

T = TypeVar("T")


def on_brief_thread(work: Callable[[], T]) -> T:
    """Do the work on a thread that ends with it. The context goes along, since ZeroGPU finds the visitor in it."""
    with ThreadPool(1) as pool:  # unlike an executor, it does not hold up Ctrl-C
        return pool.apply(copy_context().run, (work,))


def without_new_team(work: Callable[[], T]) -> T:
    """The main thread's team serves a script; a server's many threads must leave none behind."""
    return work() if threading.current_thread() is threading.main_thread() else on_brief_thread(work)
