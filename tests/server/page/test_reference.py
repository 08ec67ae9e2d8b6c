"""The reference at /docs. The sample text is model-written."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

CAT = "Le chat dort."
AWKWARD = """@l'été $(echo a) `echo b` "c" \\ $HOME & d=e; 5% + <f !g"""


def open_call(page, title):
    call = page.locator("details", has=page.get_by_text(title, exact=True))
    call.locator("summary").click()
    return call


def send(call):
    call.get_by_text("Send", exact=True).click()
    expect(call.get_by_role("status")).to_contain_text("200")
    return call.get_by_role("status").text_content().partition("\n")[2]


def run_curl_line(call, folder):
    command = call.locator(".curl").text_content()
    environment = {"PATH": os.environ["PATH"]}  # with no proxy
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_reference_shows_every_call_and_tries_one(visit, client, alone):
    page = visit(path="/docs")
    paths = client.get("/openapi.json").json()["paths"]
    expect(page.locator("details")).to_have_count(sum(map(len, paths.values())))
    call = page.locator("details").first
    call.locator("summary").click()
    call.get_by_text("Send", exact=True).click()
    expect(call.get_by_role("status")).to_contain_text(alone(CAT))
    expect(page.locator(".curl")).to_have_count(page.locator("details").count())


def test_the_forms_hold_the_servers_own_languages(visit, start):
    page = visit(server=start({"source": "ar", "target": "zh-Hans"}), path="/docs")
    for title, shown in [
        ("POST /translate", "source=ar --data-urlencode target=zh-Hans"),
        ("GET /translate", "langpair=ar|zh-Hans"),
    ]:
        call = open_call(page, title)
        expect(call.locator(".curl")).to_contain_text(shown)
        assert "translatedText" in send(call)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_lines_do_what_the_forms_do(visit, locked, alone, tmp_path):
    page = visit(server=locked, path="/docs")
    open_call(page, "POST /detect").locator("[name=api_key]").press_sequentially("sesame")
    for title in ("POST /translate", "GET /translate"):
        call = open_call(page, title)
        call.locator("[name=q]").fill(AWKWARD)
        reply = json.loads(run_curl_line(call, tmp_path))
        assert reply == json.loads(send(call))
        assert reply.get("responseData", reply)["translatedText"] == alone(AWKWARD)

    upload = tmp_path / "l'an; $HOME, 2.txt"
    upload.write_text(CAT)
    call = open_call(page, "POST /translate_file")
    call.locator("[name=file]").set_input_files(upload)
    assert json.loads(run_curl_line(call, tmp_path))["translatedEntries"] == 1


def test_a_binary_reply_is_saved(visit, client):
    content = CAT.encode("utf-16")
    fields = {"source": "fr", "target": "en"}
    reply = client.post("/translate_file", data=fields, files={"file": ("cat.txt", content)})
    link = reply.json()["translatedFileUrl"]
    page = visit(path="/docs")
    call = open_call(page, "GET /download_file/{token}")
    call.locator("[name=token]").fill(link)
    with page.expect_download() as saving:
        assert send(call) == "Saved as cat.en.txt"
    assert Path(saving.value.path()).read_bytes() == client.get(link).content
    expect(call.locator(".curl")).to_have_text(f"curl -fOJ {link}")


def test_a_hang_shows_under_its_form(hang, visit):
    call = open_call(visit(path="/docs"), "GET /health")
    hang("health*", call.get_by_text("Send", exact=True).click)
    call.get_by_text("Try again").click()
    expect(call.get_by_role("status")).to_contain_text('"ok"')
