"""Translating files on the page. The sample text is model-written."""

import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from rennet.server import limits
from rennet.text.annotation import Draft

CAT = "Le chat dort."
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def drop(page, tmp_path):
    """Drags a real file onto the page, or with no `content` a folder, and gives its row."""

    def drop(name, content=None):
        path = tmp_path / name
        path.mkdir() if content is None else path.write_bytes(content)
        page.locator(".panel").wait_for(state="attached")
        devtools = page.context.new_cdp_session(page)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 99, "data": data})
        return page.locator("#files li", has_text=path.stem)

    return drop


def download(page, row):
    with page.expect_download() as saving:
        row.get_by_role("link").click()
    return saving.value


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


def test_a_file_comes_into_view_with_its_count_or_its_failure(visit, drop):
    page = visit("\n" * 60, width=360, height=600)
    for name, content, said in [
        ("two.txt", f"{CAT}\nMerci.\n".encode(), "2 entries translated"),
        ("done.po", b'msgid "chat"\nmsgstr "cat"\n', "0 entries translated"),
        ("letters.txt", None, "This is a folder"),
        ("large.txt", bytes(limits.UPLOAD_BYTES + 1), "over the limit of 10 MB"),
    ]:
        page.evaluate("scrollTo(0, 0)")
        expect(drop(name, content).get_by_text(said)).to_be_in_viewport(ratio=1)


def test_a_file_shows_progress_and_can_be_cancelled_and_tried_again(visit, start, drop):
    calls, go_on = [], threading.Event()

    def translate(lines):
        calls.append(lines)
        if len(calls) == 2:
            go_on.wait(30)
        return [Draft("A line.") for _ in lines]

    page = visit(server=start({"pipeline": SimpleNamespace(drafts=translate, memory=None)}))
    row = drop("long.txt", "".join(f"La ligne {n}.\n" for n in range(3000)).encode())
    expect(row).to_contain_text("of 3,000")
    expect(row.locator("progress:not([value='0'])")).to_be_visible()
    assert f"{len(calls[0]):,} of 3,000" in row.text_content()
    behind = drop("behind.txt", CAT.encode())
    behind.get_by_text("Cancel").click()
    with page.expect_event("requestfailed"):
        row.get_by_text("Cancel").click()
    go_on.set()
    expect(row).to_contain_text("Cancelled")
    row.get_by_text("Try again").click()
    expect(row).to_contain_text("3,000 entries translated")
    expect(behind).to_contain_text("Cancelled")
    behind.get_by_label("Remove").click()
    expect(page.locator("#files li")).to_have_count(1)


def test_a_file_waits_for_the_key_and_for_its_encoding(visit, locked, drop, alone):
    text = "Le café est fermé."
    page = visit(server=locked)
    row = drop("été 100%.txt", text.encode("windows-1252"))
    expect(row).to_contain_text("API key is required")
    row.get_by_text("Type the key").click()
    page.keyboard.type("sesame")
    expect(row.locator(".error")).to_have_count(0)
    page.keyboard.press("Enter")
    row.get_by_label("Encoding").select_option("windows-1252")
    saved = download(page, row)
    assert saved.suggested_filename == "été 100%.en.txt"
    assert Path(saved.path()).read_text("windows-1252") == alone(text)


def test_a_hang_and_a_dead_link_show_in_the_row(hang, visit, drop, alone):
    page = visit()
    hang("translate_file", lambda: drop("cat.txt", CAT.encode()))
    row = page.locator("#files li")
    row.get_by_text("Cancel").click()
    row.get_by_text("Try again").click()
    page.route("**/download_file/*", lambda r: r.continue_(url=f"{r.request.url}0"), times=1)
    row.get_by_role("link").click()
    expect(row.locator(".error")).to_contain_text("expired")
    row.get_by_text("Try again").click()
    assert Path(download(page, row).path()).read_text() == alone(CAT)


def test_a_stream_that_breaks_off_is_a_failure(visit, drop):
    page = visit()
    page.route("**/translate_file", lambda route: route.fulfill(body='{"done": 1, "total": 2}\n'))
    row = drop("cat.txt", CAT.encode())
    expect(row.locator(".error")).to_contain_text("does not answer")
    expect(row.get_by_text("Try again")).to_be_visible()
