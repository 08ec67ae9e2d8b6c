"""Random pairs, written in each format, are read back the same."""

import csv
import gzip
import io
import json
from xml.sax.saxutils import escape

import openpyxl
import polib
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

letters = st.characters(categories=("L", "N", "P", "S")) | st.sampled_from(" \"',;#\\<&|{[=\u00a0")
texts = st.text(letters, min_size=1, max_size=20).map(str.strip).filter(bool)
pairs = st.lists(
    st.tuples(texts, texts).filter(lambda pair: pair != ("fr", "en")), min_size=1, max_size=6
)


def delimited(**dialect):
    def write(pairs):
        csv.writer(file := io.StringIO(), **dialect).writerows([("fr", "en"), *pairs])
        return file.getvalue()

    return write


def lines(pattern, encode=str, start="", end=""):
    return lambda pairs: start + "".join(pattern % (encode(s), encode(t)) for s, t in pairs) + end


def xlsx(pairs):
    book = openpyxl.Workbook()
    for row, pair in enumerate([("fr", "en"), *pairs], 1):
        for column, text in enumerate(pair, 1):
            book.active.cell(row, column, text).data_type = "s"
    book.save(file := io.BytesIO())
    return file.getvalue()


def po(pairs):
    catalogue = polib.POFile()
    catalogue.metadata = {"Language": "en"}
    catalogue.extend(polib.POEntry(msgid=source, msgstr=target) for source, target in pairs)
    return str(catalogue)


WRITERS = {
    "comma.csv": delimited(),
    "semicolon.csv": lambda pairs: delimited(delimiter=";")(pairs).encode("utf-16"),
    "spreadsheet.tsv": delimited(delimiter="\t"),
    "quoted.tsv.gz": lambda pairs: gzip.compress(
        delimited(delimiter="\t", quoting=csv.QUOTE_ALL)(pairs).encode()
    ),
    "a.xlsx": xlsx,
    "a.jsonl": lines('{"translation": {"fr": %s, "en": %s}}\n', json.dumps),
    "a.po": po,
    "a.tmx": lines(
        '<tu><tuv xml:lang="fr"><seg>%s</seg></tuv><tuv xml:lang="en"><seg>%s</seg></tuv></tu>',
        escape, '<tmx><header srclang="fr"/><body>', "</body></tmx>",
    ),
    "one.xlf": lines(
        "<trans-unit><source>%s</source><target>%s</target></trans-unit>",
        escape, '<xliff><file source-language="fr" target-language="en">', "</file></xliff>",
    ),
    "two.xlf": lines(
        "<unit><segment><source>%s</source><target>%s</target></segment></unit>",
        escape, '<xliff srcLang="fr" trgLang="en"><file>', "</file></xliff>",
    ),
}  # fmt: skip
reusing_the_folder = settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25
)


@pytest.mark.parametrize("name", WRITERS)
@reusing_the_folder
@given(pairs=pairs)
def test_one_file(name, pairs, save, pairs_in):
    assert pairs_in(save(name, WRITERS[name](pairs))) == pairs


@pytest.mark.parametrize("separator", ["\t", " ||| "])
@reusing_the_folder
@given(pairs=pairs.filter(lambda pairs: "|||" not in str(pairs)))
def test_text_without_quoting(separator, pairs, save, pairs_in):
    pairs = [('Il dit "oui".', 'He says "yes".'), *pairs]
    assert pairs_in(save("a.txt", lines(f"%s{separator}%s\n")(pairs))) == pairs


@reusing_the_folder
@given(pairs=pairs)
def test_two_files(pairs, save, pairs_in):
    for side, name in enumerate(("a.fr", "a.en")):
        save(name, "".join(f"{pair[side]}\r\n" for pair in pairs))
    assert pairs_in("a.fr", "a.en") == pairs_in("a", way="fr en") == pairs
