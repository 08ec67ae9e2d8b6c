import gzip
import io
import os
import zipfile

import numpy as np
import pytest

from rennet import Error
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read
from rennet.formats import file

TSV = "Oui.\tYes.\nNon.\tNo.\n"
PAIRS = [("Oui.", "Yes."), ("Non.", "No.")]


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_several_files_are_read_in_order_and_in_one_direction(save, pairs_in):
    files = [
        save("a.csv", "fr,en\nun,one\n"),
        save("b.en", "two\n"),
        save("b.fr", "deux\n"),
        save("c.tsv", "trois\tthree\n"),
        save("d.jsonl", '{"en": "four", "fr": "quatre"}'),
    ]
    assert [source for source, _ in pairs_in(*files)] == ["un", "deux", "trois", "quatre"]
    assert [source for source, _ in pairs_in(*files, reverse=True)] == [
        "one",
        "two",
        "three",
        "four",
    ]


def test_files_of_other_languages_are_not_mixed_in(save, pairs_in):
    with pytest.raises(Error, match=r"b\.csv has no fr"):
        pairs_in(save("a.csv", "fr,en\nun,one\n"), save("b.csv", "de,en\neins,one\n"))


@pytest.mark.parametrize("order", [1, -1])
def test_a_one_column_file_beside_a_bilingual_one_is_refused(order, save, pairs_in):
    with pytest.raises(Error, match=r"b\.txt has only one column"):
        pairs_in(*[save("a.tsv", TSV), save("b.txt", "Oui.\nNon.\n")][::order])


@pytest.mark.parametrize(
    "members",
    [
        {"data/a.txt": TSV, "data/names.txt": "Tom\n", "a.png": b"\x89\0", "__MACOSX/._a.txt": TSV},
        {"a.tsv.gz": gzip.compress(TSV.encode())},
        {"b.fr-en.fr": "Oui.\nNon.\n", "b.fr-en.en": "Yes.\nNo.\n",
         "b.fr-en.ids": "1\t1\n", "README": "Hi"},
    ],
)  # fmt: skip
def test_a_zip_gives_its_only_corpus(members, save, pairs_in):
    assert pairs_in(save("a.zip", zipped(members))) == PAIRS


def test_a_zip_of_several_corpora_lists_them(save, pairs_in):
    path = save("a.zip", zipped({"x/one.tsv": TSV, "two.csv": "un,one\n"}))
    with pytest.raises(Error, match=r"a\.zip/x/one\.tsv.*x/one\.tsv, two\.csv"):
        pairs_in(path)
    assert pairs_in("a.zip/x/one.tsv") == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv.gz", gzip.compress(TSV.encode() * 50)[:-12], "line 1: .* cut off"),
        ("a.zip", zipped({"a.tsv": TSV})[:-30], "cut off"),
        ("a.tsv", "un\tone\nété".encode()[:-1], "line 2: the file ends within a character"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nOui.\n", "subtitles"),
        ("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Save its table"),
        ("a.xml", '<?xml version="1.0"?><book/>', "neither TMX nor XLIFF"),
        ("a.tsv.xz", b"\xfd7zXZ\0", "Unpack it first"),
        ("a.tsv", TSV + "a\t" + "b" * file.MAX_LINE, "line 3: longer than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 10 else "",
)
def test_a_file_that_cannot_be_read_is_refused(name, content, message, save, pairs_in):
    with pytest.raises(Error, match=message):
        pairs_in(save(name, content))


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.tsv": data})])
def test_a_bomb_is_refused(pack, save, pairs_in, monkeypatch):
    monkeypatch.setattr(file, "ANY_PACKING", 2**20)
    with pytest.raises(Error, match="unpacks past the limit"):
        pairs_in(save("a.packed", pack(b"a\tb\n" * 2**20)))


def test_lines_survive_the_edges_of_blocks(save, pairs_in, monkeypatch):
    pairs = [(f"été {n}", f"summer {n}") for n in range(300)]
    path = save("a.tsv", "".join(f"{source}\t{target}\r\n" for source, target in pairs))
    monkeypatch.setattr(file, "BLOCK", 7)
    assert pairs_in(path) == pairs


@pytest.mark.parametrize(
    ("path", "message"), [("nothing.tsv", "no such file"), ("data", "is a folder.*a.txt"),
                          ("data/a", "Did you mean data.a.txt")],
)  # fmt: skip
def test_a_wrong_path_is_named(path, message, save, pairs_in):
    save("data/a.txt", TSV)
    with pytest.raises(Error, match=message):
        pairs_in(path)


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs /dev/fd")  # noqa: PTH112
def test_a_pipe_is_read(pairs_in):
    reader, writer = os.pipe()
    os.write(writer, TSV.encode())
    os.close(writer)
    assert pairs_in(f"/dev/fd/{reader}") == PAIRS
    os.close(reader)


@pytest.mark.parametrize("make", [list, iter, np.array, lambda pairs: dict(pairs).items()])
def test_any_iterable_of_pairs_is_read(make):
    corpus = read(make(PAIRS), Reading(reverse=True, source_language="English"))
    assert (corpus.sources, corpus.source_language) == (["Yes.", "No."], "en")


@pytest.mark.parametrize("wrong", [("a", "b", "c"), "ab", {"fr": "a", "en": "b"}, ("a", 1), 7])
def test_what_is_not_a_pair_is_named(wrong):
    with pytest.raises(Error, match="Pair 3 is not two strings"):
        read([*PAIRS, wrong])


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        ({"a.tsv": TSV + "un\tdeux\tone two\n"}, "first on line 3"),
        ({"a.tsv": "1\tOui.\n2\tNon.\n3\tVa !\n"}, "column 1 seems only to number"),
        ({"a.tsv": TSV, "b.csv": "en,fr\nGo!,Va !\n"}, "is taken as en to fr"),
    ],
)
def test_a_doubtful_reading_is_warned_of(prepare, files, warning, save):
    paths = [save(*item) for item in files.items()]
    (given,) = prepare(paths, None, Reading(), seed=1).report.warnings
    assert warning in given
