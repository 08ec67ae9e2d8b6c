"""Choosing words and alternatives, and keeping them. The sample text is model-written."""

import pytest
from playwright.sync_api import expect

from rennet.server import limits

CAT = "Le chat dort."


@pytest.fixture
def twins(visit, replace_word, alone):
    """Three equal sentences with a choice in the second, and the caret at the end.

    Gives a check of the translation, in which "-" is such a sentence and "+" the chosen one.
    """
    page = visit(f"{CAT} {CAT} {CAT}")
    plain = alone(CAT)
    chosen = replace_word("cat", "tiger", nth=1).removeprefix(plain).removesuffix(plain).strip()
    assert chosen.startswith("The tiger")
    page.click("#source")
    page.keyboard.press("Control+End")

    def shows(*parts):
        text = " ".join({"-": plain, "+": chosen}.get(part, part) for part in parts)
        expect(page.locator(".output")).to_have_text(text)

    return shows


def select(page, start, count=0):
    """Put the caret after `start` characters, and select the next `count`."""
    for key in ["Control+Home", *["ArrowRight"] * start, *["Shift+ArrowRight"] * count]:
        page.keyboard.press(key)


def translated_after(page, key):
    with page.expect_response("**/explore"):
        page.keyboard.press(key)
    expect(page.locator(".panel")).to_have_attribute("aria-busy", "false")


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


def test_a_choice_stays_with_its_own_sentence_among_equal_ones(page, twins, alone):
    select(page, 0)
    page.keyboard.type(f"{CAT} ")
    twins(*"--+-")
    select(page, 0, 2 * len(f"{CAT} "))
    page.keyboard.press("Delete")
    twins(*"+-")
    page.keyboard.insert_text(f"{CAT} ")  # pasted right before it
    twins(*"-+-")
    page.fill("#source", f"Le chien 🙂. {CAT} {CAT} {CAT} Merci.")  # all replaced at once
    twins(alone("Le chien 🙂."), *"-+-", alone("Merci."))


def test_a_choice_leaves_and_returns_with_its_sentence(page, twins):
    select(page, len(CAT) + 1, len(CAT) + 1)
    page.keyboard.press("Control+x")
    twins(*"--")
    page.keyboard.press("Control+z")
    twins(*"-+-")
    page.keyboard.press("Control+x")
    select(page, 0)
    page.keyboard.press("Control+v")
    twins(*"+--")


def test_a_choice_returns_when_a_deletion_across_sentences_is_undone(page, twins):
    select(page, len("Le ch"))
    page.keyboard.press("Control+Shift+End")
    translated_after(page, "Backspace")
    page.keyboard.press("Control+z")
    twins(*"-+-")


def test_a_choice_survives_a_slip_of_the_finger(page, twins):
    select(page, len(f"{CAT} Le chat"))
    translated_after(page, "x")
    expect(page.locator(".picked")).to_have_count(0)
    select(page, 1)  # mending a twin meanwhile does not take the choice over
    page.keyboard.press("Backspace")
    page.keyboard.press("L")
    select(page, len(f"{CAT} Le chat"))
    page.keyboard.press("Delete")
    twins(*"-+-")


def test_a_choice_survives_a_failed_request(page, twins, alone):
    page.route("**/explore", lambda route: route.abort())
    page.keyboard.type(" Merci.")
    expect(page.locator("#notices")).to_contain_text("does not answer")
    expect(page.locator(".output")).to_be_empty()
    page.unroute("**/explore")
    page.get_by_text("Try again").click()
    twins(*"-+-", alone("Merci."))
    expect(page.locator("#notices")).to_be_empty()


def test_a_choice_shows_in_a_text_too_long_to_look_inside(page, twins, alone):
    select(page, 0)
    page.keyboard.insert_text(f"🙂 {CAT}\nLe  chat dort." + " " * limits.PAGE_CHARACTERS)
    before = alone(f"🙂 {CAT}\nLe  chat dort.")
    twins(before, *"-+-")
    assert page.locator(".word").count() == 0
    expect(page.locator(".picked")).to_have_text("tiger")
    page.get_by_text("Undo").click()
    twins(before, *"---")


def test_choices_survive_a_long_text_back_and_a_reload_in_this_tab_alone(page, twins, client):
    page.keyboard.insert_text(" " * limits.PAGE_CHARACTERS)
    expect(page.locator(".word")).to_have_count(0)
    page.keyboard.press("Control+z")
    page.locator(".word").last.click()
    page.keyboard.press("Escape")
    alternative = page.locator(".others .choice .text").nth(1)
    alternative.click()
    taken = alternative.text_content()
    page.get_by_role("link", name="API").click()
    for come_back in (page.go_back, page.reload):
        come_back()
        twins("-", "+", taken)
    page.get_by_text("Undo").click()
    twins(*"-+-")
    assert page.url == str(client.base_url.join("/"))
    assert page.context.storage_state() == {"cookies": [], "origins": []}


def test_a_word_that_is_slow_to_go_in_finds_its_sentence_after_typing(visit, alone):
    page = visit(CAT)
    held = []
    page.route("**/explore/continue", lambda route: held.append(route))
    page.locator(".word", has_text="cat").click()
    page.keyboard.type("tiger\n")
    page.click("#source")
    select(page, 0)
    page.keyboard.insert_text(f"{CAT} ")
    expect(page.locator(".output")).to_have_text(alone(f"{CAT} {CAT}"))
    held[0].continue_()
    expect(page.locator(".output")).to_contain_text(f"{alone(CAT)} The tiger")


def test_the_picker_stays_open_when_a_late_translation_arrives(visit, alone):
    page = visit(CAT)
    expect(page.locator(".output")).to_have_text(alone(CAT))
    held = []
    page.route("**/explore", lambda route: held.append(route))
    with page.expect_request("**/explore"):
        page.fill("#source", f"Merci. {CAT}")
    page.locator(".word", has_text="cat").click()
    page.keyboard.type("ti")
    held[0].continue_()
    expect(page.locator(".output")).to_contain_text(alone("Merci."))
    page.keyboard.type("ger\n")
    expect(page.locator(".output")).to_contain_text(f"{alone('Merci.')} The tiger")
    expect(page.locator(".picked")).to_be_focused()


def test_a_typed_word_waits_in_the_picker_while_the_server_fails(visit):
    page = visit(CAT)
    page.route("**/explore/*", lambda route: route.abort())
    page.locator(".word", has_text="cat").click()
    expect(page.locator(".picker")).to_contain_text("does not answer")
    with page.expect_event("requestfailed"):
        page.keyboard.type("tiger\n")
    expect(page.locator(".picker")).to_have_attribute("aria-busy", "false")
    page.unroute("**/explore/*")
    page.locator(".picker").get_by_text("Try again").click()
    expect(page.locator(".picked")).to_have_text("tiger")


@pytest.mark.parametrize(
    ("source", "old", "new", "expected"),
    [
        ("J'ai 3 chiens.", "3", "4", "I have 4 dogs."),
        ("Ma voiture est rouge.", "car", "van", "My van is red."),
        ("J'ai 25 chiens.", "25", "twenty-five", "I have twenty-five dogs."),
        ("Zbigniew a 4817 livres.", "Zbigniew", "Bob", "Bob has 4817 books."),
    ],
)
def test_a_typed_word_is_whole_and_the_old_one_is_gone(
    visit, replace_word, source, old, new, expected
):
    visit(source)
    assert replace_word(old, new) == expected
