"""What PO, XLIFF and Qt's files share: notes, the check of the language, and an earlier output."""

import re
import shutil
import subprocess

import pytest
from translate.storage import ts2

from rennet.errors import Error
from rennet.text.annotation import Draft


def po(pairs, language="en"):
    header = (
        f'msgid ""\nmsgstr "Language: {language}\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
    )
    return header + "".join(f'\n# own\nmsgid "{a}"\nmsgstr "{b}"\n' for a, b in pairs.items())


def xliff(pairs, language="en"):
    units = "".join(
        f'<trans-unit id="{a[:3]}"><source>{a}</source><target>{b}</target><note>own</note>'
        "</trans-unit>"
        for a, b in pairs.items()
    )
    return f'<xliff><file target-language="{language}"><body>{units}</body></file></xliff>'


def xliff_2(pairs, language="en"):
    units = "".join(
        f'<unit id="{a[:3]}"><notes><note>own</note></notes><segment><source>{a}</source>'
        f"<target>{b}</target></segment></unit>"
        for a, b in pairs.items()
    )
    return f'<xliff version="2.0" trgLang="{language}"><file id="f">{units}</file></xliff>'


def qt(pairs, language="en"):
    messages = "".join(
        f"<message><source>{a}</source><translatorcomment>own</translatorcomment>"
        f'<translation type="unfinished">{b}</translation></message>'
        for a, b in pairs.items()
    )
    return f'<TS language="{language}"><context><name>Main</name>{messages}</context></TS>'


each_format = pytest.mark.parametrize(
    ("name", "file"), [("a.po", po), ("a.xlf", xliff), ("a.xlf", xliff_2), ("a.ts", qt)]
)


@each_format
def test_a_second_run_replaces_the_note(through, model, name, file):
    model.answers["oui"] = Draft("yes", 0.314, "near match", doubtful=True)
    first = through(name, file({"oui": ""}))
    assert "rennet: from a near match, confidence 0.31, check first" in first
    assert through(name, first) == first
    model.answers["oui"] = Draft("yes", 1, "memory")
    second = through(name, re.sub(r'(?<=[">])yes', "", first))
    assert re.findall(r"rennet: [^<\n]*", second) == ["rennet: from the memory, confidence 1.00"]
    assert "own" in second


@each_format
def test_a_lost_placeholder_leaves_the_entry_as_it_was(through, model, jobs, name, file):
    model.answers["voir %1"] = "see"
    assert through(name, file({"voir %1": ""})) == file({"voir %1": ""})
    assert (jobs[0].tally.filled, len(jobs[0].tally.skipped)) == (0, 1)


@each_format
def test_another_language_is_refused_unless_the_user_insists(through, name, file):
    german = file({"oui": ""}, "de_DE")
    with pytest.raises(Error, match=r"for German .* writes English.*--any-language"):
        through(name, german, target_language="en")
    with pytest.raises(Error, match="old-a"):
        through(name, file({"oui": ""}), german, target_language="en")
    with pytest.raises(Error, match="German"):
        through(name, german, file({"oui": ""}), target_language="en")
    assert "OUI" in through(name, german, target_language="en", any_language=True)


@pytest.mark.parametrize(
    ("named", "written"),
    [("pt_BR", "pt"), ("en", "en-GB"), ("sr@latin", "sr"), ("nb", "no"), ("", "en"), ("de", None)],
)
def test_a_variant_or_an_unknown_language_is_no_reason_to_refuse(through, named, written):
    assert "OUI" in through("a.po", po({"oui": ""}, named), target_language=written)


@each_format
def test_an_output_that_exists_is_only_filled(through, model, jobs, name, file):
    source, earlier = (
        file({"oui": "", "non": "", "chat": ""}),
        file({"oui": "mine", "non": "", "x": "y"}),
    )
    output = through(name, source, earlier)
    assert sorted(model.seen) == ["chat", "non"]
    assert re.findall(r'(?<=[">])(?:mine|NON|y|CHAT)\b', output) == ["mine", "NON", "y", "CHAT"]
    assert (jobs[0].tally.filled, jobs[0].tally.kept) == (2, 2)
    assert through(name, source, output) == output


def test_a_unit_whose_source_has_changed_is_reported(through, jobs):
    earlier = xliff({"chat": "cat"})
    assert through("a.xlf", xliff({"chats": ""}), earlier) == earlier
    assert "source has changed" in jobs[0].tally.skipped[0].reason


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_an_obsolete_entry_may_come_back(through):
    earlier = po({"non": "no"}) + '\n#~ msgid "oui"\n#~ msgstr "aye"\n'
    output = through("a.po", po({"oui": ""}), earlier)
    assert "aye" in output
    subprocess.run(
        ["msgfmt", "-o", "-", "-"], input=output.encode(), check=True, capture_output=True
    )


def test_angular_branches_keep_their_codes(through):
    icu = '{VAR_PLURAL, plural, =1 {%s} other {<x id="INTERPOLATION"/> %s}}'
    output = through("a.xlf", xliff({icu % ("un", "chats"): ""}))
    assert f">{icu % ('UN', 'CHATS')}</target>" in output


QT = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1">
<context>
    <name>Main</name>
    <message>
        <source>&amp;Ouvrir &lt; %L1</source>
        <comment>verb</comment>
        <translation type="unfinished"></translation>
    </message>
    <message numerus="yes">
        <source>%n chat(s)</source>
        <translation type="unfinished"><numerusform/></translation>
    </message>
    <message><source>vieux</source><translation type="vanished"/></message>
</context>
</TS>
"""


def test_a_qt_template_gets_its_language_and_plural_forms(through):
    asked = []
    output = through("a.ts", QT, target_language="pl", recall=lambda *key: asked.append(key))
    read = ts2.tsfile.parsestring(output.encode())
    label, plural, old = read.units
    assert (read.gettargetlanguage(), label.target, old.target) == ("pl", "&OUVRIR < %L1", "")
    assert plural.target.strings == ["%n CHAT(S)"] * 3
    assert label.isfuzzy()
    assert "</comment>\n        <translatorcomment>rennet: " in output
    assert asked[0] == ("Ouvrir < %L1", "Main|verb")
