import socket
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError

import pytest
from libretranslatepy import LibreTranslateAPI

from rennet import Error
from rennet.server import limits
from rennet.server.guard import Access, parse_origin

SITE = "https://tools.example"
APERTIUM = "/translate?q=chat&langpair=fr|en"


def test_a_key_guards_every_route_that_reads_text(start, alone):
    client = start(access=Access(key="clé"))
    fields = {"q": "chat", "source": "fr", "target": "en"}
    for key, status in (("", 403), ("cle", 403), ("clé", 200)):
        data = {**fields, "api_key": key}
        replies = [client.post(path, data=data) for path in ("/translate", "/detect", "/explore")]
        replies.append(client.post("/translate_file", data=data, files={"file": ("a.txt", b"a")}))
        assert [reply.status_code for reply in replies] == [status] * 4
        assert client.get(f"{APERTIUM}&key={key}").json()["responseStatus"] == status
    api = LibreTranslateAPI(str(client.base_url), "clé")
    assert api.translate("chat", "fr", "en") == alone("chat")
    assert client.get("/frontend/settings").json()["keyRequired"]
    assert client.get("/languages", headers={"host": "rennet:5000"}).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": SITE}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://localhost:1", "host": "localhost:5000"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"host": "tools.example", "origin": "http://tools.example"}, 403),
        ({"host": "tools.example"}, 403),
        ({"host": "[:"}, 400),
        ({"origin": "http://localhost:5000", "host": "localhost:5000"}, 200),
        ({"host": "[::1]:5000"}, 200),
    ],
)
def test_other_sites_are_kept_out(client, headers, status):
    reply = client.get(APERTIUM, headers=headers)
    assert reply.json().get("responseStatus", reply.status_code) == status
    assert ("translatedText" in reply.text) == (status == 200)
    assert "access-control-allow-origin" not in reply.headers


def test_a_browser_gets_a_plain_refusal_from_apertiums_call_too(client):
    assert client.get(APERTIUM, headers={"origin": SITE}).status_code == 403


def test_a_link_from_elsewhere_opens_the_page(client):
    assert client.get("/", headers={"sec-fetch-site": "cross-site"}).status_code == 200


def test_a_site_can_be_let_in(start, ask):
    client = start(access=Access(origins=(parse_origin("HTTPS://Tools.example:443/page"),)))
    asking = {"origin": SITE, "access-control-request-method": "POST"}
    replies = [
        client.options("/translate", headers=asking),
        ask("chat", client, {"origin": SITE}),
        ask(None, client, {"origin": SITE}),
    ]
    assert [reply.status_code for reply in replies] == [204, 200, 400]
    assert all(reply.headers["access-control-allow-origin"] == SITE for reply in replies)
    assert ask("chat", client, {"origin": "https://other.example"}).status_code == 403
    assert ask("chat", client, {"host": "tools.example"}).status_code == 200
    with pytest.raises(Error, match="such as https://"):
        parse_origin("tools.example")


@pytest.mark.parametrize(
    ("path", "length", "status"),
    [
        ("/translate", limits.BODY_BYTES + 1, b"413"),
        ("/translate_file", limits.UPLOAD_BYTES + 1, b"413"),
        ("/translate", 10, b"408"),
    ],
)
def test_a_body_that_is_too_large_or_never_comes(client, monkeypatch, path, length, status):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.01)
    with socket.create_connection(("127.0.0.1", client.base_url.port), 30) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(100).split()[1] == status


def test_a_body_of_unstated_length_is_bounded_too(client):
    reply = client.post("/translate", content=iter([b"q=", b"a" * limits.BODY_BYTES]))
    assert reply.status_code == 413
    assert "1,000,000 bytes" in reply.json()["error"]


def test_a_client_that_is_still_sending_gets_to_read_the_refusal(client):
    with pytest.raises(HTTPError, match="413"):
        LibreTranslateAPI(str(client.base_url)).translate("a" * 8 * limits.BODY_BYTES, "fr", "en")


def test_a_full_queue_says_when_to_come_back(ask, monkeypatch):
    monkeypatch.setattr(limits, "QUEUE_REQUESTS", 0)
    reply = ask("chat")
    assert (reply.status_code, reply.headers["retry-after"]) == (429, "1")
    assert "queue" in reply.json()["error"]


def test_a_crash_is_logged_without_the_text(start, ask, caplog):
    def translate(texts, **options):
        raise KeyError(texts[0])

    client = start({"translator": SimpleNamespace(translate=translate)})
    assert client.get(APERTIUM).json()["responseStatus"] == 500
    reply = ask("confidentiel", client)
    assert (reply.status_code, list(reply.json())) == (500, ["error"])
    assert "KeyError" in caplog.text
    assert "confidentiel" not in caplog.text


def test_the_manual_states_the_limits():
    manual = (Path(__file__).parents[2] / "docs/serving.md").read_text(encoding="utf-8")
    section = manual.partition("## Limits")[2].partition("\n## ")[0]
    figures = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert {name for name, value in figures.items() if f"{value:,} " not in section} == set()
