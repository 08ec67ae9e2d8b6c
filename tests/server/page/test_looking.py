"""Looking inside a translation, in any script and on any screen. The text is model-written."""

import re

import pytest
from playwright.sync_api import expect

from rennet.server import limits

CAT = "Le chat dort."
ARABIC = "Microsoft Windows نظام قديم"
STRONGEST = "marks => marks.find(m => m.style.getPropertyValue('--weight') == 1)?.textContent"
# How far the last letter of a node's text is from its first, to the right and downwards.
TRAVEL = """node => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT), texts = [];
    while (walker.nextNode()) if (walker.currentNode.data.trim()) texts.push(walker.currentNode);
    const [first, last] = [0, 1].map(end => {
        const range = new Range(), text = texts.at(-end), at = end * (text.length - 1);
        range.setStart(text, at);
        range.setEnd(text, at + 1);
        return range.getBoundingClientRect();
    });
    return {right: last.x - first.x, down: last.y - first.y};
}"""


def echo(route):
    """Answer /explore as a model that copies its text would."""
    text = route.request.post_data_json["q"]
    words = [
        {"label": word[0], "start": word.start(), "end": word.end(), "probability": 1}
        for word in re.finditer(r"\S+|$", text)
    ]
    view = {"source": text, "text": text, "confidence": 1, "sourceWords": words}
    view |= {"targetWords": words, "heads": [[[1 / len(words)] * len(words)] * len(words)]}
    sentence = {"sourceStart": 0, "targetStart": 0, "views": [view]}
    route.fulfill(json={"translatedText": text, "sentences": [sentence]})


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


def test_the_heat_map_follows_the_pointer(visit):
    page = visit(f"Merci. {CAT}")
    for word, label in [(-2, "Le"), (0, "Merci")]:
        page.locator(".word").nth(word).hover()
        expect(page.locator(".heat thead th").first).to_have_text(label)
        expect(page.locator(".heat .pointed th")).to_have_text(page.inner_text(".word:hover"))


def test_chinese_labels_are_upright_and_read_downwards(page, visit):
    page.route("**/explore", echo)
    label = visit("小猫 睡觉").locator(".heat thead bdi").first
    assert label.evaluate(TRAVEL)["down"] > 0
    expect(label).to_have_css("writing-mode", "vertical-rl")


@pytest.mark.parametrize(
    ("language", "text"), [("ar_EG", "Microsoft Office Word قديم"), ("und", ARABIC)]
)
def test_arabic_that_opens_with_a_latin_name_runs_from_the_right(
    page, visit, start, language, text
):
    page.route("**/explore", echo)
    visit(text, start({"source": language, "target": language}))
    page.locator(".word").first.click()
    for part in (".output", ".others .text"):
        assert page.locator(part).evaluate(TRAVEL)["right"] < 0
    marks = page.locator("#backdrop mark")
    assert marks.last.bounding_box()["x"] < marks.first.bounding_box()["x"]
    for part in ("#source", ".heat", ".picker", ".picker input"):
        expect(page.locator(part)).to_have_css("direction", "rtl")
    expect(page.locator("#source")).not_to_have_css("unicode-bidi", "plaintext")


def test_the_picker_stays_on_a_phones_screen(visit):
    page = visit("Ma sœur a acheté une voiture rouge la semaine dernière.", width=320, height=480)
    for word in (0, -2):
        page.locator(".word").nth(word).click()
        expect(page.locator(".picker .choice").first).to_be_focused()
        for height in (260, 480):  # with and without the phone's keyboard
            page.set_viewport_size({"width": 320, "height": height})
            expect(page.locator(".picker")).to_be_in_viewport(ratio=1)
            expect(page.get_by_label("Your own word")).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
