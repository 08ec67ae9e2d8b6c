import datetime
import io
import zipfile

import openpyxl
import pytest

from rennet import Error
from rennet.corpus.pairs import Reading

PAIRS = [("Oui.", "Yes."), ("Non.", "No."), ("Merci.", "Thanks.")]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_title_a_margin_and_other_sheets_are_passed_over(save, pairs_in):
    rows = [["Phrases"], [], [None, "English", "French"], *([None, t, s] for s, t in PAIRS)]
    book = workbook(About=[["Read me"]], Hidden=[["a", "b"]], Phrases=rows, Blank=[])
    assert pairs_in(save("A.XLSX", book), way="fr en") == PAIRS


def test_cells_are_read_as_they_are_shown(save, pairs_in):
    rows = [("trois", 3.0), ("vrai", True), ("noël", datetime.date(2024, 12, 25)), ("NA", "null"),
            ("un_x000D_\ndeux", 0.1 + 0.2), ("faute", "#REF!")]  # fmt: skip
    assert pairs_in(save("a.xlsx", workbook(A=rows))) == [
        ("trois", "3"), ("vrai", "TRUE"), ("noël", "2024-12-25"), ("NA", "null"),
        ("un deux", "0.3"),
    ]  # fmt: skip


def test_every_sheet_with_a_header_is_read_in_one_direction(prepare, save):
    book = workbook(
        One=[("fr", "en"), *PAIRS], Two=[("en", "fr"), ("Go.", "Va.")], Notes=[("By", "Tom")]
    )
    split = prepare(save("a.xlsx", book), None, Reading(), seed=1)
    assert sorted(split.train.sources + split.dev.sources) == ["Merci.", "Non.", "Oui.", "Va."]
    assert "left out Notes" in split.report.warnings[0]


def test_several_bare_sheets_must_be_named(save, pairs_in):
    path = save("a.xlsx", workbook(One=PAIRS[:1], Two=PAIRS[1:]))
    with pytest.raises(Error, match=r"One, Two.*a\.xlsx/One"):
        pairs_in(path)
    assert pairs_in("a.xlsx/Two") == PAIRS[1:]
    with pytest.raises(Error, match="no sheet 'Three'"):
        pairs_in("a.xlsx/Three")


def rewritten(book, change):
    with (
        zipfile.ZipFile(io.BytesIO(book)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return file.getvalue()


def test_wrong_dimensions_lose_no_rows(save, pairs_in):
    book = rewritten(workbook(A=PAIRS), lambda sheet: sheet.replace(b"A1:B3", b"A1:A1"))
    assert pairs_in(save("a.xlsx", book)) == PAIRS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook(A=PAIRS)[:2000], "cut off"),
        (rewritten(workbook(A=PAIRS), lambda sheet: sheet[:-200]), "damaged workbook"),
        (workbook(A=[["Oui."], ["Non."]]), "no sheet with two columns"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as .xlsx"),
    ],
    ids=["cut", "damaged", "one column", "xls"],
)
def test_a_workbook_that_cannot_be_read_is_refused(content, message, save, pairs_in):
    with pytest.raises(Error, match=message):
        pairs_in(save("a.xlsx", content))
