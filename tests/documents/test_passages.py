import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from rennet.documents.html import translate_html

SENTENCE = "un <b>chat</b> <i>noir</i> dort"
SENT = "un <g1>chat</g1> <g2>noir</g2> dort"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("a <g2>black</g2> <g1>cat</g1>", "a <i>black</i> <b>cat</b>"),
        ("a </g1>cat<g1> <g2>black</g2>", "a <b>cat</b> <i>black</i>"),
        ("a <g1>cat<g2> </g1>black</g2>", "a <b>cat</b> <i>black</i>"),
        ("a <g1>cat</g1> <g2>black", "a <b>cat</b> <i>black</i>"),
        ("a <g1>cat</g1></g1> <g2>black</g2>", "a <b>cat</b> <i>black</i>"),
        ("a <g9> & <g1>b</g1><g2>\nc</g2>", "a &lt;g9&gt; &amp; <b>b</b><i> c</i>"),
        ("", SENTENCE),
        ("a <g1><g2>black</g2> cat</g1> sleeps", "a <i>black</i><b> cat</b> sleeps"),
        ("a <g1>cat <g2>black</g2></g1> sleeps", "a <b>cat </b><i>black</i> sleeps"),
        ("a <g2>black</g2> cat <g1></g1>", "a <i>black</i> <b>cat</b> "),
    ],
    ids=[
        "swapped",
        "inside-out",
        "crossed",
        "lost",
        "doubled",
        "invented",
        "nothing",
        "nested-first",
        "nested-last",
        "emptied",
    ],
)
def test_markup_comes_back_well_formed(model, answer, expected):
    model.answers[SENT] = answer
    assert translate_html(SENTENCE, model) == expected


@pytest.mark.parametrize(
    ("markup", "sent"),
    [
        ("<b> <i>tout</i> </b>", ["tout"]),
        ("un <a href=x><img src=y><b>lien</b></a> ici", ["un <g1>lien</g1> ici"]),
        ("<code>ls <i>-l</i></code> liste", ["<x1/> liste"]),
        ("Tom<sup><a href=#1>[1]</a></sup> dort", ["Tom<x1/> dort"]),
        ("<img src=y> Accueil <!-- a -->", ["Accueil"]),
        ("une phrase<br>\n coupée", ["une phrase <x1/> coupée"]),
        ("Rue Haute<br>Paris", ["Paris", "Rue Haute"]),
        ("<p>12,5 %</p>", []),
    ],
)
def test_the_translator_sees_whole_sentences_with_few_tags(model, markup, sent):
    assert translate_html(markup, model).lower() == markup.lower()
    assert model.seen == sent


def test_a_mark_within_a_word_moves_to_its_end(model):
    assert translate_html("un bon<!-- a -->jour ici", model) == "UN BONJOUR<!-- a --> ICI"


def test_text_that_looks_like_a_tag_stays_text(model):
    markup = "tapez &lt;g1&gt; ou &lt;x2/&gt; <b>ici</b> vite"
    assert translate_html(markup, model) == "TAPEZ &lt;g1&gt; OU &lt;x2/&gt; <b>ICI</b> VITE"


def test_spans_nested_very_deep_keep_their_order(model):
    markup = "a <b>" * 300 + "</b> c" * 300
    assert translate_html(markup, model) == "A <b>" * 300 + "</b> C" * 300


FRAGMENTS = st.recursive(
    st.sampled_from(["mot ", "Fin.", " ", "<br/>", "<img/>", "<code>x</code>", "&lt;g1&gt;"]),
    lambda inner: st.builds(
        lambda name, parts: f"<{name}>{''.join(parts)}</{name}>",
        st.sampled_from(["b", "i", "a", "p"]),
        st.lists(inner, max_size=5),
    ),
    max_leaves=20,
)


@given(st.lists(FRAGMENTS, min_size=2, max_size=6).map("".join), st.randoms())
def test_any_order_of_tags_is_well_formed_and_loses_nothing(markup, random):
    def shuffle(lines):
        parts = [re.findall(r"<[^>]*>|[^<]", line) for line in lines]
        return ["".join(random.sample(row, len(row))) for row in parts]

    before, after = (
        etree.fromstring(f"<r>{m}</r>") for m in (markup, translate_html(markup, shuffle))
    )
    assert sorted(each.tag for each in after.iter()) == sorted(each.tag for each in before.iter())
    letters = [sorted("".join(root.itertext()).replace(" ", "")) for root in (before, after)]
    assert letters[0] == letters[1]


def test_a_notes_mark_gets_no_space_before_it(through, model):
    model.answers["le chat<x1/> voit <x2/>."] = "the cat <x1/> sees <x2/>."
    assert through("a.html", "le chat<sup>1</sup> voit <img>.") == "the cat<sup>1</sup> sees <img>."
