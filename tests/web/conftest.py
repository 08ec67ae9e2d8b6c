"""The web export in a real browser: Chromium, or Firefox with RENNET_TEST_BROWSER=firefox."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from rennet.folder import open_model
from rennet.web.scripts import STATIC

expect.set_options(timeout=30_000)


class Host(SimpleHTTPRequestHandler):
    """It notes each path that is asked for, and while it is `down` answers none."""

    def do_GET(self):
        if not self.server.down:
            self.server.asked.append(self.path)
            super().do_GET()

    def send_head(self):
        del self.headers["If-Modified-Since"]  # the tests replace a file within a second
        return super().send_head()

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path):
    """A static host of `tmp_path`, where `static/` has the JavaScript modules."""
    shutil.copytree(STATIC, tmp_path / "static")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=tmp_path)) as server:
        server.down, server.asked, server.url = False, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")  # Playwright holds the event loop, which other tests need
def phone():
    name = os.environ.get("RENNET_TEST_BROWSER", "chromium")
    if not (program := shutil.which(name)):
        pytest.skip(f"{name} is not installed")
    how = {"channel": "moz-firefox"} if name == "firefox" else {"args": ["--disable-gpu"]}
    with sync_playwright() as playwright:
        browser = getattr(playwright, name).launch(executable_path=program, **how)
        yield browser.new_page(viewport={"width": 360, "height": 640})
        browser.close()


@pytest.fixture(scope="session")
def french():
    return (Path(__file__).parent / "french.txt").read_text("utf-8").splitlines()[1:]


@pytest.fixture(scope="session")
def toy(model_folder):
    return open_model(model_folder)


@pytest.fixture(scope="session")
def word_list():
    return open_model(Path(__file__).parents[1] / "fixtures" / "format-2" / "words")
