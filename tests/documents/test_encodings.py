"""What a file declares, for documents and for corpora."""

import pytest
import webencodings
from lxml import etree

from rennet.corpus.pairs import Reading
from rennet.corpus.read import read
from rennet.errors import Error
from rennet.formats.encoding import decode

XLIFF = (
    '<xliff version="1.2"><file source-language="fr"><body><trans-unit id="1">'
    "<source>{}</source></trans-unit></body></file></xliff>"
)


def catalogue(charset, body, codec=None):
    header = f'msgid ""\nmsgstr "Language: ko\\nContent-Type: text/plain; charset={charset}\\n"\n\n'
    return (header + body).encode(codec or charset)


@pytest.fixture
def corpus(tmp_path):
    def run(data, **options):
        (tmp_path / "a.po").write_bytes(data)
        return read([tmp_path / "a.po"], Reading(**options))

    return run


@pytest.mark.parametrize(
    ("charset", "word"),
    [
        ("CP949", "표"),
        ("CP932", "表"),
        ("CP950", "功"),
        ("GBK", "乗"),
        ("CP874", "ก"),
        ("CP850", "é"),
    ],
)
def test_a_catalogue_is_read_and_written_in_its_charset(through, model, corpus, charset, word):
    data = catalogue(charset, f'msgid "a"\nmsgstr "{word}"\n\n')
    assert list(corpus(data).targets) == [word]
    model.answers["b"] = word
    note = "# rennet: from the model, confidence 1.00\n"
    filled = f'{note}#, fuzzy\nmsgid "b"\nmsgstr "{word}"\n'.encode(charset)
    assert through("a.po", data + b'msgid "b"\nmsgstr ""\n') == data + filled


@pytest.mark.parametrize(
    ("charset", "spelt", "text"),
    [
        ("ISO-8859-1", r"caf\351", "café"),
        ("CP1251", r"\xe4\xe0", "да"),
        ("CP932", r"\225\\ \203A", "表 ア"),
        ("UTF-8", 'caf\\303"\n"\\251', "café"),
    ],
)
def test_escapes_are_bytes_of_the_charset(through, model, corpus, charset, spelt, text):
    kept = f'msgid "a"\nmsgstr "{spelt}"\n\n'
    model.answers[text] = "한"  # which makes the file UTF-8
    output = through("a.po", catalogue(charset, f'{kept}msgid "{spelt}"\nmsgstr ""\n'))
    assert model.seen == [text]
    assert list(corpus(catalogue(charset, kept)).targets) == list(corpus(output).targets) == [text]


def test_escapes_that_are_not_in_the_charset_are_named_with_their_line(corpus):
    with pytest.raises(Error, match=r"line 4: .* not utf-8"):
        corpus(catalogue("UTF-8", 'msgid "a"\nmsgstr "caf\\351"\n'))


def test_a_yen_sign_does_not_become_a_backslash(through, model):
    model.answers["a"] = "5¥"
    assert '"5¥"' in through("a.po", catalogue("SHIFT_JIS", 'msgid "a"\nmsgstr ""\n')).decode()


def test_the_charset_is_the_header_s_however_that_is_wrapped(corpus):
    data = (
        '# "Content-Type: charset=KOI8-R"\nmsgid ""\nmsgstr "Content-Type: a; char"\n"set=CP1251"\n'
    )
    assert list(corpus((data + 'msgid "a"\nmsgstr "да"').encode("cp1251")).targets) == ["да"]


def test_an_unknown_charset_needs_naming(through, corpus):
    data = catalogue("VISCII", 'msgid "a"\nmsgstr "é"\n', "latin-1")
    xliff = f'<?xml version="1.0" encoding="VISCII"?>{XLIFF}'.encode()
    for name, content in {"a.po": data, "a.xlf": xliff, "a.htm": b"<meta charset=VISCII>"}.items():
        with pytest.raises(Error, match="declares the encoding 'VISCII'"):
            through(name, content)
    with pytest.raises(Error, match="declares the encoding 'VISCII'"):
        corpus(data)
    assert list(corpus(data, encoding="latin-1").targets) == ["é"]


@pytest.mark.parametrize("locale", ["C", "POSIX", "C.UTF-8", "en"])
def test_the_locale_c_is_english(corpus, locale):
    data = catalogue("UTF-8", 'msgid "a"\nmsgstr "b"\n')
    data = data.replace(b"Language:", f"X-Source-Language: {locale}\\nLanguage:".encode())
    assert corpus(data).source_language == "en"


@pytest.mark.parametrize("declared", ["US-ASCII", "ISO-8859-1"])
@pytest.mark.parametrize("is_repeated", [False, True])
@pytest.mark.parametrize(("name", "body"), [("a.xlf", XLIFF), ("a.xhtml", "<p>{}</p>")])
def test_xml_is_written_in_exactly_what_it_declares(through, declared, is_repeated, name, body):
    text = f'<?xml version="1.0" encoding="{declared}"?>' + body.format("Ren&#233;e a 5 &#8364;.")
    output = through(name, text.encode(), encoding=declared if is_repeated else None)
    assert "RENÉE A 5 €." in "".join(etree.fromstring(output).itertext())


def test_every_name_that_a_browser_knows_can_be_given():
    for label, name in webencodings.LABELS.items():
        if name != "replacement":
            data = webencodings.encode("a€é①я", label, "ignore")
            assert decode(data, "a", label) == webencodings.decode(data, label)[0]
    assert decode(b"\x82", "a", "cp850") == "é"


@pytest.mark.parametrize("name", ["base64", "rot13", "zlib", "idna", "unicode_escape", "a\0", "é"])
def test_what_is_no_encoding_of_text_is_refused(name):
    with pytest.raises(Error, match="not an encoding that I know"):
        decode(b"a", "a.txt", name)
