import pytest

from rennet.text.postprocessing import without_loops


@pytest.mark.parametrize(
    ("output", "source", "expected"),
    [
        ("Cat cat cat cat.", "Chat.", "Cat."),
        ("I know, I know, I know, I know it.", "Je le sais.", "I know it."),
        ("la la la la la la la la", "la la la la", "la la la la"),
        ("Very, very, very good.", "Très, très, très bon.", "Very, very, very good."),
        ("Hahahahahahahahahaha!", "Ha !", "Haha!"),
        ("He had had 1 000 000 000 cats.", "Un milliard.", "He had had 1 000 000 000 cats."),
    ],
)
def test_only_repeats_that_the_source_lacks_are_cut(output, source, expected):
    assert without_loops(output, source) == expected


def test_a_loop_costs_confidence(scripted):
    looped = scripted(spoil=lambda _: "Dog dog dog dog dog.").translate("Chien.")
    assert looped.text == "Dog."
    assert looped.confidence < scripted().translate("Chien.").confidence / 2
