import pytest

from rennet.text.numbers import NumberFormats


@pytest.mark.parametrize(
    ("languages", "source", "expected"),
    [
        (("fr", "en"), "12,500 km", "12.500 km"),
        (("fr", "en"), "1 200 000,50", "1,200,000.50"),
        (("fr", "en"), "3.5 et 1,2,3 et 14.07.1989", "3.5 et 1,2,3 et 14.07.1989"),
        (("de", "en"), "1.000 und 2,5", "1,000 und 2.5"),
        (("en", "de"), "take 2.5 of 1,000", "take 2,5 of 1.000"),
        (("en", "de"), "Take 2.5 mg", "Take 2,5 mg"),
        (("en", "de"), "Python 3.11, version 2.0, 1.5.txt", "Python 3.11, version 2.0, 1.5.txt"),
        (("en", "fr"), "of 1,000.5", "of 1\u202f000,5"),
        (("en", "hi"), "of 1,200,000", "of 12,00,000"),
        (("es", "bzd"), "3,5", "3,5"),
        (("fr", None), "3,5", "3,5"),
    ],
)
def test_separators_follow_the_target_language(languages, source, expected):
    assert NumberFormats(*languages).localised(source, source) == expected


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("le 14 juillet 1989", "on July 14 July 1989.", "on July 14, 1989."),
        ("le 14 juillet 1989", "on 14 1989.", "on July 14, 1989."),
        ("le 14 juillet 1989", "on the 14th of July, 1989.", "on the 14th of July, 1989."),
        ("le 1er mai", "on May 1 May", "on May 1"),
        ("à 20h45", "at 20 45.", "at 20:45."),
        ("à 20 h 45", "at 8:45 p.m.", "at 8:45 p.m."),
        ("à 20 h 45", "at 8:45.", "at 20:45."),
        ("à 8 h 45", "at 8:45.", "at 8:45."),
        ("le 31 février", "on 31 31", "on 31 31"),
    ],
)
def test_a_garbled_date_or_time_is_written_once(source, output, expected):
    assert NumberFormats("fr", "en").localised(output, source) == expected
