from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rennet.server import limits

PARTS = [
    "Le chat dort. ",
    "LE CHIEN ",
    "<b>",
    "</b>",
    "{x}",
    "🙂",
    "\n",
    "\r\n",
    "&amp;",
    "e\u0301",
]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=4), max_size=4).map("".join)


@given(texts)
def test_the_page_gets_the_text_of_translate_and_spans_that_fit_it(client, alone, text):
    reply = client.post("/explore", json={"q": text}).json()
    assert reply["translatedText"].strip() == alone(text).strip()
    for sentence in reply["sentences"]:
        view = sentence["views"][0]
        assert text.startswith(view["source"], sentence["sourceStart"])
        assert reply["translatedText"].startswith(view["text"], sentence["targetStart"])
        for words in (view["sourceWords"], view["targetWords"]):
            assert all(one["end"] <= other["start"] for one, other in pairwise(words))
        for head in view["heads"] or []:
            assert [len(row) for row in head] == [len(view["sourceWords"])] * len(
                view["targetWords"]
            )


@pytest.mark.parametrize("path", ["/explore/next_words", "/explore/continue", "/translate"])
@given(q=texts, prefix=texts)
def test_any_text_gets_an_answer(client, path, q, prefix):
    fields = {"q": q, "prefix": prefix, "source": "auto", "target": "en", "format": "html"}
    assert client.post(path, json=fields).status_code == 200


def test_a_long_text_is_refused(client):
    reply = client.post("/explore", json={"q": "a" * (limits.PAGE_CHARACTERS + 1)})
    assert reply.status_code == 400
    assert "2000 characters" in reply.json()["error"]
