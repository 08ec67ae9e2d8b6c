import json

import openpyxl
import pytest

from rennet import Error
from rennet.corpus.pairs import Reading
from rennet.corpus.read import parts_of, read
from rennet.corpus.readers import table

ROWS = [
    ["French", "English", "Il pleut.", "It rains."],
    ["English", "French", "cat", "chat"],
    ["French", "English", "Merci.", "Thanks."],
]
PAIRS = [("Il pleut.", "It rains."), ("chat", "cat"), ("Merci.", "Thanks.")]
BACKWARDS = [pair[::-1] for pair in PAIRS]
GERMAN = ["German", "English", "Hund", "dog"]


def text(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "en-fr.csv"])
def test_each_row_is_turned_the_right_way(name, count, save, pairs_in):
    save(name, text(ROWS[:count], "\t" if name == "a.tsv" else ","))
    if name == "a.xlsx":
        book = openpyxl.Workbook()
        for row in ROWS[:count]:
            book.active.append(row)
        book.save(name)
    assert pairs_in(name) == pairs_in(name, way="fr en") == PAIRS[:count]
    assert pairs_in(name, way="en fr") == pairs_in(name, reverse=True) == BACKWARDS[:count]
    assert (read(name).source_language, read(name).target_language) == ("fr", "en")


@pytest.mark.parametrize(
    ("header", "order"),
    [
        ("From,To,Source,Translation", "0123"),
        ("Source language,Target language,Source text,Target text", "0123"),
        ("target_lang,source_lang,source,target", "1023"),
        ("Saved phrases\n", "0123"),
        ("", "0213"),
        ("", "2301"),
    ],
)
def test_headers_and_other_layouts(header, order, save, pairs_in):
    path = save("a.csv", f"{header}\n" + text([row[int(i)] for i in order] for row in ROWS))
    assert pairs_in(path, way="fr en") == PAIRS


def test_codes_in_json_records(save, pairs_in):
    keys = ("source_lang", "target_lang", "source", "target")
    records = [
        dict(zip(keys, [a[:2].lower(), b[:2].lower(), *c], strict=True)) for a, b, *c in ROWS
    ]
    assert pairs_in(save("a.json", json.dumps(records)), way="en fr") == BACKWARDS


def test_named_columns_are_turned_too(save, pairs_in):
    path = save("a.csv", text(ROWS))
    assert pairs_in(path, columns="3,4") == pairs_in(path, columns="4,3", way="fr en") == PAIRS
    assert pairs_in(path, columns="4,3") == BACKWARDS


def test_rows_of_other_languages_are_counted(save, pairs_in):
    path = save("a.csv", text([GERMAN, *ROWS, ["Detect language", "English", "si", "yes"]]))
    with pytest.raises(Error, match=r"de, en, fr.*--from and --to"):
        pairs_in(path)
    with pytest.raises(Error, match="has no es"):
        pairs_in(path, way="es en")
    (part,) = parts_of(path, Reading(source_language="fr", target_language="en"))
    assert [row[3].label for row in part.rows] == [
        "language pair",
        *["training"] * 3,
        "language pair",
    ]


def test_a_language_that_comes_late_is_noticed(save, pairs_in, monkeypatch):
    monkeypatch.setattr(table, "SAMPLE", 3)
    path = save("a.csv", text([*ROWS, GERMAN]))
    with pytest.raises(Error, match="fr, en, de"):
        pairs_in(path)
    assert pairs_in(path, way="en de") == [("dog", "Hund")]


def test_a_word_list_of_languages_is_no_phrasebook(save, pairs_in):
    rows = "fr,en,notes,tags\nallemand,German,nom,facile\nespagnol,Spanish,adjectif,dur\n"
    assert pairs_in(save("a.csv", rows)) == [("allemand", "German"), ("espagnol", "Spanish")]


def test_columns_that_are_headed_by_a_language_are_not_turned(save, pairs_in):
    rows = "first,then,fr,en\nfr,en,Oui.,Yes.\nen,fr,Non.,No.\n"
    assert pairs_in(save("a.csv", rows)) == [("Oui.", "Yes."), ("Non.", "No.")]
