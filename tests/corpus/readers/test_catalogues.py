import polib
import pytest

from rennet.corpus.locate import in_pairs
from rennet.corpus.pairs import Reading
from rennet.corpus.read import parts_of, read
from rennet.corpus.readers.keyed import language_in
from rennet.errors import Error


def po(language, text, charset="UTF-8"):
    header = f"Language: {language}\\nContent-Type: text/plain; charset={charset}\\n"
    return f'msgid ""\nmsgstr "{header}"\n\nmsgid "Open"\nmsgstr "{text}"\n'


CONTEXTS = """
msgid "Skip"
msgstr ""

msgctxt "state"
msgid "Open"
msgstr "Geöffnet"

msgid "cat"
msgid_plural "cats"
msgstr[0] "Katze"
msgstr[1] "Katzen"
"""


def triples(*paths, **options):
    corpus = read(paths, Reading(**options))
    return sorted(zip(corpus.sources, corpus.targets, corpus.contexts, strict=True))


def test_a_catalogue_keeps_its_contexts_as_text_and_compiled(save):
    text = po("de", "Öffnen", "ISO-8859-1") + CONTEXTS
    compiled = polib.pofile(save("a.po", text.encode("latin-1"))).to_binary()
    expected = [("Open", "Geöffnet", "state"), ("Open", "Öffnen", "")]
    expected += [("cat", "Katze", ""), ("cats", "Katzen", "")]
    assert triples("a.po") == triples(save("a.mo", compiled)) == expected
    assert triples("a.mo", reverse=True)[0] == ("Geöffnet", "Open", "state")
    assert triples(save("a.tsv", "Il pleut.\tIt rains.\n"))[0][2] == ""
    with pytest.raises(Error, match="damaged"):
        read(save("cut.mo", compiled[:-9]))


QT = """<!DOCTYPE TS><TS language="de_DE" sourcelanguage="en"><context><name>Main</name>
<message><source>Skip</source><translation type="unfinished">Vielleicht</translation></message>
<message><source>Open</source><comment>verb</comment><translation>Öffnen</translation></message>
<message><source>Old</source><translation type="vanished">Alt</translation></message>
<message numerus="yes"><source>%n cat(s)</source><translation>
<numerusform>%n Katze</numerusform><numerusform/></translation></message></context></TS>"""


def test_qt(save):
    assert triples(save("a.ts", QT), source_language="de", target_language="en") == [
        ("%n Katze", "%n cat(s)", "Main|"),
        ("Öffnen", "Open", "Main|verb"),
    ]
    fates = [row[3].label for row in parts_of("a.ts", Reading())[0].rows]
    assert fates == ["fuzzy", "training", "obsolete", "training", "untranslated"]


@pytest.mark.parametrize(
    ("english", "german", "layout"),
    [
        ("en.json", "de.json", '{"x%s": "x", "a": {"b": "%s"}}'),
        ("a/en.yml", "a/de.yml", "%s:\n  a:\n    b: %s"),
        ("m_en.properties", "m_de.properties", "x%s=x\na.b=%s"),
        ("en.lproj/A.strings", "de.lproj/A.strings", '/* %s */ "a.b" = "%s";'),
        ("values-en/s.xml", "values-de/s.xml",
         '<resources a="%s"><string name="a.b">%s</string></resources>'),
    ],
)  # fmt: skip
def test_two_catalogues_are_joined_by_key(save, english, german, layout):
    save(english, layout % ("en", "Open"))
    save(german, layout % ("de", "Öffnen"))
    expected, way = [("Open", "Öffnen", "a.b")], {"source_language": "en", "target_language": "de"}
    assert triples(english, german) == triples(german, english, **way) == expected
    assert triples(".", **way) == expected
    assert read([english, german]).target_language == "de"


@pytest.mark.parametrize(
    ("path", "language", "rest"),
    [
        ("app_pt_BR.arb", "pt-BR", "app.arb"),
        ("res/values-pt-rBR/strings.xml", "pt-BR", "res/values/strings.xml"),
        ("zh-Hans/app.json", "zh-Hans", "app.json"),
        ("de/ui.json", "de", "ui.json"),
        ("Base.lproj/A.strings", None, "A.strings"),
    ],
)
def test_the_language_in_a_path(path, language, rest):
    assert language_in(path) == (language, rest)


def test_two_folders_of_catalogues_are_joined_file_by_file(save, tmp_path):
    for name, text in {"en/a": "Yes", "en/b": "No", "de/a": "Ja", "de/b": "Nein"}.items():
        save(f"{name}.json", f'{{\n"k": "{text}"}}')
    assert triples("en", "de") == [("No", "Nein", "k"), ("Yes", "Ja", "k")]
    paths = [tmp_path / name for name in (save("a.po", ""), "en", "de", "en/a.json", "de/a.json")]
    assert list(map(len, in_pairs(paths))) == [1, 2, 2]
    with pytest.raises(Error, match="Name its translation"):
        read("en/a.json")
    with pytest.raises(Error, match="both are in one language"):
        read(["en/a.json", "en/b.json"])


def test_a_folder_gives_the_files_of_the_two_languages(save):
    for language, text in {"de": "Öffnen", "fr": "Ouvrir", "en_GB": "Open up"}.items():
        save(f"po/{language}.po", po(language, text))
    save("po/de.mo", polib.pofile("po/de.po").to_binary())
    save("po/more/a.tsv", "de\ten\nJa\tYes\n")
    save("po/.hidden/a.tsv", "broken")
    save("po/index.ts", "let a;")
    way = {"source_language": "en", "target_language": "de"}
    assert triples("po", **way) == [("Open", "Öffnen", ""), ("Yes", "Ja", "")]
    assert "2 of the bilingual files" in parts_of("po", Reading(**way))[0].warnings[0]
    for unclear in ({}, {"source_language": "fr", "target_language": "de"}):
        with pytest.raises(Error, match="--from and --to"):
            read("po", Reading(**unclear))
    with pytest.raises(Error, match="no bilingual files for ja and ko"):
        read("po", Reading(source_language="ja", target_language="ko"))
