import json

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from translate.storage import aresource, properties

from rennet.errors import Error
from rennet.formats.keyed import tree
from rennet.text.annotation import Draft

# What is to be translated is in capitals. The source has it in lower case.
SAMPLES = {
    "a.json": '\ufeff{ // mot\r\n"mot":{"a" : "OUI {{mot}}", "b":["ÉTÉ\\n",1.0e1,null,""]},\r\n}',
    "a.arb": '{"@@x": "mot", "@b": "OUI", "a": "OUI", "@a": {"description": "mot"}}',
    "messages.json": '{"a": {"message": "OUI $1", "description": "mot", "placeholders": '
    '{"p": {"content": "$1", "example": "mot"}}}, '
    '"b": {"message": "{n, plural, other {# CHATS}}"}}',
    "a.yml": "# mot\nmot: &m\n  a: OUI  # mot\n  b: 'L''ÉTÉ'\n  c: \"OUI\\n\"\n  d: [OUI, no]\n"
    "  e: |  # mot\n    UN.\n\n    DEUX.\n\n  f: >-\n    UN.\n\n    DEUX.\n"
    "  g:\n  - &x OUI\n  - *x\n  - :mot\n  h: !ruby/regexp mot\nautre:\n  <<: *m\n",
    "a.properties": "# mot \\\n! mot\nmot\\ a = OUI\\n\nb:\\u00c9T\\u00c9\r\nc OUI {0}\nd\n",
    "a.strings": '/* "mot" = "mot"; */\n"mot" = "OUI \\"%@\\"\\n"; // mot\nmot2="ÉTÉ";',
    "a.xml": "<?xml version='1.0'?>\n<resources xmlns:x='urn:x'><!-- mot -->\n"
    "<string name='a'>L\\'ÉTÉ &amp; <b>OUI</b> <x:g id='n'>mot %1$s</x:g></string>\n"
    "<string name='b' translatable='false'>mot</string><string name='c'>@string/mot</string>\n"
    "<string name='d'> \"OUI  \" </string><string name='e'><![CDATA[OUI & ÉTÉ]]></string>\n"
    "<string-array name='a'><item>OUI</item><item/></string-array><color name='f'>mot</color>\n"
    "</resources>",
}


def source_of(name):
    return SAMPLES[name].lower().replace("cdata", "CDATA").replace("00c9", "00e9")


@pytest.mark.parametrize("name", SAMPLES)
def test_only_the_texts_change(through, unchanged, name):
    assert through(name, source_of(name)) == SAMPLES[name]
    assert unchanged(name, source_of(name)) == source_of(name)


def _java(data):
    return properties.javautf8file.parsestring(data).units[0].source


READERS = [
    ("a.json", '{"k": "mot"}', lambda data: json.loads(data)["k"]),
    *[
        ("a.yml", f"k: {spelt}\nz: 1\n", lambda data: yaml.safe_load(data)["k"])
        for spelt in ("mot", "'mot'", "|-\n  mot", ">-\n  mot")
    ],
    ("a.yml", "k: [mot]", lambda data: "|".join(yaml.safe_load(data)["k"])),
    ("a.properties", "k=mot", _java),
    # Apple's escapes are JSON's, as far as these texts need any.
    ("a.strings", '"k" = "mot";', lambda data: json.loads(data[6:-1])),
    (
        "a.xml",
        '<resources><string name="k">mot</string></resources>',
        lambda data: aresource.AndroidResourceFile.parsestring(data).units[0].target,
    ),
]
SYNTAX = [*"\"'\\#=,?@&*![]-é🙂 ", ": ", "no", "1", "a", "]]>", "< "]


@pytest.mark.parametrize(("name", "source", "read"), READERS)
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=5).map("".join).map(str.strip))
def test_another_reader_gets_the_translation_as_it_was_given(through, name, source, read, text):
    output = through(name, source.encode(), translate=lambda _: [Draft(text)])
    assert read(output) == (text or "mot")


@pytest.mark.parametrize(
    ("name", "source", "language", "expected"),
    [
        ("a.yml", "fr:\n  a:\n    one: un\n    other: des\n  date:\n    order: [day]\n", "no",
         '"no":\n  a:\n    one: UN\n    other: DES\n  date:\n    order: [day]\n'),
        ("a.yml", "a:\n  one: '%{count} x'\n  other: des\n", "pl",
         "a:\n  one: '%{count} X'\n  few: DES\n  many: DES\n  other: DES\n"),
        ("a.json", '{"a_zero": "o", "a_one": "un", "a_other": "{{count}} x", "a_many": "y"}', "ja",
         '{"a_zero": "O", "a_other": "{{count}} X"}'),
        ("a.json", '{"a_one": "un", "a_two": "deux", "a_other": "x"}', "ja",
         '{"a_one": "UN", "a_two": "DEUX", "a_other": "X"}'),
        ("a.arb", '{"@@locale": "fr", "a": "x"}', "pt-BR", '{"@@locale": "pt_BR", "a": "X"}'),
        ("a.xml", '<resources><plurals name="a"><item quantity="one">un</item>'
         '<item quantity="other">%d x</item></plurals></resources>', "hr",
         '<resources><plurals name="a"><item quantity="one">%d X</item><item quantity="few">%d X'
         '</item><item quantity="other">%d X</item></plurals></resources>'),
    ],
)  # fmt: skip
def test_the_language_and_the_plural_forms_are_the_targets(
    through, name, source, language, expected
):
    assert through(name, source, target_language=language) == expected


@pytest.mark.parametrize(
    ("name", "source", "answer", "expected"),
    [
        ("a.properties", "k=Voir {0}", "Don't see {0}", "k=Don''t see {0}"),
        ("a.properties", "k=L'an {0}", "It's {0}", "k=It's {0}"),
        ("a.strings", "k = \"%d ici\";", "%d at 5%", "k = \"%d at 5%%\";"),
        ("a.strings", '"Oui";', "Yes", '"Oui" = "Yes";'),
    ],
)  # fmt: skip
def test_a_format_has_its_own_escapes(through, name, source, answer, expected):
    assert through(name, source, translate=lambda _: [Draft(answer)]) == expected


def test_each_file_keeps_its_encoding(through, model):
    assert through("a.strings", 'a="été";'.encode("utf-16")) == 'a="ÉTÉ";'.encode("utf-16")
    assert through("a.properties", "a=été".encode()) == "a=ÉTÉ".encode()
    model.answers["été"] = "é я"
    assert through("a.properties", b"a=\xe9t\xe9") == b"a=\xe9 \\u044f"


@pytest.mark.parametrize(
    ("name", "source", "earlier", "expected"),
    [
        ("a.json", '{\n  "a": "a",\n  "b": {\n    "c": "c"\n  },\n  "d": "d",\n  "e": "e"\n}',
         '{\n\t"d": "mine",\n\t"own": "own",\n\t"e": ""\n}',
         '{\n\t"a": "A",\n\t"b": {\n\t  "c": "C"\n\t},'
         '\n\t"d": "mine",\n\t"own": "own",\n\t"e": "E"\n}'),
        ("a.json", '{"a": {"b": "b", "c": "c"}}', '{"a": {"b": "mine"}}',
         '{"a": {"b": "mine", "c": "C"}}'),
        ("a.json", '{"a": "a"}', "{}\n", '{"a": "A"}\n'),
        ("a.yml", "fr:\n  a: a\n  # about b\n  b: |\n    b\n  c:\n    d: d\n",
         "# own\r\nen:\r\n    a: mine # own\r\n    c:\r\n",
         "# own\r\nen:\r\n    a: mine # own\r\n    # about b\r\n    b: |\r\n      B\r\n"
         "    c:\r\n      d: D\r\n"),
        ("a.properties", "a=a\nb=été\n", "#own\na=mine", "#own\na=mine\nb=\\u00c9T\\u00c9"),
        ("a.properties", "a=a\n", "#own", "#own\na=A\n"),
        ("a.strings", '"a" = "a";\n\n/* b */\n"b" = "b";\n', '"a" = "mine";\n',
         '"a" = "mine";\n\n/* b */\n"b" = "B";\n'),
        ("a.xml", '<resources xmlns:x="urn:x"><string name="a">a</string><string name="b">b<x:g>n'
         '</x:g></string><string name="c" translatable="false">c</string></resources>',
         '<resources>\n  <string name="a">mine</string>\n</resources>',
         '<resources xmlns:x="urn:x">\n  <string name="a">mine</string>\n'
         '  <string name="b">B<x:g>n</x:g></string>\n</resources>'),
    ],
)  # fmt: skip
def test_an_output_that_exists_is_only_filled(
    through, model, jobs, name, source, earlier, expected
):
    assert through(name, source, earlier, target_language="en") == expected
    assert jobs[0].tally.kept == earlier.count("mine") + earlier.count('"own"') // 2
    model.seen.clear()
    assert through(name, source, expected, target_language="en") == expected
    assert model.seen == []


@pytest.mark.parametrize(
    ("source", "earlier", "cause"),
    [
        ("fr:\n  a: a\n", "de:\n  b: b\n", "is for German"),
        ("fr:\n  a: a\n", "a: b\n", "under a language"),
        ("a: &x a\nb: *x\n", "a: mine\n", "no &x"),
        ("a: a\n", "a: [\n", "old-a.yml, line 2"),
    ],
)
def test_an_output_that_cannot_be_filled_is_refused(through, source, earlier, cause):
    with pytest.raises(Error, match=cause):
        through("a.yml", source, earlier, target_language="en")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{\n"a": "b"\n"c": "d"}', "line 3: .* ','"),
        ("a.json", '{"a": "\\x"}', "backslash"),
        ("a.json", "{} {}", "follows"),
        ("a.json", "[" * 5000, "100 deep"),
        ("a.yml", "[" * 5000, "100 deep"),
        ("a.yml", "a: b\n---\nc: d", "line 3: .* one document"),
        ("a.yml", "a: b\n\tc: d", "line 2"),
        ("a.yml", "Bonjour.", "has keys"),
        ("a.strings", '"a" = "b";\n"c" = "d"\n', "line 2"),
        ("a.xml", "<layout/>", "not Android's"),
    ],
    ids=lambda value: value[:12],
)
def test_a_broken_file_is_named_with_its_line(through, name, text, cause):
    with pytest.raises(Error, match=cause):
        through(name, text)


def test_aliases_are_not_followed(through, jobs):
    levels = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(60))
    assert through("a.yml", f"k0: &k0 oui\n{levels}") == f"k0: &k0 OUI\n{levels}"
    assert jobs[0].tally.filled == 1


def test_the_size_has_a_limit(through, monkeypatch):
    monkeypatch.setattr(tree, "MAX_BYTES", 5)
    with pytest.raises(Error, match="limit for a catalogue"):
        through("a.json", '{"a": "b"}')
