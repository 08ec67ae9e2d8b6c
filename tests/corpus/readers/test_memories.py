import pytest

from rennet import Error
from rennet.corpus.pairs import Reading
from rennet.corpus.read import parts_of, read
from rennet.corpus.readers import memory


def tmx(*units, header='srclang="en"', prolog=""):
    def unit(sides):
        variants = (f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in sides.items())
        return f"<tu>{''.join(variants)}</tu>\n"

    return f"{prolog}<tmx><header {header}/><body>\n{''.join(map(unit, units))}</body></tmx>"


def xliff(units, attributes='source-language="en" target-language="fr"'):
    namespaces = 'xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="urn:example"'
    return f"<xliff {namespaces}><file {attributes}><body>{units}</body></file></xliff>"


def fates(path):
    (part,) = parts_of(path, Reading())
    return [(source.strip(), fate.label) for _, source, _, fate in part.rows]


YES = {"fr": "Oui", "en": "Yes"}


def test_the_header_and_not_the_order_gives_the_direction(save, pairs_in):
    path = save("a.TMX", tmx(YES))
    assert pairs_in(path) == [("Yes", "Oui")]
    assert pairs_in(path, way="fr en") == pairs_in(path, reverse=True) == [("Oui", "Yes")]


def test_variants_match_their_base_language(save, pairs_in):
    path = save("a.xml", tmx({"EN-US": "Yes", "fr-CA": "Oui"}, {"en_gb": "No", "FR-FR": "Non"}))
    assert pairs_in(path) == pairs_in(path, way="en fr") == [("Yes", "Oui"), ("No", "Non")]
    assert pairs_in(path, way="en fr-FR") == [("No", "Non")]
    assert pairs_in(path, way="en fr-BE") == [("Yes", "Oui"), ("No", "Non")]


def test_a_memory_of_several_languages_asks_which_two(save, pairs_in):
    unit = {"en-GB": "Colour", "en-US": "Color", "fr": "Couleur", "pt-BR": "Cor", "pt-PT": "Côr"}
    path = save("a.tmx", tmx(unit, header='srclang="en-US"'))
    with pytest.raises(Error, match=r"en-US, en-GB, fr, pt-BR, pt-PT.*--from and --to"):
        pairs_in(path)
    with pytest.raises(Error, match="pt more than once"):
        pairs_in(path, way="fr pt")
    assert pairs_in(path, way="en fr") == [("Color", "Couleur")]
    assert pairs_in(path, way="en-GB en-US") == [("Colour", "Color")]


def test_a_language_that_comes_late_is_noticed(save, pairs_in, monkeypatch):
    monkeypatch.setattr(memory, "SAMPLE", 2)
    path = save("a.tmx", tmx(YES, YES, YES, {"en": "No", "de": "Nein"}))
    with pytest.raises(Error, match="en, fr, de"):
        pairs_in(path)
    assert pairs_in(path, way="en de") == [("No", "Nein")]


@pytest.mark.parametrize(
    ("segment", "words"),
    [
        ('un<bpt i="1">&lt;b&gt;</bpt>til<ept i="1">&lt;/b&gt;</ept> now', "until now"),
        ("one<ph>&lt;br/&gt;</ph>two <ph>{1}</ph> three<ph>*</ph>.", "one two three."),
        ('<it pos="begin">\\b</it>a <hi>big <ut>{</ut>cat</hi>', "a big cat"),
        ('see <ph>&lt;img alt="<sub>a cat</sub>"&gt;</ph> here', "see here"),
        ("按<ph/>钮", "按钮"),
        ("a<!-- no --> <![CDATA[<b>]]> &amp;\n   c", "a <b> & c"),
    ],
)
def test_inline_codes_are_not_words(segment, words, save, pairs_in):
    assert pairs_in(save("a.tmx", tmx({"en": segment, "fr": "x"}))) == [(words, "x")]


def test_omegat_writes_its_codes_as_text(save, pairs_in):
    unit = {"en": "a &lt;b0&gt;cat&lt;/b0&gt;", "fr": "un&lt;br1/&gt;chat"}
    assert pairs_in(save("a.tmx", tmx(unit, header='creationtool="OmegaT"'))) == [
        ("a cat", "un chat")
    ]


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("ISO-8859-1", "latin-1"), ("UTF-16", "utf-16"), ("utf-16", "utf-8"), ("UTF-8", "utf-16")],
)
def test_xml_says_its_own_encoding(declared, actual, save, pairs_in):
    text = tmx({"en": "summer", "fr": "été"}, prolog=f'<?xml version="1.0" encoding="{declared}"?>')
    assert pairs_in(save("a.tmx", text.encode(actual))) == [("summer", "été")]


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY s SYSTEM "secret.txt">]', 'SYSTEM "secret.dtd"',
                '[<!ENTITY % p SYSTEM "secret.dtd"> %p;]'],
)  # fmt: skip
def test_nothing_outside_the_file_is_loaded(doctype, save, pairs_in):
    save("secret.txt", "hidden"), save("secret.dtd", '<!ENTITY s "hidden">')
    path = save("a.tmx", tmx({"en": "a &s; b", "fr": "x"}, prolog=f"<!DOCTYPE tmx {doctype}>"))
    with pytest.raises(Error, match="never loaded") as refusal:
        pairs_in(path)
    assert "hidden" not in str(refusal.value)


def test_entities_within_the_file_are_text_up_to_a_limit(save, pairs_in):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    prolog = f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{levels}]>'
    assert pairs_in(save("a.tmx", tmx({"en": "&e0;", "fr": "x"}, prolog=prolog))) == [("ha", "x")]
    with pytest.raises(Error, match=r"a\.tmx, line"):
        pairs_in(save("a.tmx", tmx({"en": "&e9;", "fr": "x"}, prolog=prolog)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tmx(YES, YES)[:-30], "line 3: the XML is broken or cut off"),
        (tmx(YES, {"en": "R&D", "fr": "x"}), "line 3: the XML is broken"),
        (tmx({"en": "<hi>" * 300 + "</hi>" * 300, "fr": "x"}), "256 deep"),
        (tmx({"en": "Yes"}), "only one language"),
        (tmx(), "no segments"),
    ],
    ids=["cut", "ampersand", "deep", "one language", "none"],
)
def test_a_memory_that_cannot_be_read_is_refused(content, message, save, pairs_in):
    with pytest.raises(Error, match=message):
        pairs_in(save("a.tmx", content))


def test_lines_are_counted_beyond_what_libxml2_keeps_for_an_element(save):
    (part,) = parts_of(save("a.tmx", tmx(YES, YES).replace("\n", "\n" * 70_000)), Reading())
    assert [row[0] for row in part.rows] == [70_001, 140_001]


def test_xliff_1_leaves_out_what_is_not_finished(save):
    units = """
        <trans-unit><source>done</source><target state="final">x</target></trans-unit>
        <trans-unit><source>none</source>
            <alt-trans><source>nine</source><target>x</target></alt-trans></trans-unit>
        <trans-unit><source>new</source><target state="new">new</target></trans-unit>
        <trans-unit><source>review</source>
            <target state="needs-review-translation">x</target></trans-unit>
        <group translate="no">
            <trans-unit><source>fixed</source><target>x</target></trans-unit></group>
        <trans-unit><source><x id="1"/></source></trans-unit>"""
    assert fates(save("a.xlf", xliff(units))) == [
        ("done", "training"), ("none", "untranslated"), ("new", "untranslated"),
        ("review", "fuzzy"), ("fixed", "untranslated"),
    ]  # fmt: skip


def test_sdlxliff_is_read_sentence_by_sentence(save, pairs_in):
    unit = """<trans-unit><source>One. Two. Three.</source>
        <seg-source><g id="1"><mrk mtype="seg" mid="1">One.</mrk></g>
            <mrk mtype="seg" mid="2">Two.</mrk>
            <mrk mtype="seg" mid="3">Three.</mrk></seg-source>
        <target><mrk mtype="seg" mid="2">Deux ?</mrk> <mrk mtype="seg" mid="3"/> <g id="1">
            <mrk mtype="seg" mid="1">Un<mrk mtype="x-sdl-deleted">e</mrk>.</mrk></g></target>
        <sdl:seg-defs><sdl:seg id="1" conf="Translated"/>
            <sdl:seg id="2" conf="Draft"/></sdl:seg-defs>
        </trans-unit>"""
    path = save("a.sdlxliff", xliff(unit))
    assert pairs_in(path) == [("One.", "Un.")]
    assert fates(path)[1:] == [("Two.", "fuzzy"), ("Three.", "untranslated")]


def test_xliff_that_names_no_target_language(save, pairs_in):
    unit = "<trans-unit><source>Yes</source><target>Oui</target></trans-unit>"
    path = save("a.xliff", xliff(unit, 'source-language="en"'))
    assert pairs_in(path) == [("Yes", "Oui")]
    assert pairs_in(path, way="fr en") == [("Oui", "Yes")]


def test_xliff_2(save, pairs_in):
    path = save("a.xlf", """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en"
        trgLang="fr"><file><unit><originalData><data id="d">[b]</data></originalData>
        <segment><source>A <pc id="1">cat</pc><ph id="2"/>.</source>
            <target>Un <sc id="1"/>chat<ec startRef="1"/>.</target></segment>
        <ignorable><source>-</source><target>-</target></ignorable>
        <segment state="initial"><source>Dog</source><target>Dog</target></segment>
        </unit></file></xliff>""")  # fmt: skip
    assert pairs_in(path) == [("A cat.", "Un chat.")]
    assert fates(path)[1:] == [("Dog", "untranslated")]


def po(body, language="ru", extra=""):
    return f'#Comment\nmsgid ""\nmsgstr ""\n"Language: {language}\\n"\n{extra}\n{body}'


def test_po_keeps_plurals_and_counts_the_rest(save, pairs_in):
    path = save("a.po", po(r'''
        msgctxt "menu"
        msgid "Say "
          "\"yes\"\n"
        msgstr "\320\264\320\260"

        msgid "file"
        msgid_plural "files"
        msgstr[0] "файл"
        msgstr[1] "файла"
        msgstr[2] ""

        #, c-format, fuzzy
        #| msgid "Shut"
        msgid "Open"
        msgstr "Закрыть"

        #~ msgid "Old"
        #~ msgstr "Старый"
        # The end.'''))  # fmt: skip
    assert pairs_in(path) == [('Say "yes"', "да"), ("file", "файл"), ("files", "файла")]
    assert fates(path)[3:] == [("files", "untranslated"), ("Open", "fuzzy"), ("Old", "obsolete")]
    assert pairs_in(path, way="ru en")[1] == ("файл", "file")
    assert read(path, Reading(source_language="en")).target_language == "ru"


def test_po_finds_the_singular_by_the_plural_rule(save, pairs_in):
    rule = '"Plural-Forms: nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;\\n"\n'
    body = 'msgid "one"\nmsgid_plural "many"\nmsgstr[0] "a"\nmsgstr[1] "b"\nmsgstr[2] "c"\n'
    assert pairs_in(save("a.po", po(body, "lv", rule))) == [
        ("many", "a"),
        ("one", "b"),
        ("many", "c"),
    ]


def test_po_says_its_own_encoding(save, pairs_in):
    text = po('msgid "Yes"\nmsgstr "Да"\n', extra='"Content-Type: text/plain; charset=CP1251\\n"')
    assert pairs_in(save("a.po", text.encode("cp1251"))) == [("Yes", "Да")]


@pytest.mark.parametrize(
    ("body", "line"),
    [('msgid "Yes"\nmsgstr "Д', 7), ('msgid "Yes"\n', 6), ('msgstr "Да"\n', 6),
     ('msgid "Yes"\n\n#, fuzzy\nmsgid "No"\nmsgstr "Нет"\n', 6)],
)  # fmt: skip
def test_a_broken_po_entry_is_named_with_its_line(body, line, save, pairs_in):
    with pytest.raises(Error, match=rf"a\.po, line {line}:"):
        pairs_in(save("a.po", po(body)))
