import io

import pytest

from rennet import Error
from rennet.cli import lines as reader
from rennet.cli.lines import Review, translate_lines
from rennet.translate.pipeline import Options


class Pipe:
    def __init__(self, *chunks):
        self.waiting = list(chunks)

    def read1(self, _):
        return self.waiting.pop(0) if self.waiting else b""


def batches(*chunks, encoding=None):
    return list(reader.Lines(Pipe(*chunks), "input", encoding))


@pytest.mark.parametrize("first", [b"\n", b"a\n", b"Bonjour.\n"])
def test_a_line_is_answered_before_the_next_is_read(first):
    pipe = Pipe(first, b"later\n")
    assert next(iter(reader.Lines(pipe, "input", None))) == [first.decode()]
    assert pipe.waiting == [b"later\n"]


def test_what_is_waiting_comes_as_one_batch():
    found = batches(b"a\r\nb\rc\xe2\x80\xa8d\x00\n\xc3", b"\xa9", b"\nlast")
    assert found == [["a\r\n", "b\rc\u2028d\0\n"], ["é\n"], ["last"]]
    assert batches() == []


@pytest.mark.parametrize(
    ("codec", "encoding"), [("utf-8-sig", None), ("utf-16", None), ("cp1252", "windows-1252")]
)
def test_encodings(codec, encoding):
    assert batches("été\n".encode(codec), encoding=encoding) == [["été\n"]]


@pytest.mark.parametrize("data", ["a\nété\n".encode("cp1252"), "chat\n".encode("utf-16-le")])
def test_another_encoding_is_refused_with_the_cure(data):
    with pytest.raises(Error, match="--encoding"):
        batches(data)


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_LINE", 10)
    with pytest.raises(Error, match="line 2"):
        batches(b"short\nabcdef", b"ghijkl")


def test_doubtful_lines_are_marked_at_a_terminal_and_counted(bundled, capsys):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    lines, outputs = ["Il pleut.\n", "qsdfghjklm\n"], (io.BytesIO(), Terminal())
    for output in outputs:
        translate_lines(
            bundled, [lines], output, Options(), form="text", review=(review := Review())
        )
    assert outputs[0].getvalue() == b"It's raining.\nqsdfghjklm\n"
    assert outputs[1].getvalue() == b"It's raining.\nqsdfghjklm  (unsure: 0.00)\n"
    assert str(review) == " Check 1 line first: 2."
    assert "Line 2 is left as it is: it does not look like" in capsys.readouterr().err
