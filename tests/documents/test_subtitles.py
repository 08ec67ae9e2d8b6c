import re

import pytest
import srt

from rennet.errors import Error

TIMES = "00:00:01,000 --> 00:00:02,500"


def test_numbers_times_and_endings_stay(through):
    text = f"\ufeff7\r\n{TIMES} X1:10\r\n oui \r\n\r\n\r\n8\r\n{TIMES}\r\n\r\n9\r\n{TIMES}\r\n1984"
    assert through("a.srt", text) == text.replace("oui", "OUI")


@pytest.mark.parametrize(
    ("cue", "answers", "expected"),
    [
        (
            "Le chat noir dort\nsur le lit.",
            {"Le chat noir dort sur le lit.": "The black cat sleeps on the bed."},
            "The black cat sleeps\non the bed.",
        ),
        ("- oui\n- non", {"oui": "yes", "non": "no"}, "- yes\n- no"),
        ("Oui.\nNon merci.", {"Oui.": "Yes, I do.", "Non merci.": "No."}, "Yes, I do.\nNo."),
        (
            "{\\an8}<i>un chat</i>\n<i>noir</i>",
            {"un chat noir": "a black cat"},
            "{\\an8}<i>a black</i>\n<i>cat</i>",
        ),
        ("<i>s'il vous\nplaît</i>", {"s'il vous plaît": "please"}, "<i>please</i>"),
        (
            '<font color="red">chat</font> noir',
            {"<g1>chat</g1> noir": "black <g1>cat</g1>"},
            'black <font color="red">cat</font>',
        ),
        ("♪ un chat\nnoir ♪", {"un chat noir": "黒い猫です"}, "♪ 黒い猫\nです ♪"),
        ("oui", {"oui": TIMES}, TIMES.replace("-->", "->")),
    ],
)
def test_a_cue_is_translated_by_sentence_and_keeps_its_layout(
    through, model, cue, answers, expected
):
    model.answers = answers
    output = through("a.srt", f"1\n{TIMES}\n{cue}\n\n2\n{TIMES}\nfin\n")
    assert [each.content.strip() for each in srt.parse(output)] == [expected, "FIN"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("bonjour\n", 1),
        (f"1\n{TIMES}\noui\n\n2\n00:00:03,000 -> 00:00:04,000\nnon\n", 6),
        (f"1\n{TIMES}\noui\n\n2\nnon\n", 6),
        (f"1\n{TIMES}\noui\n\n2\n00:00:03,000 --> 00:0", 6),
    ],
)
def test_a_broken_cue_is_named_with_its_line(through, text, line):
    with pytest.raises(Error, match=f"a.srt, line {line}: a cue's times"):
        through("a.srt", text)


def cues(*texts, pause=0):
    return "".join(
        f"1\n00:00:{start:02},000 --> 00:00:{start + 1:02},000\n{text}\n\n"
        for start, text in zip(range(0, 60, 1 + pause), texts, strict=False)
    )


@pytest.mark.parametrize(
    ("texts", "sent", "answer", "expected"),
    [
        (["Le chat", "noir dort\nici."], "Le chat noir dort ici.", "The black cat sleeps here.",
         ["The black", "cat sleeps\nhere."]),
        (["<i>Je vois...</i>", "<i>...un chat.</i>"], "Je vois un chat.", "I see a cat.",
         ["<i>I see...</i>", "<i>...a cat.</i>"]),
        (["S'il vous", "plaît."], "S'il vous plaît.", "Please.", ["Please.", "Please."]),
    ],
)  # fmt: skip
def test_a_sentence_over_several_cues_is_whole(through, model, texts, sent, answer, expected):
    model.answers[sent] = answer
    assert through("a.srt", cues(*texts)) == cues(*expected)


@pytest.mark.parametrize(
    ("texts", "pause"),
    [(["le chat", "dort."], 5), (["le chat", "- dort."], 0), (["un", "deux", "trois"], 0),
     (["PARIS", "Il pleut."], 0), ([*"abcdefg", "fin."], 0)],
)  # fmt: skip
def test_cues_that_are_not_one_sentence_stay_apart(through, model, texts, pause):
    through("a.srt", cues(*texts, pause=pause))
    assert len(model.seen) == len(texts)


VTT = """WEBVTT - mot

STYLE
::cue { color: mot }

NOTE mot
mot

mot
00:01.000 --> 00:02.000 line:0
<v Mot>OUI &amp; <c.mot>NON</c> ICI
<v Autre>UN <00:01.500>CHAT

00:02.000 --> 00:03.000
&lt;FIN&gt;
"""


def test_webvtt_keeps_all_but_its_cues_text(through, unchanged, model):
    source = re.sub("OUI|NON|ICI|UN|CHAT|FIN", lambda word: word[0].lower(), VTT)
    assert through("a.vtt", source) == VTT
    assert "oui & <g1>non</g1> ici" in model.seen
    assert unchanged("a.vtt", source) == source
    with pytest.raises(Error, match="line 14: a cue's times"):
        through("a.vtt", source.replace("--> 00:03.000", "--> 3"))
    with pytest.raises(Error, match="WEBVTT"):
        through("a.vtt", cues("oui"))
