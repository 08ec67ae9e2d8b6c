"""The pages, in real Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from rennet.server import limits
from rennet.server.access import Access

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=30_000)

CAT = "Le chat dort."
MARKUP = "<img src=x onerror=alert(1)>"
STRONGEST = "marks => marks.find(m => m.style.getPropertyValue('--weight') == 1)?.textContent"


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def visit(tab, client):
    """Opens a page. No test may raise in it, or make it ask another server for anything."""
    errors, urls = [], []
    listeners = {"pageerror": lambda e: errors.append(e), "request": lambda r: urls.append(r.url)}

    def visit(text="", server=client, path="/", width=1200):
        tab.set_viewport_size({"width": width, "height": 900})
        tab.goto(str(server.base_url.join(path)))
        if text:
            tab.fill("#source", text)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert errors == []
    assert all(url.startswith("http://127.0.0.1:") for url in urls)


def test_pointing_shows_the_attention_in_the_text_and_the_map(visit, alone):
    text = f"🙂 Merci.\n{CAT}"  # JavaScript counts the emoji as two
    page = visit(text)
    expect(page.locator(".output")).to_have_text(alone(text))
    page.locator(".word", has_text="cat").hover()
    assert page.locator("#backdrop mark").all_inner_texts() == ["Le", "chat", "dort", "."]
    assert page.eval_on_selector_all("#backdrop mark", STRONGEST) == "chat"

    page.get_by_label("Next sentence").click()
    expect(page.locator(".heat thead th")).to_have_text(["Le", "chat", "dort", ".", "end"])
    averaged = page.inner_html(".heat")
    page.get_by_label("Head 1").click()
    assert page.inner_html(".heat") != averaged


def test_steering_by_keyboard_survives_typing_and_can_be_undone(visit, alone):
    page = visit(CAT)
    output = page.locator(".output")
    expect(output).to_have_text(alone(CAT))
    for key in ("Tab", "Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".picker .choice").first).to_be_focused()
    page.keyboard.press("ArrowDown")
    other = page.inner_text(".picker :focus bdi")
    page.keyboard.press("Enter")
    expect(page.locator(".word").nth(1)).to_contain_text(other)
    expect(page.locator(".picked").first).to_be_focused()

    page.keyboard.press("Enter")
    expect(page.locator(".picker")).to_be_visible()
    page.keyboard.type("tiger\n")
    expect(output).to_contain_text("The tiger")
    page.fill("#source", f"{CAT} Merci.")
    expect(output).to_contain_text(alone("Merci."))
    expect(output).to_contain_text("The tiger")
    for _ in range(2):
        page.get_by_text("Undo").click()
    expect(output).to_have_text(alone(f"{CAT} Merci."))


def test_an_alternative_can_be_taken_and_doubt_is_shown(visit, client):
    text = "Le rhéostat vrombit sournoisement."
    page = visit(text)
    best, second, *_ = client.post("/explore", json={"q": text}).json()["sentences"][0]["views"]
    doubts = [word["label"] for word in best["targetWords"][:-1] if word["probability"] < 0.4]
    expect(page.locator(".output")).to_have_text(best["text"])
    assert page.locator(".word.doubtful").all_inner_texts() == doubts != []
    page.locator(".others .choice").nth(1).click()
    expect(page.locator(".output")).to_have_text(second["text"])


def test_a_dropped_file_can_be_downloaded(visit, alone):
    page = visit(CAT)
    expect(page.locator(".output")).not_to_be_empty()
    page.evaluate(
        """([text, name]) => {
            const dataTransfer = new DataTransfer();
            for (const end of [".txt", ".pdf"])
                dataTransfer.items.add(new File([text], name + end));
            dispatchEvent(new DragEvent("drop", {dataTransfer}));
        }""",
        [CAT, MARKUP],
    )
    with page.expect_download() as download:
        page.get_by_role("link", name=MARKUP).click()
    assert Path(download.value.path()).read_text() == alone(CAT)
    expect(page.locator("#files .error")).to_contain_text(f"{MARKUP}.pdf is not")
    assert page.locator("main img").count() == 0


def test_several_models_behind_a_key(visit, start):
    server = start({}, {"name": MARKUP}, {"name": "back", "source": "ar"}, access=Access(key="k"))
    page = visit(f"{CAT} {MARKUP}", server)
    expect(page.get_by_role("alert").first).to_contain_text("API key")
    page.fill("#key", "k")
    outputs = page.locator(".output:visible")
    expect(outputs).to_contain_text([MARKUP, MARKUP])
    left, right = (output.bounding_box() for output in outputs.all())
    assert left["x"] + left["width"] < right["x"]
    expect(page.locator("h2", has_text=MARKUP)).to_be_visible()
    assert page.locator("main img, #models img").count() == 0
    page.get_by_role("button", name="back").click()
    expect(page.locator("#language")).to_have_text("Arabic")
    expect(outputs).to_have_count(1)


def test_a_phone_in_the_dark_and_text_from_the_right(visit):
    page = visit("שלום, le chat dort sur le canapé du salon depuis hier soir.", width=360)
    page.locator(".word").last.click()
    expect(page.locator(".picker")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#source")).to_have_css("direction", "rtl")
    expect(page.locator("#backdrop")).to_have_css("direction", "rtl")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 20, 27)")


def test_a_long_text_is_translated_without_the_look_inside(visit, alone):
    page = visit(CAT + " " * limits.PAGE_CHARACTERS)
    expect(page.locator(".output")).to_have_text(alone(CAT))
    expect(page.locator("#source-note")).to_contain_text("2,000")
    assert page.locator(".word").count() == 0


def test_the_reference_shows_every_call_and_tries_one(visit, client, alone):
    page = visit(path="/docs")
    paths = client.get("/openapi.json").json()["paths"]
    expect(page.locator("details")).to_have_count(sum(map(len, paths.values())))
    call = page.locator("details").first
    call.locator("summary").click()
    call.get_by_text("Send", exact=True).click()
    expect(call.get_by_role("status")).to_contain_text(alone(CAT))
