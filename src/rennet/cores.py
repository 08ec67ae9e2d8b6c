"""How many threads to use when the user does not say."""

import os

_MOST = 8  # the products of models this small gain nothing from more


def default_threads() -> int:
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST)
