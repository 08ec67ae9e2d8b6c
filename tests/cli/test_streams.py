import os
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell and signals")

RENNET = [sys.executable, "-m", "rennet"]


@pytest.mark.parametrize(
    ("command", "status", "out", "err"),
    [
        ("translate <&-", 1, "", "rennet: standard input is closed"),
        ("translate Oui. >&-", 1, "", "rennet: standard output is closed"),
        ("info >&-", 1, "", "rennet: standard output is closed"),
        ("--help >&-", 1, "", "rennet: standard output is closed"),
        ("translate -i missing.txt 2>&-", 1, "", ""),
        ("translate Oui. -o out <&- >&- 2>&- && cat out", 0, "Yes.\n", ""),
    ],
)
def test_a_closed_stream_fails_only_a_command_that_needs_it(tmp_path, command, status, out, err):
    shell = ["sh", "-c", f'"$@" {command}', "sh", *RENNET]
    done = subprocess.run(shell, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.partition(".")[0]) == (status, out, err)
    assert len(done.stderr.splitlines()) <= 1


def test_letters_that_the_terminal_lacks_are_replaced():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [*RENNET, "attention", "Bonjour Москва."]
    done = subprocess.run(command, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"??????" in done.stdout.splitlines()[0]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_partial_file(tmp_path, name):
    number, output = signal.Signals[name], tmp_path / "out.txt"
    output.write_text("before")
    with subprocess.Popen(
        [*RENNET, "translate", "-o", output],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # even under nohup
    ) as child:
        while child.poll() is None and not list(tmp_path.glob(".*.partial")):
            time.sleep(0.01)
        child.send_signal(number)
        assert (child.wait(60), child.stderr.read()) == (128 + number, b"")
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "before")
