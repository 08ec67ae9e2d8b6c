import threading
from contextlib import ExitStack
from dataclasses import replace

import httpx
import pytest

from rennet.server.listen import HttpServer, listen, url_of
from rennet.server.models import Models, open_models
from rennet.server.service import Service


@pytest.fixture(scope="session")
def model():
    return open_models([None]).all[0]


@pytest.fixture(scope="session")
def start(model):
    """Starts a real server in a thread, and gives a client for it.

    Each of `models` says how a model differs from the bundled one.
    """
    with ExitStack() as stack:
        running = []

        def start(*models, **options):
            served = Models([replace(model, **changes) for changes in models or [{}]])
            server = HttpServer(Service(served, **options))
            listener = listen("127.0.0.1", 0)
            client = httpx.Client(
                base_url=url_of(listener), timeout=60, trust_env=False, verify=False
            )
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            running.append((server, thread))
            return stack.enter_context(client)

        yield start
    for server, _ in running:
        server.should_exit = True
    for _, thread in running:
        thread.join()


@pytest.fixture(scope="session")
def client(start):
    return start()


@pytest.fixture
def ask(client):
    """Posts JSON to /translate, from French to English unless told otherwise."""

    def ask(q, to=client, headers=None, **fields):
        body = {"q": q, "source": "fr", "target": "en", **fields}
        return to.post("/translate", json=body, headers=headers)

    return ask


@pytest.fixture(scope="session")
def alone(model):
    """What the Python interface gives."""
    return lambda text: model.translator.translate(text).text
