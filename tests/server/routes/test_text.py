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
    replies = [client.get("/nowhere"), client.delete("/translate"), client.get("/translate?q=a")]
    assert [reply.status_code for reply in replies] == [404, 405, 400]
    assert all(list(reply.json()) == ["error"] for reply in replies)


def test_a_wrong_language_pair_is_shown_a_right_one(client):
    reply = client.get("/translate", params={"q": "a", "langpair": "fr-en"})
    assert reply.status_code == 400
    assert "fr|en" in reply.json()["error"]
