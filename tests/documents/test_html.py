import pytest
from hypothesis import given
from hypothesis import strategies as st

from rennet.documents.html import translate_html
from rennet.errors import Error

PAGE = """\ufeff<!DOCTYPE html>\r
<HTML lang=fr><head><meta name="description" content="{}"><title>{}</title>\r
<style>p > b {{ content: "mot" }}</style><script>if (a<b) write("<p>mot</p>")</script></head>\r
<body><!-- <p>mot</p> -->\r
<p class='mot' data-x="a>b">\r
  {} <A HREF=/mot/ title='{}'>{}</A>.\r
<p>&copy; 2020<pre>mot\r\n  mot</pre><textarea placeholder="{}">mot</textarea>\r
<input type=submit value="{}"><input type=submit name=do value=mot><input value=mot>"""


def test_only_the_text_of_a_page_changes(through):
    texts = ["résumé", "titre", "voir", "bulle", "ici", "nom", "envoyer"]
    assert through("a.html", PAGE.format(*texts)) == PAGE.format(*map(str.upper, texts))


@pytest.mark.parametrize(
    "expected",
    [
        '<p translate="no" title="mot">mot <b>mot</b><p>OUI',
        '<div translate=no>mot<div>mot</div>mot<p translate="yes">OUI</p></div>OUI',
        '<ul><li class="a notranslate">mot<ul><li>mot</ul>mot<li>OUI</ul>',
        "<table><tr><td translate=no>mot<td>OUI</table>",
        '<img translate=no alt="mot">OUI <span translate=no>mot</span> OUI <kbd>mot</kbd>',
        "OUI <?php echo $a->mot; ?> {{ mot }} {% if a > mot %}OUI{% endif %}",
        "<script src=mot />OUI<svg><text>mot</text></svg>",
        "OUI<a href='mot",
    ],
)
def test_what_is_not_for_translation_stays(model, expected):
    assert translate_html(expected.replace("OUI", "oui"), model) == expected


def test_translated_text_is_escaped_in_content_and_attributes(model):
    model.answers["l'été & co"] = """<script>"a" & 'b'"""
    markup = """<p title="l'été &amp; co">l&#39;&eacute;té & co<img alt='l&apos;été & co'>"""
    assert translate_html(markup, model) == (
        """<p title="&lt;script&gt;&quot;a&quot; &amp; 'b'">&lt;script&gt;"a" &amp; 'b'"""
        """<img alt='&lt;script&gt;"a" &amp; &#39;b&#39;'>"""
    )
    assert translate_html("<img alt=oui>", model) == '<img alt="OUI">'


def test_a_wrapped_sentence_is_one_line_and_a_menu_is_several(model):
    translate_html("<p>Un chat\n    Noir dort.<nav><a>Accueil</a> | <a>Plan</a></nav>", model)
    assert model.seen == ["Plan", "Accueil", "Un chat Noir dort."]


def test_the_declared_charset_is_read_and_kept(through, model):
    model.answers["été"] = "é я"
    head = b'<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1">'
    assert through("a.html", head + b"\xe9t\xe9") == head + b"\xe9 &#1103;"


def test_depth_has_a_limit_that_unclosed_paragraphs_do_not_reach(model):
    assert translate_html("<p><font>a" * 600, model) == "<p><font>A" * 600
    with pytest.raises(Error, match="line 513: elements nest more than 512"):
        translate_html("<div>\n" * 600, model)


BITS = [
    "<",
    ">",
    "/",
    "a",
    "p",
    "b",
    "br",
    " ",
    "\n",
    "=",
    '"',
    "&",
    "#",
    "1",
    "!--",
    "title",
    "{%",
]


@given(st.lists(st.sampled_from(BITS) | st.text(max_size=3), max_size=40).map("".join))
def test_any_markup_is_unchanged_by_a_translator_that_changes_nothing(markup):
    assert translate_html(markup, list) == markup


@pytest.mark.parametrize(
    "ruby",
    [
        "<ruby>{}<rt>cha</rt></ruby>",
        "<ruby>{}<rt>cha</ruby>",
        "<ruby>{}<rp>(<rt><b>cha</b><br>bis<rp>)</ruby>",
        "<ruby><rb>{}</rb><rtc><rt>cha</rt></rtc><rtc>matou</rtc></ruby>",
        "<ruby><ruby>{}<rt>cha</rt></ruby><rt>matou</rt></ruby>",
    ],
)
def test_the_base_of_ruby_is_translated_and_keeps_its_reading(model, ruby):
    model.answers["le <g1>chat</g1> noir"] = "the black <g1>cat</g1>"
    assert translate_html(f"le {ruby} noir".format("chat"), model) == f"the black {ruby}".format(
        "cat"
    )
    assert translate_html(ruby.format("chat"), model) == ruby.format("CHAT")


def test_a_word_with_a_reading_for_each_letter_is_translated_whole(model):
    markup = "<ruby>東<rt>とう</rt>京<rt>きょう</rt></ruby>"
    assert translate_html(markup, list) == markup
    model.answers["東京"] = "Tokyo"
    assert translate_html(markup, model) == "<ruby>Tokyo<rt>とう</rt><rt>きょう</rt></ruby>"


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.xhtml", "<html>"),
        ("a.html", '<?xml version="1.0"?><html>'),
        ("a.html", '<html xmlns="http://www.w3.org/1999/xhtml">'),
    ],
)
def test_cdata_is_text_in_xhtml(through, model, name, start):
    script = '<script><![CDATA[write("</script>mot")]]></script>'
    page = f"{start}<title>{{}}</title>{script}<p>{{}}</p><code><![CDATA[mot]]></code>".format
    output = through(name, page("<![CDATA[titre]]>", "un <![CDATA[<chat> &amp;]]> dort"))
    assert output == page("TITRE", "UN &lt;CHAT&gt; &amp;AMP; DORT")
    assert model.seen == ["titre", "un <chat> &amp; dort"]


def test_cdata_stays_hidden_in_html(through):
    assert through("a.html", "<p>oui<![CDATA[mot]]>") == "<p>OUI<![CDATA[mot]]>"
