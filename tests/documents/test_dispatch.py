from pathlib import Path

import pytest

from rennet.documents import dispatch, job
from rennet.documents.tally import Tally
from rennet.errors import Error
from rennet.formats import xml
from rennet.text.annotation import Draft


def test_plain_text_keeps_its_indents_blank_lines_and_endings(through):
    assert through("a.txt", "  un \r\n\n \ndeux\rtrois\u2028fin") == (
        "  UN \r\n\n \nDEUX\rTROIS\u2028FIN"
    )


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_the_byte_order_mark_and_its_encoding_stay(through, codec):
    assert through("a.txt", "\ufeffété\n".encode(codec)) == "\ufeffÉTÉ\n".encode(codec)


def test_a_named_encoding_stays_while_it_holds_the_translation(through, model):
    assert through("a.txt", b"\xe9t\xe9", encoding="latin-1") == b"\xc9T\xc9"
    model.answers["été"] = "лето"
    assert through("a.txt", b"\xe9t\xe9", encoding="latin-1") == "лето".encode()


def test_the_suffix_decides_in_any_case_and_an_unknown_one_is_text(through):
    assert through("A.HTM", "<p>oui</p>") == "<p>OUI</p>"
    assert through("test.fr", "<p>oui</p>") == "<P>OUI</P>"


def test_progress_counts_distinct_lines_up_to_one_total(through, model):
    calls = []
    text = "".join(f"ligne {number % 300}\n" for number in range(600))
    assert through("a.txt", text, progress=lambda *call: calls.append(call)) == text.upper()
    assert calls == [(0, 300), (256, 300), (300, 300)]
    assert len(model.seen) == 300


def test_limits_are_refused_by_name(through, monkeypatch):
    monkeypatch.setattr(xml, "MAX_TAGS", 3)
    for name in ("a.html", "a.xlf"):
        with pytest.raises(Error, match="more than 3 tags"):
            through(name, "<a><b></b></a>")
    for module in (job, dispatch):
        monkeypatch.setattr(module, "MAX_BYTES", 10)
    with pytest.raises(Error, match="MB, which is the limit"):
        through("a.txt", "x" * 11)


STRUCTURED = """
    ftl csv tsv resx toml INI ass jsonl tex rst py js env
"""


@pytest.mark.parametrize("ending", STRUCTURED.split())
def test_a_structured_format_is_refused_by_name_with_a_cure(ending):
    for stem in ("messages.fr", ""):
        with pytest.raises(Error, match=rf"\.{ending.lower()} is .* standard input"):
            dispatch.check_names(Path(f"{stem}.{ending}"), None)


@pytest.mark.parametrize(
    ("name", "code"),
    [("a.cs", "\ufeffusing System;\n"), ("a.pl", "# Greets\nuse strict;\n")],
)
def test_code_is_told_from_a_language_with_the_same_suffix(tmp_path, name, code):
    (tmp_path / name).write_text("Dobrý den.\nmy nie wiemy;\n", encoding="utf-8")
    dispatch.check_names(tmp_path / name, None)
    (tmp_path / name).write_text(code, encoding="utf-8")
    with pytest.raises(Error, match="source code"):
        dispatch.check_names(tmp_path / name, None)


@pytest.mark.parametrize("name", ["test.fr", "train.de", "corpus.src", "a.ml", "a.md.txt", "md"])
def test_a_corpus_name_stays_plain_text(name, through):
    dispatch.check_names(Path(name), Path("out.json"))
    assert through(name, "a: oui") == "A: OUI"


CUE = "1\n00:00:01,000 --> 00:00:02,000\n"
UNIT = "<trans-unit id='1'><source>Oui</source>{}</trans-unit>"


@pytest.mark.parametrize(
    ("name", "text", "filled", "kept", "place"),
    [
        ("a.txt", "non\n\nOui\nnon\n", 3, 0, "line 3"),
        ("a.po", 'msgid "Un.\\nOui"\nmsgid_plural "Des"\nmsgstr[0] ""\n', 1, 0, "line 8"),
        ("a.xlf", f"<xliff>{UNIT.format('')}{UNIT.format('<target>Y</target>')}</xliff>", 1, 1,
         "unit 1"),
        ("a.srt", f"{CUE}- Oui\n- Non.\n\n{CUE}♪\n", 1, 0, "00:00:01,000"),
        ("a.html", "<p>Non</p>\n<p>\nOui</p><p>12</p>", 2, 0, "line 3"),
        ("a.md", "---\na: b\n---\n# Non\n\nOui\n", 2, 0, "line 6"),
        ("a.json", '{"a": {"b": "Oui", "c": "Non", "d": 1}}', 2, 0, "a.b"),
    ],
)  # fmt: skip
def test_entries_are_counted_and_a_doubtful_one_is_placed(
    through, model, jobs, name, text, filled, kept, place
):
    model.answers["Oui"] = Draft("Yes", 0.25, doubtful=True)
    through(name, text)
    tally = jobs[0].tally
    assert (tally.filled, tally.kept, tally.skipped) == (filled, kept, [])
    assert [(each.place, each.confidence) for each in tally.doubtful] == [(place, 0.25)]


def test_the_account_shows_the_least_sure_first():
    tally = Tally(kept=1200)
    for place, confidence in enumerate([0.4, 0.1, 0.9]):
        tally.fill(f"line {place}", "a\x1b\nb", Draft("", confidence, doubtful=confidence < 0.5))
    assert list(tally.lines("cue", "cues", most=1)) == [
        "Check first:",
        "  line 1: a\\x1b b (confidence 0.10)",
        "  and 1 more; for all, send standard error to a file",
        "Translated 3 cues. Kept 1,200, skipped 0, and 2 to check first.",
    ]


@pytest.mark.parametrize(
    ("name", "ours", "other"),
    [
        ("a.ts", "<!DOCTYPE TS>\n<TS/>", "let a = <TS>b;"),
        ("a.xml", "<!-- a --><resources/>", "<a/>"),
    ],
)
def test_a_shared_suffix_is_told_by_its_first_element(tmp_path, name, ours, other):
    (tmp_path / name).write_text(ours)
    dispatch.check_names(tmp_path / name, None)
    (tmp_path / name).write_text(other)
    with pytest.raises(Error, match="standard input"):
        dispatch.check_names(tmp_path / name, None)
