"""Tuning glibc's allocator for training, whose tensors change size at every step.

Left alone, glibc gives each large tensor back to the system and faults it in again. Told to keep
them, it piles up holes. So it keeps them, and is trimmed now and then. The setting lasts for the
whole process, so only the command line makes it, and never a program that imports rennet.
"""

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from malloc.h
_TRIM_SECONDS = 2


@contextmanager
def tuned_heap() -> Iterator[None]:
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    glibc, done = ctypes.CDLL(None), threading.Event()
    glibc.mallopt(_MMAP_THRESHOLD, 32 << 20)
    glibc.mallopt(_TRIM_THRESHOLD, 256 << 20)

    def trim() -> None:
        while not done.wait(_TRIM_SECONDS):
            glibc.malloc_trim(0)

    threading.Thread(target=trim, name="rennet heap", daemon=True).start()
    try:
        yield
    finally:
        done.set()
