from concurrent.futures import ThreadPoolExecutor

import pytest
from libretranslatepy import LibreTranslateAPI

from rennet.server import limits

CAT, DOG = "Le chat dort.", "Où est passé le chien ?"
PAIR = {"source": "fr", "target": "en"}


def test_libretranslatepy(client, alone):
    api = LibreTranslateAPI(str(client.base_url), api_key="ignored")
    assert api.translate(DOG, "fr", "en") == alone(DOG)
    assert api.languages() == [
        {"code": "fr", "name": "French", "targets": ["en"]},
        {"code": "en", "name": "English", "targets": []},
    ]
    assert api.detect(DOG)[0]["language"] == "fr"
    assert api.detect("Where has the dog gone?")[0]["language"] == "en"


def test_weblate_gets_a_list_of_equal_length_with_its_placeholders(ask, alone):
    texts = [CAT, "", "Bonjour [X8X], voici [X21X].", "Merci.\nJe pars.", CAT]
    reply = ask(texts, api_key="").json()
    assert reply == {"translatedText": [alone(text) for text in texts]}
    assert [reply["translatedText"][2].count(mark) for mark in ("[X8X]", "[X21X]")] == [1, 1]


def test_weblates_settings_form_needs_the_option(ask, start):
    refused = ask(["test"], source="en", target="de", api_key="")
    assert refused.status_code == 400
    assert "fr to en" in refused.json()["error"]
    lenient = start(empty_if_unsupported=True)
    assert ask(["test"], lenient, source="en", target="de").json() == {"translatedText": [""]}
    assert ask(CAT, lenient).json()["translatedText"]


@pytest.mark.parametrize("pair", ["fr|en", "fr|en_US", "fra%7Ceng"])
def test_omegat(client, alone, pair):
    reply = client.get(f"/translate?q=O%C3%B9+es-tu+%3F&markUnknown=no&langpair={pair}&key=").json()
    assert reply["responseStatus"] == 200
    assert reply["responseData"] == {"translatedText": alone("Où es-tu ?")}


def test_every_way_to_send_the_fields_gives_the_same(client, alone):
    json = f'\ufeff{{"q": "{DOG}", "source": "FR", "target": "en-GB", "format": null}}'
    replies = [
        client.post("/translate", data={"q": DOG, "alternatives": "", **PAIR}),
        client.post("/translate", content=f"q={DOG}&source=fr&target=en"),  # as `curl -d` does
        client.post("/translate", files={k: (None, v) for k, v in {"q": DOG, **PAIR}.items()}),
        client.post("/translate", content=json, headers={"content-type": "application/json"}),
    ]
    assert [reply.json() for reply in replies] == [{"translatedText": alone(DOG)}] * 4


def test_auto_and_alternatives_follow_the_shape_of_q(ask):
    one = ask(DOG, source="AUTO", alternatives=3).json()
    assert one["detectedLanguage"]["language"] == "fr"
    assert 50 < one["detectedLanguage"]["confidence"] <= 100
    assert 1 <= len(set(one["alternatives"])) == len(one["alternatives"]) <= 3
    assert one["translatedText"] not in one["alternatives"]
    both = ask([DOG, DOG], source="auto", alternatives=3).json()
    assert both == {name: [value, value] for name, value in one.items()}
    assert ask([]).json() == {"translatedText": []}


def test_html_keeps_its_markup(ask, alone):
    reply = ask([f'<p class="a">{CAT}</p>', "<script>chat()</script>"], format="html").json()
    assert reply["translatedText"] == [f'<p class="a">{alone(CAT)}</p>', "<script>chat()</script>"]


def test_requests_at_once_get_the_text_that_they_get_alone(ask, alone):
    texts = [f"J'ai {n} livres{' et un chat noir' * (n % 4)}." for n in range(24)]
    with ThreadPoolExecutor(12) as pool:
        together = [reply.json()["translatedText"] for reply in pool.map(ask, texts)]
    assert together == [alone(text) for text in texts]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"q": None}, "field q"),
        ({"q": [1]}, "field q"),
        ({"source": ""}, "field source"),
        ({"format": "pdf"}, "'text' or 'html'"),
        ({"alternatives": -1}, "field alternatives"),
        ({"alternatives": limits.ALTERNATIVES + 1}, "field alternatives"),
        ({"target": "<script>"}, "fr to <script>"),
        ({"model": "other"}, "There are: fr-en"),
        ({"q": "a" * (limits.CHARACTERS + 1)}, "the limit is 50,000"),
        ({"q": ["a" * limits.CHARACTERS, "a"]}, "the limit is 50,000"),
        ({"q": [""] * (limits.TEXTS + 1)}, "the limit is 1,000"),
    ],
)
def test_a_wrong_field_is_named(ask, fields, cause):
    reply = ask(**{"q": CAT, **fields})
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


@pytest.mark.parametrize(
    ("media", "body", "status", "cause"),
    [
        ("application/json", b"{", 400, "JSON"),
        ("application/json", b"[" * 100_000, 400, "JSON"),
        ("application/json", rb'{"q": "\ud800", "source": "fr", "target": "en"}', 400, "JSON"),
        ("application/json", b"{}", 400, "q is missing"),
        ("application/x-www-form-urlencoded", b'{"q": "a"}', 400, "Content-Type"),
        ("application/x-www-form-urlencoded", b"q=caf%E9&source=fr&target=en", 400, "UTF-8"),
        ("multipart/form-data; boundary=x", b"nonsense", 400, "multipart"),
        ("text/plain", b"chat", 415, "Content-Type"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_body_is_named(client, media, body, status, cause):
    reply = client.post("/translate", content=body, headers={"content-type": media})
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_wrong_routes_and_methods_get_errors_of_the_same_shape(client):
    replies = [client.get("/nowhere"), client.delete("/translate"), client.post("/translate?q=a")]
    assert [reply.status_code for reply in replies] == [404, 405, 400]
    assert all(list(reply.json()) == ["error"] for reply in replies)


@pytest.mark.parametrize(
    ("fields", "headers", "status", "cause"),
    [
        ({"langpair": "fr-en"}, {}, 400, "fr|en"),
        ({"langpair": ""}, {}, 400, "langpair is missing"),
        ({"langpair": "en|de"}, {}, 400, "fr to en"),
        ({"q": "a" * (limits.CHARACTERS + 1)}, {}, 400, "the limit is 50,000"),
        ({}, {"host": "tools.example"}, 403, "--api-key"),
        ({}, {}, 429, "queue"),
    ],
)
def test_omegat_gets_errors_in_the_form_that_it_shows(
    client, monkeypatch, fields, headers, status, cause
):
    monkeypatch.setattr(limits, "QUEUE_REQUESTS", 0)
    params = {"q": "a", "langpair": "fr|en", **fields}
    reply = client.get("/translate", params=params, headers=headers)
    body = reply.json()
    assert (reply.status_code, body["responseStatus"], body["responseData"]) == (200, status, None)
    assert cause in body["responseDetails"]
    assert body["error"] == body["responseDetails"]


def test_the_query_string_gives_what_the_body_lacks(client, alone):
    everything = {"q": DOG, **PAIR}
    replies = [
        client.post("/translate", params=everything),
        client.post("/translate", params=everything, headers={"content-type": "application/json"}),
        client.post("/translate", params=everything, headers={"content-type": "text/plain"}),
        client.post("/translate", params=PAIR, data={"q": DOG}),
        client.post("/translate", params=PAIR, files={"q": (None, DOG)}),
        client.post("/translate", params={"q": CAT, **PAIR}, json={"q": DOG, "format": ""}),
        client.post("/explore", params={"q": DOG}),
    ]
    assert [reply.json()["translatedText"] for reply in replies] == [alone(DOG)] * len(replies)
    assert client.post("/detect", params={"q": DOG}).json()[0]["language"] == "fr"
    upload = client.post("/translate_file", params=PAIR, files={"file": ("a.txt", DOG)})
    assert client.get(upload.json()["translatedFileUrl"]).text == alone(DOG)


def test_a_list_is_detected_as_a_whole(client):
    def detect(q):
        return client.post("/detect", json={"q": q})

    assert detect([DOG, DOG]).json() == detect(DOG).json()
    mixed = detect(["Merci.", "Where has the dog gone this morning?", ""]).json()
    assert [each["language"] for each in mixed] == ["en", "fr"]
    assert sum(each["confidence"] for each in mixed) == pytest.approx(100, abs=0.2)
    assert [detect(q).status_code for q in ([], ["a"] * (limits.TEXTS + 1))] == [400, 400]
