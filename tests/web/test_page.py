"""The page as its user meets it, at a phone's size."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import rennet
from rennet.folder import open_model
from rennet.workflows.export import export_web

FRENCH, ENGLISH = "Le chat noir voit un loup.", "The black cat sees a wolf."
# Model-written: the toy language's English, in Hebrew letters.
HEBREW = str.maketrans("abcdefghiklmnorstuwy", "אבגדהוזחטיכלמנסעפצקר")


@pytest.fixture
def page(phone):
    """No test may raise in it, or break its policy."""
    faults = []

    def logged(line):
        if "Security" in line.text:
            faults.append(line.text)

    def raised(error):
        faults.append(error)

    phone.on("console", logged)
    phone.on("pageerror", raised)
    yield phone
    phone.remove_listener("console", logged)
    phone.remove_listener("pageerror", raised)
    assert faults == []


def translates(page, source, target):
    """The text goes in all at once, as when it is pasted. In Firefox, `fill` types each letter."""
    paste = "(box, text) => { box.select(); document.execCommand('insertText', false, text) }"
    page.focus("#source")
    page.locator("#source").evaluate(paste, source)
    expect(page.locator("#output")).to_have_text(target)


def cached(page):
    urls = page.evaluate("""async () => { const cache = await caches.open(`rennet ${location}`);
        return (await cache.keys()).map((request) => request.url) }""")
    return {url.rpartition("/")[2] for url in urls}


def test_under_a_sub_path_it_works_offline_and_a_new_export_replaces_it(
    page, host, toy, word_list, tmp_path
):
    folder, url = tmp_path / "a b" / "c", f"{host.url}/a%20b/c/"
    export_web([word_list], tmp_path / "root")  # its service worker also gets the paths below it
    shutil.copytree(tmp_path / "root", tmp_path, dirs_exist_ok=True)
    page.goto(host.url)
    expect(page.locator("#offline")).to_contain_text("works without a connection")
    host.asked.clear()
    export_web([toy], folder)
    page.goto(url)
    expect(page.locator("#offline")).to_contain_text("works without a connection")
    assert all(path.startswith(("/a%20b/c/", "/service-worker.js")) for path in host.asked)
    assert sum(path.endswith(".bin") for path in host.asked) == 3  # each is downloaded once
    host.down = True
    page.goto(f"{url}?from=home-screen")
    translates(page, FRENCH, ENGLISH)
    assert page.locator("#swap").is_hidden()

    export_web([word_list], folder)
    (whole := next(folder.glob("step-*"))).rename(tmp_path / "not yet uploaded")
    whole.write_text("<p>Not found")
    host.down = False
    update = """async () => { const registration = await navigator.serviceWorker.ready;
        await registration.update(); const { installing } = registration;
        while (installing?.state === "installing") await new Promise((go) => setTimeout(go, 9)) }"""
    page.evaluate(update)
    host.down = True
    page.goto(url)
    translates(page, FRENCH, ENGLISH)

    (tmp_path / "not yet uploaded").replace(whole)
    page.click("#clear")
    host.down = False
    page.evaluate(f"void ({update})()")
    expect(page.locator("h1")).not_to_contain_text("English")  # it has loaded itself again
    host.down = True
    page.goto(url)
    translates(page, "chat", rennet.load(word_list.path).translate("chat").text)
    assert cached(page) == {path.name for path in folder.glob("*.bin")} | {
        "index.html", "icon.png", "manifest.json",
    }  # fmt: skip


def test_the_single_file_does_all_that_a_reader_needs(page, toy, tmp_path):
    export_web([toy], tmp_path / "site")
    page.goto(Path(shutil.copy(tmp_path / "site" / "index.html", tmp_path)).as_uri())
    expect(page.locator("#status")).to_contain_text("on its own is translator.html")
    page.goto(Path(shutil.copy(tmp_path / "site" / "translator.html", tmp_path)).as_uri())
    expect(page.get_by_role("heading")).to_have_text("français → English")
    translates(page, FRENCH, ENGLISH)
    expect(page.locator("#warning")).to_be_empty()
    expect(page.locator("#spoken [lang=en]")).to_have_text(ENGLISH)

    page.get_by_role("button", name="black").click()
    expect(page.locator("#origin mark")).to_have_text("noir")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#origin mark")).to_have_text("chat")

    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    page.click("#clear")
    expect(page.locator("#copy")).to_be_disabled()
    page.keyboard.press("ControlOrMeta+V")
    expect(page.locator("#source")).to_have_value(ENGLISH)

    translates(
        page, f"{FRENCH} Xqzt vvkj wrrp <img src=x>", f"{ENGLISH} Xqzt vvkj wrrp <img src=x>"
    )
    expect(page.locator("#warning")).to_contain_text("another language")
    expect(page.locator(".doubtful")).to_have_text("Xqzt vvkj wrrp")
    translates(page, "chat " * 1001, "")
    expect(page.locator("#status")).to_contain_text("over 5,000 characters")
    translates(page, "9" * 300, "9" * 300)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_two_directions_one_of_them_right_to_left(page, toy, pairs, tiny, tmp_path):
    backwards = [(target.lower().translate(HEBREW), source) for source, target in pairs]
    languages = {"source_language": "he", "target_language": "fr"}
    back = rennet.train(
        backwards, tmp_path / "back", steps=20, config=tiny, quiet=True, **languages
    )
    export_web([toy, open_model(tmp_path / "back")], tmp_path / "site")
    page.goto((tmp_path / "site" / "translator.html").as_uri())
    translates(page, FRENCH, ENGLISH)
    page.click("#swap")
    expect(page.locator("#source")).to_have_value(ENGLISH)
    expect(page.get_by_role("heading")).to_have_text("עברית → français")
    expect(page.locator("#source")).to_have_css("direction", "rtl")
    expect(page.locator("#output")).to_have_css("direction", "ltr")
    translates(page, backwards[0][0], back.translate(backwards[0][0]).text)
    expect(page.locator("#warning")).not_to_be_empty()  # after twenty steps, it cannot be sure
    assert page.get_by_role("button", name="ק", exact=True).count() == 1


def test_special_letters_and_a_makers_text_that_looks_like_html(page, toy, tmp_path):
    name = "</script><img src=x>"
    (tmp_path / "CARD.md").write_text(f"By *Ana* {name} ![a](x.png) [b](javascript:c)")
    conventions = toy.manifest.conventions.model_copy(update={"characters": "abcÑñ«\u0331"})
    manifest = toy.manifest.model_copy(update={"source_language": name, "conventions": conventions})
    export_web([replace(toy, path=tmp_path, manifest=manifest)], tmp_path / "site")
    page.goto((tmp_path / "site" / "translator.html").as_uri())
    expect(page.locator("#from")).to_have_text(name)
    expect(page.locator("details")).to_contain_text(f"By Ana {name}")
    assert page.locator("img, [href^=javascript]").count() == 0

    expect(page.locator("#keys button")).to_have_text(["⇧", "ñ", "◌\u0331"])
    page.fill("#source", "ab")
    page.keyboard.press("ArrowLeft")
    for key in ("◌\u0331", "⇧", "Ñ", "ñ"):
        page.get_by_text(key, exact=True).first.click()
    expect(page.locator("#source")).to_have_value("a\u0331Ññb")
