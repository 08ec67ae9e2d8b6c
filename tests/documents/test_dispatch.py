import io
from pathlib import Path

import pytest

from rennet.documents import dispatch, job
from rennet.errors import Error
from rennet.formats import xml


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
    yml YAML properties ts md strings ftl csv vtt tsv resx arb toml ini ass jsonl tex rst py js env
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
    dispatch.check_names(Path(name), Path("out.jsonl"))
    assert through(name, "a: oui") == "A: OUI"


CUE = "1\n00:00:01,000 --> 00:00:02,000\n"
UNIT = "<trans-unit id='1'><source>Oui</source>{}</trans-unit>"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.txt", "oui\n\noui\nnon\n", "3 lines."),
        ("a.txt", " \n", "0 lines: none needed a translation."),
        ("a.po", 'msgid "Un.\\nDeux."\nmsgid_plural "Des"\nmsgstr[0] ""\n', "1 message."),
        ("a.po", 'msgid "Oui"\nmsgstr "Yes"\n', "0 messages: none needed a translation."),
        (
            "a.xlf",
            f"<xliff>{UNIT.format('') * 2}{UNIT.format('<target>Y</target>')}</xliff>",
            "2 units.",
        ),
        ("a.srt", f"{CUE}- Oui.\n- Non.\n\n{CUE}♪\n", "1 cue."),
        ("a.html", "<p>Oui</p><p>Oui</p><p>12</p>", "2 paragraphs."),
    ],
)
def test_the_entries_that_were_filled_are_counted(model, name, text, said):
    counted = job.DocumentJob(translate=model, name=name)
    dispatch.translate_document(io.BytesIO(text.encode()), counted)
    assert dispatch.describe_filled(name, counted.filled) == f"Translated {said}"
