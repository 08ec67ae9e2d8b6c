"""The pages, in real Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from rennet.server.guard import Access

CHROMIUM = shutil.which("chromium")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")  # while Playwright runs, no other test can start an event loop
def tab():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page()
        browser.close()


@pytest.fixture
def page(tab):
    """A clean tab. No test may raise in it, break its policy, or make it ask another server."""
    errors, urls = [], []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "console": lambda line: "Security Policy" in line.text and errors.append(line.text),
        "request": lambda request: urls.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.unroute_all(behavior="ignoreErrors")
    tab.emulate_media(color_scheme="light")
    tab.evaluate("sessionStorage.clear()")
    assert errors == []
    assert all(url.startswith("http://127.0.0.1:") for url in urls)


@pytest.fixture
def visit(page, client):
    """Opens a page, and puts a text in."""

    def visit(text="", server=client, path="/", width=1200, height=900):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(str(server.base_url.join(path)))
        if text:
            page.fill("#source", text)
        return page

    return visit


@pytest.fixture
def replace_word(page):
    """Clicks the `nth` such word of the translation, types another, and gives the new translation.

    visit("Le chat dort.")
    assert replace_word("cat", "tiger").startswith("The tiger ")
    """

    def replace_word(old, new, nth=0):
        page.locator(".word", has_text=re.compile(f"^{re.escape(old)}$")).nth(nth).click()
        page.get_by_label("Your own word").click()
        page.keyboard.type(f"{new}\n")
        expect(page.locator(".picker")).to_have_count(0)
        return page.text_content(".output")

    return replace_word


@pytest.fixture
def hang(page):
    """Leaves the next request to a path unanswered, makes it with `action`, and lets time pass."""
    page.clock.install()

    def hang(path, action):
        held = []
        page.route(f"**/{path}", lambda route: route.fallback() if held else held.append(route))
        with page.expect_request(f"**/{path}"):
            action()
        page.clock.fast_forward(11_000)
        expect(page.get_by_text("The server has been silent")).to_be_in_viewport()
        return held[0]

    return hang


@pytest.fixture(scope="session")
def locked(start):
    """A server whose key is "sesame"."""
    return start(access=Access(key="sesame"))
