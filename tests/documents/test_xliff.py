import pytest
from translate.storage import xliff, xliff2

from rennet.corpus.pairs import Reading
from rennet.corpus.read import parts_of
from rennet.errors import Error

REVIEW = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
NOTE = '<note from="rennet">rennet: from the model, confidence 1.00</note>'


def version_1(body):
    return (
        "<?xml version='1.0' encoding='UTF-8'?>\r\n<!-- a > b -->"
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="urn:sdl">'
        f'<file original="a>b" source-language="fr"><body>{body}</body></file></xliff>\r\n'
    )


def version_2(body):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="fr">'
        f'<file id="f"><unit id="u">{body}</unit></file></xliff>'
    )


def unit(content, attributes=""):
    return version_1(f'<trans-unit id="1"{attributes}>{content}</trans-unit>')


def test_a_target_is_added_and_all_else_stays_byte_for_byte(through):
    source = "\r\n  <source>l&apos;<![CDATA[été <&]]> <x id='1' /></source>"
    rest = "\r\n  <note>&quot;mot&#34;</note><alt-trans><source>a</source><target/></alt-trans>"
    target = f"\r\n  <target {REVIEW}>L'ÉTÉ &lt;&amp; <x id='1' /></target>\r\n  {NOTE}"
    output = through("a.xlf", "\ufeff" + unit(source + rest))
    assert output == "\ufeff" + unit(source + target + rest)
    (read,) = xliff.xlifffile.parsestring(output.encode()).units
    assert read.get_state_id() == read.S_NEEDS_REVIEW
    assert read.target.startswith("L'ÉTÉ <&")


@pytest.mark.parametrize(
    "target", ["<target/>", "<target> </target>", '<target state="new">oui</target>']
)
def test_a_target_that_is_no_translation_is_filled(through, target):
    output = through("a.xlf", unit(f"<source>oui</source>{target}"))
    assert output == unit(f"<source>oui</source><target {REVIEW}>OUI</target>{NOTE}")


@pytest.mark.parametrize(
    "document",
    [
        unit("<source>oui</source><target>oui</target>"),
        unit('<source>oui</source><target state="new">yes</target>'),
        unit("<source>oui</source>", ' translate="no"'),
        unit("<source> </source>"),
        unit('<source>oui</source><target state="final"/>'),
        unit(
            '<source>oui</source><seg-source><mrk mtype="seg" mid="1">oui</mrk></seg-source>'
            '<target state="signed-off"/>'
        ),
        unit("<source>oui</source>", ' approved="yes"'),
        unit("<source>Language: fr</source>", ' restype="x-gettext-domain-header"'),
        unit("<source>oui</source><target/>", ' xmlns:mq="MQXliff" mq:status="Proofread"'),
        unit("<source>oui</source><target/>", ' xmlns:mq="MQXliff" mq:locked="locked"'),
        unit(
            "<source>oui</source>"
            '<seg-source><mrk mtype="seg" mid="4_x0020_a">oui</mrk></seg-source>'
            '<target><mrk mtype="seg" mid="4_x0020_a"/></target>'
            '<sdl:seg-defs><sdl:seg id="4 a" conf="ApprovedSignOff"/></sdl:seg-defs>'
        ),
        version_2('<segment state="reviewed"><source>oui</source><target/></segment>'),
        version_1('<group translate="no"><trans-unit><source>oui</source></trans-unit></group>'),
        version_2('<segment state="final"><source>oui</source><target>yes</target></segment>'),
    ],
)
def test_translations_and_locked_units_are_kept(through, document):
    assert through("a.xlf", document, target_language="en") == document


def test_native_codes_follow_their_words(through, model):
    bold = '<bpt id="1">&lt;b></bpt>{}<ept id="1">&lt;/b></ept>'
    name = '<mrk mtype="protected">Tom</mrk>'
    model.answers["le <g1>chat</g1> <g2>noir</g2> de <x3/>"] = "<x3/>'s <g2>black</g2> <g1>cat</g1>"
    source = f'<source>le {bold.format("chat")} <g id="2">noir</g> de {name}</source>'
    output = through("a.xlf", unit(source), target_language="pt_BR")
    assert f""">{name}'s <g id="2">black</g> {bold.format("cat")}</target>""" in output
    assert 'target-language="pt-BR"' in output


def test_trados_segments_are_filled_one_by_one(through):
    def document(second, state, record):
        marks = '<mrk mtype="seg" mid="1">{}</mrk> <g id="1"><mrk mtype="seg" mid="2"{}</g>'
        third = '<mrk mtype="seg" mid="3">{}</mrk>'
        return unit(
            "<source>un deux trois</source>"
            f"<seg-source>{marks.format('un', '>deux</mrk>')}{third.format('trois')}</seg-source>"
            f"<target{state}>{marks.format('one', second)}{third.format('')}</target>"
            f"{state and NOTE}"
            f'<sdl:seg-defs><sdl:seg id="1" conf="Translated"/><sdl:seg id="2"{record} />'
            '<sdl:seg id="3" locked="true"/></sdl:seg-defs>'
        )

    assert through("a.sdlxliff", document(" />", "", "")) == document(
        ">DEUX</mrk>", f" {REVIEW}", ' conf="Draft" origin="mt" origin-system="rennet"'
    )


def test_a_segmented_source_gets_a_segmented_target(through):
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    source = f"<source>un deux</source><seg-source>{marks.format('un', 'deux')}</seg-source>"
    target = f"<target {REVIEW}>{marks.format('UN', 'DEUX')}</target>{NOTE}"
    assert through("a.xlf", unit(source)) == unit(source + target)


def test_version_2(through):
    content = '{} <pc id="1">{}</pc> <sm id="m" translate="no"/>mot<em startRef="m"/> <ph id="2"/>'
    source = f"<segment><source>{content.format('un', 'chat')}</source></segment>"
    output = through("a.xlf", version_2(source), target_language="en")
    assert f"<target>{content.format('UN', 'CHAT')}</target>" in output
    store = xliff2.Xliff2File.parsestring(output.encode())
    assert store.gettargetlanguage() == "en"
    assert store.units[0].isfuzzy()


def test_codes_that_may_not_be_reordered_are_not(through, model):
    model.answers["a <x1/> b <x2/> c"] = "C <x2/> B <x1/> A"
    content = '{} <ph id="1" canReorder="firstNo"/> {} <ph id="2" canReorder="no"/> {}'
    source = f"<segment><source>{content.format(*'abc')}</source></segment>"
    assert content.format(*"CBA") in through("a.xlf", version_2(source))


def test_a_declared_encoding_stays_and_control_characters_do_not_get_in(through, model):
    model.answers["été"] = "é\x01я"
    data = unit("<source>été</source>").replace("UTF-8", "ISO-8859-1").encode("latin-1")
    assert b">\xe9&#1103;</target>" in through("a.xlf", data)


def test_an_entity_of_the_file_stays_and_one_from_outside_is_refused(through, tmp_path):
    def document(definition):
        doctype = f"<!DOCTYPE xliff [<!-- it's ]> --><!ENTITY e {definition}>]><xliff"
        return unit("<source>oui &e;</source>").replace("<xliff", doctype)

    assert ">OUI &e;</target>" in through("a.xlf", document('"nom>"'))
    (tmp_path / "outside.txt").write_text("outside")
    with pytest.raises(Error, match="never loaded"):
        through("a.xlf", document(f'SYSTEM "{(tmp_path / "outside.txt").as_uri()}"'))
    with pytest.raises(Error, match="holds elements"):
        through("a.xlf", document('"<x/>"'))


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (unit("\n<source>oui</target>"), "line 3: the XML is broken"),
        (unit("<source>" + "<g>" * 300 + "</g>" * 300 + "</source>"), "256 deep"),
        ("<tmx/>", "line 1: this is not XLIFF"),
    ],
)
def test_a_broken_file_is_named_with_its_line(through, document, message):
    with pytest.raises(Error, match=message):
        through("a.xlf", document)


def test_angulars_start_and_close_placeholders_are_a_pair(through, model):
    span = '<x id="START_LINK_1"/>{}<x id="CLOSE_LINK"/>'.format
    model.answers["le <g1>chat</g1> noir"] = "the black <g1>cat</g1>"
    output = through("a.xlf", unit(f"<source>le {span('chat')} noir</source>"))
    assert f">the black {span('cat')}</target>" in output


@pytest.mark.parametrize(
    "document",
    [
        unit("<source>oui</source>"),
        unit("<source>oui</source><target/>", ' xmlns:mq="MQXliff" mq:status="NotStarted"'),
        version_2("<segment><source>oui</source></segment>"),
    ],
)
def test_what_was_filled_in_is_neither_trained_on_nor_filled_again(through, tmp_path, document):
    output = through("a.xlf", document, target_language="en")
    (tmp_path / "a.xlf").write_text(output)
    (part,) = parts_of(tmp_path / "a.xlf", Reading())
    assert [(target, fate.label) for _, _, target, fate in part.rows] == [("OUI", "fuzzy")]
    assert through("a.xlf", output) == output


def test_an_embedded_original_may_be_large(through):
    header = f"<header><internal-file>{'QUJD' * 2_800_000}</internal-file></header><body>"
    output = through("a.sdlxliff", unit("<source>oui</source>").replace("<body>", header))
    expected = unit(f"<source>oui</source><target {REVIEW}>OUI</target>{NOTE}").replace(
        "<body>", header
    )
    assert output.split("QUJD") == expected.split("QUJD")


def test_an_entity_bomb_is_refused(through):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    doctype = f'<!DOCTYPE xliff [<!ENTITY e0 "ha">{levels}]><xliff'
    with pytest.raises(Error, match=r"a\.xlf, line \d+: .*entit"):
        through("a.xlf", unit("<source>&e7;</source>").replace("<xliff", doctype))
