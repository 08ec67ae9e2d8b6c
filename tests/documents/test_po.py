import codecs
import shutil
import subprocess

import pytest
from translate.storage import po

from rennet.errors import Error
from rennet.formats.plurals import read_rule

HEADER = 'msgid ""\nmsgstr ""\n"Language: en\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'
TEMPLATE = r"""# SOME DESCRIPTIVE TITLE.
#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: PACKAGE "
"VERSION\n"
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#: main.c:1
#, c-format
msgid "un fichier"
msgid_plural "%d fichiers"
msgstr[0] ""
msgstr[1] ""

msgctxt "menu"
msgid "\nété \"chaud\"\\\n"
"\tFin\n"
msgstr ""
"""


def units(text):
    return po.pofile.parsestring(text.encode()).units[1:]


def entry(source, flags=""):
    return f'{HEADER}{flags}msgid "{source}"\nmsgstr ""\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_empty_entries_change(through, newline):
    catalogue = HEADER + (
        '#note\nmsgid "oui"\nmsgstr "y"\n"es"\n\n#, fuzzy\nmsgid "non"\nmsgstr "nay"\n\n'
        '#, fuzzy\n#~ msgid "vieux"\n#~ msgstr ""\n\n'
        '{}#: a.c:1\n{}#| msgid "chien"\nmsgid "chat"\nmsgstr "{}"\n\n'
        '{}#,{} no-wrap\nmsgid "a\u2028\\142"\nmsgstr "{}"\n\n'
        'msgid "translator-credits"\nmsgstr ""\n# fin'
    )
    before = catalogue.format(*[""] * 6)
    note = "# rennet: from the model, confidence 1.00\n"
    after = catalogue.format(note, "#, fuzzy\n", "CHAT", note, " fuzzy,", "A\u2028B")
    assert through("a.po", before.replace("\n", newline)) == after.replace("\n", newline)


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("en", ["UN FICHIER", "%d FICHIERS"]),
        (None, ["UN FICHIER", "%d FICHIERS"]),
        ("ja", ["%d FICHIERS"]),
        ("pl", ["UN FICHIER", "%d FICHIERS", "%d FICHIERS"]),
        ("ru-RU", ["%d FICHIERS"] * 3),
        ("ar", ["%d FICHIERS", "UN FICHIER", *["%d FICHIERS"] * 4]),
    ],
)
def test_a_template_gets_the_plural_forms_of_its_language(through, language, forms):
    output = through("a.pot", TEMPLATE, target_language=language)
    plural, lines = units(output)
    assert plural.target.strings == forms
    assert lines.target == '\nÉTÉ "CHAUD"\\\n\tFIN\n'
    assert plural.isfuzzy() and lines.isfuzzy()
    assert '"Project-Id-Version: PACKAGE "\n"VERSION\\n"\n' in output


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("language", [None, "ja", "fr", "ru", "pl", "lv", "sl", "br", "ar"])
@pytest.mark.parametrize("template", [TEMPLATE, "\ufeff" + TEMPLATE.split("\n\n", 1)[1].rstrip()])
def test_msgfmt_accepts_the_output_fuzzy_entries_included(through, tmp_path, language, template):
    (tmp_path / "a.po").write_bytes(through("a.pot", template.encode(), target_language=language))
    command = ["msgfmt", "-c", "--use-fuzzy", "-o", tmp_path / "a.mo", tmp_path / "a.po"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_half_translated_plural_keeps_its_half(through):
    text = HEADER + 'msgid "chat"\nmsgid_plural "chats"\nmsgstr[0] "cat"\nmsgstr[1] ""\n'
    assert units(through("a.po", text))[0].target.strings == ["cat", "CHATS"]


@pytest.mark.parametrize("rule", ["nplurals=2; plural=n/0;", "nplurals=2; plural=exit();", ""])
def test_a_plural_rule_that_cannot_be_used_is_not_read(rule):
    assert read_rule(rule) is None


@pytest.mark.parametrize(
    ("flag", "answer", "expected"),
    [
        ("c-format", "%d of %s", "%2$d of %1$s"),
        ("python-format", "%d of %s", "%s of %d"),
        ("c-format", "%s has some", ""),
        ("c-format", "%2$d of %1$s", "%2$d of %1$s"),
    ],
)
def test_arguments_are_taken_as_the_program_gives_them(through, model, flag, answer, expected):
    model.answers["%s a %d"] = answer
    assert units(through("a.po", entry("%s a %d", f"#, {flag}\n")))[0].target == expected


@pytest.mark.parametrize(
    ("source", "sent", "answer", "expected"),
    [
        ("_Ouvrir", "Ouvrir", "Open", "_Open"),
        ("Ou&vrir %s", "Ouvrir %s", "%s: open", "%s: &open"),
        ("_Ouvrir", "Ouvrir", "開く", "開く(_O)"),
        ("Le nom_court", "Le nom_court", "The nom_court", "The nom_court"),
        ("R&D &copy;", "R&D &copy;", "R&D", "R&D"),
    ],
)
def test_an_access_key_does_not_break_its_word(through, model, source, sent, answer, expected):
    model.answers[sent] = answer
    assert units(through("a.po", entry(source)))[0].target == expected


def test_the_charset_stays_until_a_translation_does_not_fit(through, model):
    data = entry("да").replace("UTF-8", "CP1251").encode("cp1251")
    assert through("a.po", data).endswith('msgstr "ДА"\n'.encode("cp1251"))
    model.answers["да"] = "sí"
    assert units(through("a.po", data).decode())[0].target == "sí"
    assert through("a.po", codecs.BOM_UTF8 + HEADER.encode()) == HEADER.encode()


@pytest.mark.parametrize(
    "broken",
    ['msgid "a\nmsgstr ""', 'msgid "a"\n', 'msgstr "a"', "bonjour", 'msgid "a"\nmsgstr[0] ""'],
)
def test_a_broken_entry_is_named_with_its_line(through, broken):
    with pytest.raises(Error, match=r"a\.po, line 6: "):
        through("a.po", HEADER + broken)
