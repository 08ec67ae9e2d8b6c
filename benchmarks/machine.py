"""What this machine can do right now. Run it to see; the other scripts import it."""

import platform
import re
import subprocess
import sys
from os import environ
from pathlib import Path

REFERENCE_GFLOPS = 200  # "N minutes" means N minutes at this rate

# Each library runs in a process of its own, so that their thread pools do not meet.
_TIMING = """
import time
{setup}
best = 1e9
for _ in range(8):
    start = time.perf_counter()
    {product}
    best = min(best, time.perf_counter() - start)
print(2 * 2048**3 / best / 1e9)
"""
_TORCH = "import torch; a, b = torch.rand(2, 2048, 2048)"
_LIBRARIES = [
    ("import numpy; a, b = numpy.ones((2, 2048, 2048), 'f4')", "a @ b"),
    (_TORCH, "a @ b"),
    (_TORCH, "torch.ops.mkldnn._linear_pointwise(a, b, None, 'none', [], '')"),
]


def gflops() -> float:
    """The float32 rate of a 2048 x 2048 product on two threads, by the best library at hand."""
    two_threads = environ | {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    rates = []
    for setup, product in _LIBRARIES:
        command = [sys.executable, "-c", _TIMING.format(setup=setup, product=product)]
        rates.append(subprocess.run(command, env=two_threads, capture_output=True).stdout or 0)
    return max(map(float, rates))


def describe() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    features = [flag for flag in ("avx2", "avx512f", "avx512_vnni", "avx512_bf16") if flag in text]
    return f"{name[1] if name else platform.processor()} ({', '.join(features)})"


if __name__ == "__main__":
    print(f"{describe()}: {gflops():.0f} GFLOPS")
