import os
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from rennet.training import schedule


@pytest.mark.parametrize(
    ("gap", "work", "counted"),
    [(0.1, 0.0, 0.1), (3600, 0.2, 0.2), (20, 19, 20)],
    ids=["waiting", "asleep", "in native code"],
)
def test_only_a_long_idle_gap_is_sleep(gap, work, counted, monkeypatch):
    walls, works = iter([0, gap]), iter([0, work])
    fake = SimpleNamespace(monotonic=lambda: next(walls), process_time=lambda: next(works))
    monkeypatch.setattr(schedule, "time", fake)
    assert schedule.Clock(5).read() == 5 + counted


_SUSPENDED = """
import os, signal, time
from rennet.training.schedule import Clock
started = time.monotonic()
with Clock() as clock:
    time.sleep(1.1)  # as for a download
    os.kill(os.getpid(), signal.SIGSTOP)
    print(clock.read(), time.monotonic() - started)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
def test_waiting_counts_and_being_suspended_does_not():
    with subprocess.Popen([sys.executable, "-c", _SUSPENDED], stdout=subprocess.PIPE) as process:
        os.waitpid(process.pid, os.WUNTRACED)
        time.sleep(1.2)
        process.send_signal(signal.SIGCONT)
        counted, passed = map(float, process.stdout.read().split())
    assert 0.5 < counted < passed - 1
