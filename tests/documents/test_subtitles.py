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
