from rennet.corpus.pairs import Reading
from rennet.corpus.read import parts_of

NOTES = (
    "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n"
    "#tags column:6\n"
    '"n#8(Lp"\tBasic\tFrench::A1\t"Dis ""oui""."\t"Say ""yes""."\tverbs\n'
    "xYzAbC\tBasic (and reversed card)\tTravel\tNon, merci.\tNo, thanks.\t\n"
)


def test_the_columns_that_anki_marks_are_passed_over(save, pairs_in):
    path = save("deck.txt", NOTES)
    assert pairs_in(path) == [('Dis "oui".', 'Say "yes".'), ("Non, merci.", "No, thanks.")]
    assert pairs_in(path, columns="5,4") == pairs_in(path, reverse=True)
    assert not parts_of(path, Reading())[0].warnings


def test_markup_gets_a_warning(save):
    (part,) = parts_of(save("deck.txt", NOTES.replace("Non", "<b>Non</b>")), Reading())
    assert "HTML" in part.warnings[0]
