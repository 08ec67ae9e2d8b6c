import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import httpx
import pytest

from rennet import Error
from rennet.cli.serve import command

SECRET = "confidentiel"


def refuses_connections(port):
    for _ in range(3000):
        with suppress(ConnectionResetError):
            try:
                socket.create_connection(("127.0.0.1", port)).close()
            except ConnectionRefusedError:
                return True
        time.sleep(0.01)
    return False


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_a_server_from_start_to_sigterm(tmp_path):
    (tmp_path / "terms.tsv").write_text("chat\tmoggy\n")
    (tmp_path / "more.tsv").write_text("Oui.\tAye.\n")
    (tmp_path / "memory.tsv").write_text("Bonjour.\tTop of the morning.\n")
    options = [
        "--port",
        "0",
        "--glossary",
        "terms.tsv",
        "--memory",
        "memory.tsv",
        "--memory",
        "more.tsv",
        "--api-key",
        "k3y",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "rennet", "serve", *options],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            url = next(line for line in server.stdout if line.startswith("Serving")).split()[2]
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                port = client.base_url.port
                body = {"q": ["Le chat dort.", "Bonjour."], "source": "fr", "target": "en"}
                data = json.dumps({**body, "api_key": "k3y"}).encode()
                in_flight = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
                headers = {"content-type": "application/json", "content-length": len(data)}
                in_flight.request("POST", "/translate", data[:5], headers)

                broken = {"content-type": "multipart/form-data; boundary=x"}
                replies = [
                    client.get(f"/translate?q={SECRET}&langpair=fr|en&key=k3y"),
                    client.get(f"/translate?q={SECRET}&langpair=fr|en"),
                    client.post("/translate", content=SECRET, headers=broken),
                    client.get(f"/{SECRET}"),
                ]
            assert [reply.status_code for reply in replies] == [200, 200, 400, 404]
            assert [reply.json()["responseStatus"] for reply in replies[:2]] == [200, 403]

            server.send_signal(signal.SIGTERM)
            assert refuses_connections(port)
            in_flight.send(data[5:])
            term, remembered = json.load(in_flight.getresponse())["translatedText"]
            assert "moggy" in term
            assert remembered == "Top of the morning."
            assert server.wait(60) == 0
            assert server.stdout.read() == ""  # nothing at all is logged of a request
        finally:
            server.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals and ulimit")
@pytest.mark.parametrize("signals", [["SIGTERM"], ["SIGHUP", "SIGINT"]], ids=" ".join)
def test_a_crowded_and_busy_server_stays_quiet_and_ends_at_a_signal(tmp_path, signals):
    limited = ["sh", "-c", 'ulimit -n 64; exec "$@"', "sh", sys.executable]
    with (
        subprocess.Popen(
            [*limited, "-m", "rennet", "serve", "--port", "0"],
            env={**os.environ, "TMPDIR": str(tmp_path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as server,
        ExitStack() as stack,
    ):
        stack.callback(server.kill)
        url = next(line for line in server.stdout if line.startswith("Serving")).split()[2]
        client = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=60))
        port = client.base_url.port
        for _ in range(60):
            stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        text = "".join(f"Le chat {number} dort dans la maison.\n" for number in range(200_000))
        upload = client.stream(
            "POST",
            "/translate_file",
            files={"file": ("a.txt", text)},
            data={"source": "fr", "target": "en"},
            headers={"accept": "application/x-ndjson"},
        )
        lines = map(json.loads, stack.enter_context(upload).iter_lines())
        assert next(line for line in lines if line["total"])["total"] == 200_000
        assert list(tmp_path.glob("rennet-*/*/*"))
        for name in signals:
            server.send_signal(getattr(signal, name))
            assert refuses_connections(port)
        assert server.wait(20) == 0
        assert server.stdout.read() == ""
        assert list(tmp_path.glob("rennet-*")) == []


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Error, match="--port"):
        command(port=taken.getsockname()[1])


def test_an_empty_key_does_not_open_the_server():
    with pytest.raises(Error, match="--api-key is empty"):
        command(api_key="")
