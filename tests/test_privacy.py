"""Nothing is written but the outputs and the documented caches, and no connection is opened.

An audit hook stops Python's connections. It cannot see those of native code, so strace, where it
works, records and fails them too. ONNX Runtime would wait longer than a test before it uploads,
but it first starts a thread and queues its events in the home folder, and both of those show.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import onnxruntime
import pytest

import rennet
from rennet.folder import open_model
from rennet.workflows.export import export

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="knows Linux's folders and tools")

EXAMPLE = Path(__file__).parents[1] / "examples" / "run_export.py"
CACHES = (".cache/matplotlib", ".config/matplotlib", ".cache/fontconfig")
GUARD = """
import os, sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.gethostbyname") or (
        event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1"
    ):
        os.write(2, f"{event} {arguments}".encode())
        os._exit(99)
sys.addaudithook(guard)
"""
COMMANDS = """
from rennet.cli.app import main
print(os.getpid(), flush=True)
for command in (
    "train pairs.tsv -o model --steps 2 --config tiny.toml --threads 1",
    "translate Bonjour.",
    "translate -i page.html -o out.html",
    "attention Bonjour. -o map.png",
    "export -o exported",
    "serve --port 0",
):
    sys.argv[1:] = command.split()
    try:
        main()
    except SystemExit as end:
        assert not end.code, end.code
"""


@pytest.fixture
def start(tmp_path):
    """Starts Python code with an empty home, and an environment that asks for telemetry."""
    home, temp, work, trace = (tmp_path / name for name in ("home", "temp", "work", "trace"))
    for folder in (home, temp, work):
        folder.mkdir()
    kept = {n: v for n, v in os.environ.items() if not n.startswith(("XDG_", "MPL", "TORCH"))}
    changed = {"HOME": str(home), "TMPDIR": str(temp), "ORT_DISABLE_TELEMETRY": "0"}
    tracer = ["strace", "-f", "--seccomp-bpf", "-o", trace, "-e", "trace=connect,sendto,sendmsg"]
    tracer += ["-e", "inject=connect:error=ENETUNREACH"]
    if not shutil.which("strace") or subprocess.run([*tracer, "true"]).returncode:
        tracer = []

    def run(code, *arguments):
        return subprocess.Popen(
            [*tracer, sys.executable, "-c", GUARD + code, *arguments],
            cwd=work,
            env=kept | changed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return run


def assert_no_trace(tmp_path, outputs):
    home, trace = tmp_path / "home", tmp_path / "trace"
    found = [path.relative_to(home).as_posix() for path in home.rglob("*")]
    assert {name for name in found if not name.startswith(CACHES)} <= {".cache", ".config"}
    assert list((tmp_path / "temp").iterdir()) == []
    assert sorted(path.name for path in (tmp_path / "work").iterdir()) == sorted(outputs.split())
    assert not trace.exists() or "AF_INET" not in trace.read_text()


def test_the_commands(start, tmp_path, pairs):
    work = tmp_path / "work"
    (work / "pairs.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs))
    (work / "tiny.toml").write_text("[model]\nembedding_size = 32\nhidden_size = 32\n")
    (work / "page.html").write_text("<p>Le chat dort.</p>")
    with start(COMMANDS) as child:
        process, said = int(child.stdout.readline()), []
        while not (line := child.stdout.readline()).startswith("Serving"):
            assert line, "".join(said)
            said.append(line)
        try:
            body = {"q": "Le chat dort.", "source": "fr", "target": "en"}
            answer = httpx.post(
                f"{line.split()[2]}/translate", json=body, trust_env=False, timeout=60
            )
        finally:
            os.kill(process, signal.SIGTERM)
    assert (child.returncode, "cat" in answer.text) == (0, True)
    assert_no_trace(tmp_path, "pairs.tsv tiny.toml page.html model out.html map.png exported")


def test_python_starts_no_uploader(start, tmp_path):
    code = """
import rennet, numpy
before = os.listdir("/proc/self/task")
import onnxruntime
assert os.listdir("/proc/self/task") == before
rennet.load().translate("Bonjour.")
"""
    with start(code) as child:
        assert (child.stdout.read(), child.wait()) == ("", 0)
    assert_no_trace(tmp_path, "")


def test_the_example_of_an_export(start, tmp_path):
    export(open_model(), tmp_path / "exported")
    code = "import runpy; del sys.argv[0]; runpy.run_path(sys.argv[0])"
    with start(code, EXAMPLE, tmp_path / "exported", "Le chat dort.") as child:
        assert "cat" in child.stdout.read()
    assert_no_trace(tmp_path, "")


def test_events_are_off_before_each_session_whoever_imported_first(monkeypatch, tmp_path):
    calls, session = [], onnxruntime.InferenceSession
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    monkeypatch.setattr(
        onnxruntime, "InferenceSession", lambda *given: calls.append("open") or session(*given)
    )
    rennet.load()
    export(open_model(), tmp_path)
    assert calls == ["off", "open"] * 4
