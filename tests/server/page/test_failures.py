"""What the page says when it cannot translate. The sample text is model-written."""

from playwright.sync_api import expect

from rennet.server import limits
from rennet.server.guard import Access

CAT = "Le chat dort."
MARKUP = "<img src=x onerror=alert(1)>"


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
    page.reload()
    expect(page.locator("#language")).to_have_text("Arabic")


def test_a_key_error_clears_and_the_key_survives_a_reload(visit, locked, alone):
    page = visit(CAT, locked)
    expect(page.locator("#notices")).to_contain_text("API key is required")
    held = []
    page.route("**/explore", lambda route: route.fallback() if held else held.append(route))
    page.get_by_text("Type the key").click()
    with page.expect_request("**/explore"):
        page.keyboard.type("s")
    page.keyboard.type("esame")
    held[0].continue_()  # the refusal of a half-typed key comes after the whole key
    expect(page.locator(".output")).to_have_text(alone(CAT))
    expect(page.locator("#notices")).to_be_empty()
    page.reload()
    expect(page.locator(".output")).to_have_text(alone(CAT))
    assert page.context.storage_state() == {"cookies": [], "origins": []}


def test_too_long_a_text_is_refused_on_the_screen_wherever_it_is_scrolled(visit, alone):
    page = visit(width=360, height=600)
    page.keyboard.insert_text(f"{CAT} " * (limits.CHARACTERS // len(CAT)))
    refusal = page.get_by_text("the limit is 50,000")
    for key in ("Control+End", "Control+Home"):
        page.keyboard.press(key)
        expect(refusal).to_be_in_viewport(ratio=1)
    page.fill("#source", CAT)
    expect(page.locator(".output")).to_have_text(alone(CAT))
    expect(refusal).to_have_count(0)


def test_a_hang_is_told_and_ends_with_a_late_reply_a_new_try_or_more_typing(hang, visit, alone):
    page = visit()
    for text, end in [
        ("Merci.", lambda held: held.continue_()),
        ("Bonjour.", lambda held: page.get_by_text("Try again").click()),
        (CAT, lambda held: page.locator("#source").press("Space")),
    ]:
        end(hang("explore", lambda text=text: page.fill("#source", text)))
        expect(page.locator(".output")).to_have_text(alone(text))
        expect(page.locator("#notices")).to_be_empty()


def test_a_hang_while_the_page_opens_loses_no_typing(hang, visit, page, alone):
    hang("frontend/settings", lambda: visit(CAT))
    page.get_by_text("Try again").click()
    expect(page.locator(".output")).to_have_text(alone(CAT))
