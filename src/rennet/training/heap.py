"""glibc's heap, for tensors whose sizes change at every step. Elsewhere this does nothing."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from malloc.h
_PIECES_A_TRIM = 30_000


class Heap:
    """Left alone, glibc gives each large tensor back to the system and faults it in again.

    Told to keep them, it piles up gigabytes of holes. So it keeps them, and is trimmed at times.
    """

    def __init__(self) -> None:
        self._pieces = 0
        if _GLIBC:
            _GLIBC.mallopt(_MMAP_THRESHOLD, 32 << 20)
            _GLIBC.mallopt(_TRIM_THRESHOLD, 256 << 20)
            _GLIBC.malloc_trim(0)

    def after_step(self, pieces: int) -> None:
        self._pieces += pieces
        if _GLIBC and self._pieces >= _PIECES_A_TRIM:
            _GLIBC.malloc_trim(0)
            self._pieces = 0
