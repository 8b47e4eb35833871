"""How a command's process manages its memory."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8  # from malloc.h


@contextmanager
def loading_for_good() -> Iterator[None]:
    """Keep the garbage collector off the libraries' objects, which it would search many times and again at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def share_heaps() -> None:
    """glibc would give a server's threads a heap each, and keep freed memory in every one."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
