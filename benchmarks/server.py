"""Measure the server on loopback: latency, batching, overload, and generated requests.

    python benchmarks/server.py DATA [-m MODEL] [--only ROW]... [--schemathesis PROGRAM]

DATA is the folder that holds tatoeba/fra-eng.dev.tsv. The script starts its own servers on free
ports, talks to nothing else, and stops them. schemathesis is not a dependency: install it in an
environment of its own and name its program. Memory is read with `ps`.
"""

import argparse
import asyncio
import json
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import rennet

CLIENTS = 32
LIST_LENGTH = 20  # of a request under overload, as Weblate sends
MAX_CONNECTIONS = 900
MAX_REQUESTS = 200_000
PATIENCE = 20  # seconds, as Weblate has

# A batch is full after its first text. Nothing else differs.
UNBATCHED = "from rennet.server import limits; limits.BATCH_CHARACTERS = 1; "


class Server(NamedTuple):
    port: int
    process: int

    def megabytes(self) -> int:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process)])) // 1024


@contextmanager
def serving(model: Path | None, before: str = "") -> Iterator[Server]:
    program = f"{before}from rennet.cli.app import main; main()"
    command = [sys.executable, "-c", program, "serve", "--port", "0"]
    command += ["--from", "fr", "--to", "en", *(["-m", str(model)] if model else [])]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            for line in process.stderr:
                if line.startswith("Serving at"):
                    break
            else:
                sys.exit(f"The server did not start: {line}")
            copy = threading.Thread(target=shutil.copyfileobj, args=(process.stderr, sys.stderr))
            copy.start()
            yield Server(int(line.split()[2].rpartition(":")[2]), process.pid)
        finally:
            process.terminate()
        copy.join()


def request(q: str | list[str]) -> bytes:
    body = json.dumps({"q": q, "source": "fr", "target": "en"}).encode()
    head = "POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


class Client:
    """The least HTTP that will do, because it shares its cores with the server."""

    def __init__(self, server: Server) -> None:
        self._port = server.port
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def send(self, data: bytes) -> tuple[int, float]:
        """The status, and the milliseconds that the reply took."""
        start = time.perf_counter()
        async with asyncio.timeout(PATIENCE):
            if not self._idle:
                reader, writer = await asyncio.open_connection("127.0.0.1", self._port)
            else:
                reader, writer = self._idle.pop()
            writer.write(data)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        self._idle.append((reader, writer))
        return int(head[9:12]), 1000 * (time.perf_counter() - start)

    async def answer(self, data: bytes) -> float:
        status, milliseconds = await self.send(data)
        if status != 200:
            raise RuntimeError(f"The server answered {status}.")
        return milliseconds


async def closed_loop(
    server: Server, requests: list[bytes], clients: int, seconds: float
) -> tuple[float, list[float]]:
    """Each client asks again once answered. Gives requests a second, and each one's time."""
    client, supply, times = Client(server), islice(cycle(requests), MAX_REQUESTS), []
    start = time.perf_counter()

    async def ask() -> None:
        while time.perf_counter() - start < seconds and (data := next(supply, None)):
            times.append(await client.answer(data))

    await asyncio.gather(*(ask() for _ in range(clients)))
    return len(times) / (time.perf_counter() - start), times


async def latency(sentences: list[str], options: argparse.Namespace) -> None:
    translator = rennet.load(options.model)
    direct, served = [], []
    with serving(options.model) as server:
        client = Client(server)
        for sentence in [*sentences[:10], *sentences]:  # by turns, so that both see the same noise
            start = time.perf_counter()
            translator.translate(sentence)
            direct.append(1000 * (time.perf_counter() - start))
            served.append(await client.answer(request(sentence)))
    inside, outside = median(direct[10:]), median(served[10:])
    print(f"One client, {len(sentences)} sentences: median {outside:.2f} ms")
    print(f"  in-process {inside:.2f} ms, so the target is {1.5 * inside + 3:.2f} ms")


async def batching(sentences: list[str], options: argparse.Namespace) -> None:
    requests, rates = [request(sentence) for sentence in sentences], []
    for label, before in (("batched", ""), ("unbatched", UNBATCHED)):
        with serving(options.model, before) as server:
            await closed_loop(server, requests, CLIENTS, options.seconds / 30)
            rate, times = await closed_loop(server, requests, CLIENTS, options.seconds / 4)
        rates.append(rate)
        print(
            f"{CLIENTS} clients, {label}: {rate:.0f} sentences a second, median "
            f"{median(times):.0f} ms, 99th percentile {quantiles(times, n=100)[-1]:.0f} ms"
        )
    print(f"  batching gives {rates[0] / rates[1]:.2f} times as many; the target is 3")


async def open_loop(
    server: Server, requests: list[bytes], rate: float, seconds: float
) -> tuple[Counter[str], list[int]]:
    """Ask at `rate` whatever the server does. Gives the outcomes, and its memory along the way."""
    client, outcomes, memory = Client(server), Counter[str](), []
    pending: set[asyncio.Task[None]] = set()

    async def ask(data: bytes) -> None:
        try:
            outcomes[str((await client.send(data))[0])] += 1
        except (OSError, EOFError) as error:
            outcomes[type(error).__name__] += 1

    count, start = min(int(rate * seconds), MAX_REQUESTS), time.perf_counter()
    for number, data in enumerate(islice(cycle(requests), count)):
        await asyncio.sleep(start + number / rate - time.perf_counter())
        if number % max(count // 6, 1) == 0:
            memory.append(server.megabytes())
        if len(pending) >= MAX_CONNECTIONS:
            outcomes["not sent"] += 1
            continue
        pending.add(task := asyncio.create_task(ask(data)))
        task.add_done_callback(pending.discard)
    stopped = time.perf_counter()
    await asyncio.gather(*pending)
    print(f"  offered {count / (stopped - start):.0f} a second for {stopped - start:.0f} s")
    print(f"  the last reply came {time.perf_counter() - stopped:.1f} s after the last request")
    return outcomes, [*memory, server.megabytes()]


async def overload(sentences: list[str], options: argparse.Namespace) -> None:
    starts = range(0, len(sentences), LIST_LENGTH)
    lists = [request(sentences[start : start + LIST_LENGTH]) for start in starts]
    singles = [request(sentence) for sentence in sentences[:50]]
    with serving(options.model) as server:
        capacity, _ = await closed_loop(server, lists, 8, options.seconds / 6)
        print(f"Overload: it carries {capacity:.1f} requests of {LIST_LENGTH} sentences a second")
        client = Client(server)
        before = median([await client.answer(data) for data in singles])
        outcomes, memory = await open_loop(server, lists, 10 * capacity, options.seconds)
        client = Client(server)
        after = median([await client.answer(data) for data in singles])
    print(f"  outcomes: {dict(outcomes)}\n  megabytes, from start to end: {memory}")
    print(f"  one sentence: median {before:.2f} ms before, {after:.2f} ms straight after")


async def generated(sentences: list[str], options: argparse.Namespace) -> None:
    if not (program := shutil.which(options.schemathesis)):
        print("Generated requests: skipped, because schemathesis was not found")
        return
    with serving(options.model) as server, tempfile.TemporaryDirectory() as scratch:
        command = [Path(program).absolute(), "run", f"http://127.0.0.1:{server.port}/openapi.json"]
        command += ["--checks", "not_a_server_error,response_schema_conformance", "--seed", "1"]
        command += ["--max-examples", str(options.examples), "--no-color"]
        status = subprocess.run(command, cwd=scratch, timeout=600, check=False).returncode
    print(f"Generated requests: {'FAILED' if status else 'no 5xx, and replies as described'}")


def main() -> None:
    rows = {row.__name__: row for row in (latency, batching, overload, generated)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("-m", "--model", type=Path)
    parser.add_argument("--only", choices=rows, action="append")
    parser.add_argument("--sentences", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=60, help="of overload; the rest scales")
    parser.add_argument("--schemathesis", default="schemathesis", metavar="PROGRAM")
    parser.add_argument("--examples", type=int, default=200, help="generated for each route")
    options = parser.parse_args()
    lines = (options.data / "tatoeba/fra-eng.dev.tsv").read_text(encoding="utf-8").splitlines()
    sentences = [line.split("\t")[0] for line in lines]
    sentences = random.Random(0).sample(sentences, min(options.sentences, len(sentences)))
    for name in options.only or rows:
        asyncio.run(rows[name](sentences, options))


if __name__ == "__main__":
    main()
