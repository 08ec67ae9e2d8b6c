"""Running `rennet` as a user would, and what it cost."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Outcome(NamedTuple):
    output: str
    seconds: float
    processor_seconds: float
    megabytes: float  # the peak


def rennet(*arguments: object) -> Outcome:
    started = time.perf_counter()
    command = [sys.executable, "-m", "rennet", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    seconds = time.perf_counter() - started
    return Outcome(output, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
