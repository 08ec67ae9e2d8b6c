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
