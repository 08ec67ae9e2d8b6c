"""Every format flag, with translators that behave badly, before the real msgfmt."""

import io
import json
import random
import re
import shutil
import subprocess

import pytest
from translate.storage import po

from rennet.documents.dispatch import translate_document
from rennet.documents.job import DocumentJob
from rennet.formats.placeholders import GRAMMARS
from rennet.text.annotation import Draft

PRINTF = ["%d", "%s %d", "%-5s %.2f %%", "%d %s %d"]
NUMBERED = [*PRINTF, "%2$s %1$d"]
C = [*NUMBERED, "%2$*1$d %3$s", "%Id %s", "%*d %.*s", "%<PRIu64> %zu", "%m %s %d", "% d %'ld"]
LISP = ["~D", "~A ~D", "~5,'0D ~:D ~~", "~{ ~A ~^ ~}", "~[ ~; ~] ~S", "~& ~D ~:P ~%"]
# The directives of some valid messages for each flag that gettext 0.25 knows.
SAMPLES = {
    "awk": [*NUMBERED, "%*d %c"],
    "boost": [*NUMBERED, "%1% %2%", "%|1$+5| %|2$s|", "%|5| %_5d"],
    "c": C,
    "c++": ["{} {:d}", "{1} {0:>5} {{ }}", "{:{}} {:s}"],
    "csharp": ["{0} {1}", "{1,-5} {0:N2} {{ }}"],
    "d": [*NUMBERED, "%( %s %| %) %d", "%,3d %s"],
    "elisp": [*NUMBERED, "%S %c"],
    "gcc-internal": ["%qs %d", "%< %s %> %qD", "%q+D %wd %m", "%2$qs %1$d %'", "%.*s %q#T"],
    "gfc-internal": ["%s %L", "%C %ld %s", "%2$s %1$d"],
    "go": [*PRINTF, "%[2]d %[1]s", "%v %q %t", "%[2]d %s %[1]v"],
    "java": ["{0} {1}", "l''eau {0,number,#.##} {1}", "'{' {0} '}'", "l'eau {0}", "'{1}' {0}",
             "{0,choice,0#rien|1#{1}} {2,date}", "l'un d'eux {0}"],
    "java-printf": [*NUMBERED, "%,d %n %s", "%tY %<tm %s", "%TB %(d"],
    "javascript": [*PRINTF, "%j %d"],
    "kde": ["%1 %2", "%2 %1 %3 %"],
    "kde-kuit": ["%1 %2", "<filename> %1 </filename> <nl/> &amp; %2", "<link url='%1'> </link>"],
    "librep": ["%s %d", "%2$S %1$d %%", "%^5d %c"],
    "lisp": LISP,
    "lua": [*PRINTF, "%q %5.2f %%"],
    "modula2": ["%s %d", "%-5s %u %%"],
    "objc": [*C, "%@ %d"],
    "object-pascal": [*PRINTF, "%1:s %0:d", "%1:s %d %0:n"],
    "perl": [*NUMBERED, "%vd %s", "%*vd %d"],
    "perl-brace": ["{nom} {age}", "{ {a} }"],
    "php": [*NUMBERED, "%'*10s %05d"],
    "python": [*PRINTF, "%(n.x)s %(age)d", "%(a b)r %(_c)5.1f", "%*d %r"],
    "python-brace": ["{nom} {0}", "{a.b} {c[0]:>5} {{ }}", "{} {:d}", "{a:{b}} {c!r}"],
    "qt": ["%1 %2", "%L1 %10 %"],
    "qt-plural": ["%n", "%Ln %"],
    "ruby": [*NUMBERED, "%<age>d %{nom}", "%-5<a>s %<b>.2f"],
    "rust": ["{} {:?}", "{nom} {0:>5} {{ }}", "{:.*} {}"],
    "scheme": LISP,
    "sh": ["$A $NOM", "${a} $_b"],
    "smalltalk": ["%1 %2 %%"],
    "tcl": [*NUMBERED, "%ld %hd"],
    "ycp": ["%1 %2 %%"],
}  # fmt: skip
STRAYS = [*"%{}'~$<>&\\\"\x04", "%s", "%1", "%n", "{0}", "{z}", "~A", "$Z", "''", "&z;", "5% of"]


def misbehaving(seed):
    """A translator that drops, moves, glues, repeats and makes up words and placeholders."""
    chance = random.Random(seed)

    def translate(line):
        words = [*line.split(), "so"]
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(words))
            match chance.randrange(6):
                case 0:
                    words[at] = ""
                case 1:
                    chance.shuffle(words)
                case 2:
                    words[at : at + 2] = ["".join(words[at : at + 2])]
                case 3:
                    words.append(words[at])
                case 4:
                    words.insert(at, chance.choice(STRAYS))
                case 5:
                    words[at] = chance.choice(STRAYS).join(chance.sample([words[at], ""], 2))
        return " ".join(words)

    return lambda lines: [translate(line) for line in lines]


def messages(flag):
    """Pairs of a singular and a plural, which may be absent."""
    for sample in SAMPLES[flag]:
        first, *rest = sample.split(" ") if "% d" not in sample else ["% d", "%s"]
        whole = f"Il voit {first} chats {' et '.join(rest)} ici"
        whole = whole.replace("a et b", "a b").replace("link et ", "link ")
        last = sample.rpartition(" ")[2]
        yield whole, None
        yield f"\n_Ouvrir le\nchat {sample}\n", None
        yield whole, whole
        yield "Il voit un chat", whole
        yield "Il voit un chat", f"Il voit {last} chats"
        yield f"Il voit {first} ici", whole
        yield f"Il voit {' '.join(rest)} ici", whole
        yield whole, "Il voit des chats"
        yield whole, whole + "\n"


def drafting(translate):
    return lambda lines: list(map(Draft, translate(lines)))


def catalogue(flags):
    entries = []
    for flag in flags:
        for number, (one, many) in enumerate(messages(flag)):
            forms = f'msgid_plural {json.dumps(many)}\nmsgstr[0] ""' if many else 'msgstr ""'
            entries.append(
                f'#, {flag}-format\nmsgctxt "{flag} {number}"\nmsgid {json.dumps(one)}\n{forms}\n'
            )
    return "\n".join(entries).encode()


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize(("seed", "language"), list(enumerate(["en", "ru", "ja", "fr"])))
def test_msgfmt_accepts_whatever_the_translator_does(tmp_path, seed, language):
    job = DocumentJob(translate=drafting(misbehaving(seed)), name="a.pot", target_language=language)
    output = translate_document(io.BytesIO(catalogue(GRAMMARS)), job)
    (tmp_path / "a.po").write_bytes(output)
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", tmp_path / "a.mo", tmp_path / "a.po"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def target(through, flags, source):
    output = through(
        "a.po", f'#, {flags}\nmsgid {json.dumps(source, ensure_ascii=False)}\nmsgstr ""\n'
    )
    return po.pofile.parsestring(output.encode()).units[1].target


@pytest.mark.parametrize("flag", SAMPLES)
def test_a_sound_translation_is_kept_with_every_directive(flag):
    def translate(lines):
        return [line.replace("Il voit", "He sees") for line in lines]

    job = DocumentJob(translate=drafting(translate), name="a.po")
    output = translate_document(io.BytesIO(catalogue([flag])), job)
    for unit in po.pofile.parsestring(output).units[1::9]:
        expected = unit.source.replace("Il voit", "He sees")
        assert unit.target == re.sub("'(?=un|eux)", "''", expected)  # Java would drop a lone one


@pytest.mark.parametrize(
    ("flags", "source", "sent", "answer", "expected"),
    [
        ("java-format", "Je l''ignore, {0}.", "Je l'ignore, {0}.", "I don't know, {0}.",
         "I don''t know, {0}."),
        ("java-format", "Vu '{0}' ici", "Vu <x1/> ici", "It's <x1/>", "It''s '{0}'"),
        ("ruby-format", "Il a %<age>d ans.", "Il a <x1/> ans.", "He is <x1/>.", "He is %<age>d."),
        ("sh-format", "Voir $A ici", "Voir <x1/> ici", "See <x1/>s", ""),
        ("lisp-format", "~&Vu ~D de ~A", "<x1/>Vu <x2/> de <x3/>", "<x1/>Saw <x3/> ~ <x2/>",
         "~&Saw ~D ~~ ~A"),
        ("perl-format", "Version %vd", "Version <x1/>", "<x1/> version", "%vd version"),
        ("possible-c-format", "Moitié de %s", "Moitié de %s", "50% of %s", "50%% of %s"),
        ("c-format", "Voir %s", "Voir %s", "See %s %d", ""),
        ("no-c-format", "Moitié", "Moitié", "50% off", "50% off"),
        ("python-format, python-brace-format", "%s a {n}", "%s a {n}", "{n} { %s %",
         "{n} {{ %s %%"),
        ("no-wrap", "un\nchat", "un <x1/> chat", "a cat <x1/>", "a cat"),
    ],
)  # fmt: skip
def test_what_is_sent_and_what_is_written(through, model, flags, source, sent, answer, expected):
    model.answers[sent] = answer
    assert target(through, flags, source) == expected
    assert model.seen == [sent]
