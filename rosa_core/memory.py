"""How the process manages its memory."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
_LARGEST_KEPT = 31 * 2**20


@contextmanager
def loading_for_good() -> Iterator[None]:
    """Keep the garbage collector off the libraries' objects, which it would search many times and again at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def tune_allocator() -> None:
    """glibc would give each thread a heap that keeps freed memory, and fault a layer's pages in anew at every call."""
    if platform.libc_ver()[0] == "glibc":
        options = {_M_ARENA_MAX: 2, _M_MMAP_THRESHOLD: _LARGEST_KEPT, _M_TRIM_THRESHOLD: 2 * _LARGEST_KEPT}
        for option, value in options.items():
            ctypes.CDLL(None).mallopt(option, value)
