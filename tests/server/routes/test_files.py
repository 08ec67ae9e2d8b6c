import asyncio
import json
from urllib.parse import unquote

import pytest

from rennet.server import limits
from rennet.server.downloads import Downloads
from rennet.server.refusal import Refusal

NDJSON = "application/x-ndjson"


@pytest.fixture
def upload(client):
    def upload(name, data, accept="*/*", **fields):
        fields = {"source": "fr", "target": "en", **fields}
        files = {"file": (name, data)}
        return client.post("/translate_file", files=files, data=fields, headers={"accept": accept})

    return upload


def test_a_file_comes_back_under_a_link_of_its_own(client, upload, alone):
    links = [upload("Été.TXT", b"Le chat dort.\n").json()["translatedFileUrl"] for _ in range(2)]
    assert links[0] != links[1]
    fetched = client.get(links[0])
    assert fetched.text == alone("Le chat dort.") + "\n"
    assert unquote(fetched.headers["content-disposition"]).endswith("Été.en.TXT")
    assert client.get(links[0][:-1]).status_code == 404


def test_a_page_and_its_name_come_back_as_data(client, upload):
    link = upload("../<script>;a=b.html", b"<script>go()</script>").json()["translatedFileUrl"]
    headers = client.get(link).headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"] == (
        "attachment; filename*=utf-8''%3Cscript%3E%3Ba%3Db.en.html"
    )


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"%PDF", ".docx"),
        ("cut.xlf", b"<xliff", "cut.xlf"),
        ("a.txt", b"\xe9", "encoding"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(upload, name, data, cause):
    reply = upload(name, data)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]
    assert "upload" not in reply.json()["error"]


def test_the_encoding_can_be_named(client, upload, alone):
    reply = upload("a.txt", "Il est fatigué.".encode("cp1252"), encoding="windows-1252")
    assert client.get(reply.json()["translatedFileUrl"]).text == alone("Il est fatigué.")


def test_text_in_place_of_a_file_is_refused(client):
    reply = client.post("/translate_file", data={"file": "a", "source": "fr", "target": "en"})
    assert reply.status_code == 400


def test_files_go_when_they_expire_or_newer_ones_come(monkeypatch):
    monkeypatch.setattr(limits, "FILE_SECONDS", 0)
    monkeypatch.setattr(limits, "FILES_KEPT", 1)
    downloads = Downloads()

    def keep():
        with downloads.workspace() as folder:
            (folder / "result").touch()
            token = downloads.keep(folder / "result", "name")
        assert not folder.exists()
        return token, downloads.find(token).path

    async def run():
        (_, older), (token, newer) = keep(), keep()
        assert (older.exists(), newer.exists()) == (False, True)
        await asyncio.sleep(0.001)
        assert not newer.exists()
        with pytest.raises(Refusal, match="expired"):
            downloads.find(token)

    asyncio.run(run())
    downloads.close()


@pytest.mark.parametrize("accept", ["*/*", NDJSON])
def test_too_many_files_at_once_are_refused(upload, monkeypatch, accept):
    monkeypatch.setattr(limits, "FILES_AT_ONCE", 0)
    assert upload("a.txt", b"chat", accept).status_code == 429


@pytest.mark.parametrize(("data", "entries"), [(b"Oui.\n\nNon.\n", 2), (b"\n", 0)])
def test_the_reply_counts_what_was_translated(upload, data, entries):
    assert upload("a.txt", data).json()["translatedEntries"] == entries


def test_a_catalogue_is_taken_unless_it_is_for_another_language(client, upload, alone):
    link = upload("fr.json", b'{"a": "Le chat dort."}').json()["translatedFileUrl"]
    assert client.get(link).json() == {"a": alone("Le chat dort.")}
    refused = upload("de.ts", b'<TS language="de"/>')
    assert refused.status_code == 400
    assert refused.json()["error"].endswith("correct the language in the file.")


def test_the_reply_counts_what_was_skipped(upload):
    reply = upload("a.json", b'{"a": "{n, plural, one {chat}}"}').json()
    assert (reply["translatedEntries"], reply["skippedEntries"], reply["doubtfulEntries"]) == (
        0,
        1,
        0,
    )


def test_progress_comes_in_lines_before_the_reply(client, upload, alone):
    reply = upload("a.txt", b"Oui.\nNon.", NDJSON)
    assert (reply.status_code, reply.headers["content-type"]) == (200, NDJSON)
    first, *_, finished, last = map(json.loads, reply.text.splitlines())
    assert (first["done"], finished) == (0, {"done": 2, "total": 2})
    assert last["translatedEntries"] == 2
    assert client.get(last["translatedFileUrl"]).text == alone("Oui.\nNon.")


def test_an_error_is_the_last_line_unless_it_is_known_beforehand(upload):
    late = upload("cut.xlf", b"<xliff", NDJSON)
    assert late.status_code == 200
    assert json.loads(late.text.splitlines()[-1]) == upload("cut.xlf", b"<xliff").json()
    early = [upload("a.pdf", b"a", NDJSON), upload("a.txt", b"a", NDJSON, target="de")]
    assert [(reply.status_code, list(reply.json())) for reply in early] == [(400, ["error"])] * 2


def test_a_very_long_line_is_cut_between_sentences(client, upload, alone, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS", 40)
    text = "Le chat dort. Où est passé le chien ?  Je pars demain. Il est fatigué.\nOui."
    link = upload("a.txt", text.encode()).json()["translatedFileUrl"]
    assert client.get(link).text == alone(text)
