import pytest

CORPUS = [
    ("Il voit Tom et Anne en 1980.", "He sees Tom and Anne in 1980."),
    ("Le chat voit Londres et Paris.", "The cat sees London and Paris."),
]


@pytest.mark.parametrize(
    ("line", "wrong", "expected"),
    [
        ("Il voit Zbigniew.", ("Zbigniew", "him"), "He sees Zbigniew."),
        ("Łukasz dort.", ("Łukasz", "Łukasz Łukasz"), "Łukasz sleeps."),
        ("O'Connor voit {x}.", ("O'", ""), "O'Connor sees {x}."),
        ("Il voit 3,5 et 1 500.", ("3,", ""), "He sees 3.5 and 1,500."),
        ("Il voit 7 et 19.", (" and 19", ""), "He sees 7 and 19."),
        ("Il voit -5.", ("-", ""), "He sees -5."),
        ("Il voit 06 12 34 56 78.", ("06 ", ""), "He sees 06 12 34 56 78."),
        ("Il voit 14h30.", ("h30", ""), "He sees 14:30."),
        ("Il voit B12 et iPhone.", ("B12", "B 12"), "He sees B12 and iPhone."),
        ("J. K. Rowling dort.", ("J. K.", "I"), "J. K. Rowling sleeps."),
        ("Il voit 4817.", ("4817", "4817 and 9:00"), "He sees 4817."),
        ("Il voit 500 mg.", (" mg", " o'clock"), "He sees 500 mg."),
        ("Il voit 5 km/h.", ("km/h", "miles"), "He sees 5 km/h."),
        ("Il dort 14 juillet 1989.", ("14 juillet", "in"), "He sleeps July 14, 1989."),
        ("Dr Garnier dort.", ("Garnier", "Barn"), "Dr Garnier sleeps."),
        ("Mme. Chat dort.", ("Mme. Cat", "Mrs. Cat"), "Mme. Chat sleeps."),
        ("Merci Tom.", (" Tom", ""), "Merci Tom."),
        ("Il dort, Chat.", ("Cat", "cat"), "He sleeps, Chat."),
    ],
)
def test_a_lost_name_or_number_goes_through_a_slot(scripted, line, wrong, expected):
    translator = scripted(CORPUS, spoil=lambda text: text.replace(*wrong))
    assert translator.translate(line).text == expected


@pytest.mark.parametrize(
    ("line", "change", "expected"),
    [
        ("Il voit Londres.", ("Londres", "London"), "He sees London."),
        ("Il voit 3,5.", (",", "."), "He sees 3.5."),
        ("Il voit 3.", ("3", "three"), "He sees three."),
        ("Il dort à 14h30.", ("à 14h30.", "at 2:30 p.m."), "He sleeps at 2:30 p.m."),
        ("Il dort à 19 heures.", ("à 19 heures", "at 7"), "He sleeps at 7."),
        ("Il voit trente et 4817.", ("trente", "30"), "He sees 30 and 4817."),
        ("Regarde le chat.", ("Regarde", "Watch"), "Watch the cat."),
    ],
)
def test_what_may_be_translated_is(scripted, line, change, expected):
    assert (
        scripted(CORPUS, spoil=lambda text: text.replace(*change)).translate(line).text == expected
    )


def test_nothing_is_forced_where_the_corpus_translates_capitalised_words(scripted):
    translator = scripted([("Der Hund sieht eine Maus.", "The dog sees a mouse.")], spoil=str.lower)
    assert translator.translate("Die Katze.").text == "Die katze."
