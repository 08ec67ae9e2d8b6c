import pytest
from scripted import CORPUS

from rennet.text.lexicon import Lexicon
from rennet.text.marks import paired_marks

PHRASES = Lexicon(words={"chat": ("chat", 9, "cat", 0.9)})  # a model that has one knows phrases
QUOTING = CORPUS + [(f"Il dit « {n} ».", f'He says "{n}".') for n in range(3)]
TEACHING = [(f"Il voit ({n}) « le chat ».", f'He sees ({n}) "the cat".') for n in range(30)]


@pytest.mark.parametrize(
    ("line", "read", "expected"),
    [
        ("“Le chat dort.”", ["Le chat dort."], "“The cat sleeps.”"),
        ("'Le chat dort.'", ["Le chat dort."], "'The cat sleeps.'"),
        (
            "Il dit « chat » et « chien ».",
            ["Il dit chat et chien."],
            "He says « cat » and « dog ».",
        ),
        ("Il (le chat) dort.", ["Le chat.", "Il dort."], "He (the cat) sleeps."),
        ("Le chat [noir] dort.", ["noir", "Le chat dort."], "The cat [black] sleeps."),
        ("Le chat — noir — dort.", ["noir", "Le chat dort."], "The cat — black — sleeps."),
        ("Il dort. (Il court.)", ["Il court.", "Il dort."], "He sleeps. (He runs.)"),
        (
            "Il voit (le chat (noir)).",
            ["noir", "Le chat.", "Il voit."],
            "He sees (the cat (black)).",
        ),
        ("a) Il dort.", ["Il dort."], "a) He sleeps."),
        ("B. Il dort.", ["Il dort."], "B. He sleeps."),
        ("- [x] (iv) Il dort.", ["Il dort."], "- [x] (iv) He sleeps."),
        ("2.1 Il dort.", ["Il dort."], "2.1 He sleeps."),
        ("M. Dupont dort.", ["M. Dupont dort."], "M. Dupont sleeps."),
        ("MARIE : Il dort.", ["Il dort."], "MARIE : He sleeps."),
        ("CHAT : Il dort.", ["chat", "Il dort."], "CAT: He sleeps."),
        ("Le chat.......... 5", ["Le chat."], "The cat.......... 5"),
        ("Le chat . . . . . 5", ["Le chat."], "The cat . . . . . 5"),
        ("\u200f- Le ch\u00adat d\u200bort.", ["Le chat dort."], "- The cat sleeps."),
        ("Le chat\u2011chien dort.", ["Le chat-chien dort."], "The cat-dog sleeps."),
        ("N/A", [], "N/A"),
    ],
)
def test_structure_is_carried_around_the_model(scripted, line, read, expected):
    translator = scripted(lexicon=PHRASES)
    assert translator.translate(line).text == expected
    assert translator._pipeline.raw.read == read


def test_a_model_that_knows_no_phrases_reads_a_short_aside_in_its_sentence(scripted):
    translator = scripted()
    assert translator.translate("Le chat (noir) dort.").text == "The (black) cat sleeps."
    assert translator._pipeline.raw.read == ["Le chat noir dort."]


def test_placeholders_in_and_around_an_aside_keep_their_order(scripted):
    translator = scripted(lexicon=PHRASES, spoil=lambda text: " ".join(text.split()[::-1]))
    text = translator.translate("Il voit %s (le chat %d) et court").text
    assert text.index("%s") < text.index("%d")
    assert text.count("(") == text.count(")") == 1


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("« Il dort. »", '"He sleeps."'),
        ("Il dit « chat » et court.", 'He says "cat" and runs.'),
        ("« Il dort. Il court. »", '"He sleeps. He runs."'),
        ("“Il dort.”", "“He sleeps.”"),
    ],
)
def test_quotes_are_written_as_the_targets_write_them(scripted, line, expected):
    assert scripted(QUOTING).translate(line).text == expected


def test_marks_that_the_corpus_teaches_are_read_until_the_model_loses_one(scripted):
    faithful, careless = scripted(TEACHING), scripted(TEACHING, spoil=lambda t: t.replace(")", ""))
    for translator in (faithful, careless):
        assert translator.translate("Il voit (chien) le chat.").text == "He sees (dog) the cat."
    assert faithful._pipeline.raw.read == ["Il voit (chien) le chat."]
    assert careless._pipeline.raw.read[-1] == "Il voit chien le chat."


@pytest.mark.parametrize("text", ["l'eau d'été", "f(x) a[0]", '5" sur 7"', "1) un 2) deux", "()"])
def test_what_only_looks_like_a_pair_is_none(text):
    assert paired_marks(text) == []


def test_deep_brackets_are_no_trouble(scripted):
    line = "(" * 3000 + "chat" + ")" * 3000
    assert scripted(lexicon=PHRASES).translate(line).text == line.replace("chat", "cat")


@pytest.mark.parametrize(("gap", "expected"), [("", "你好。再见。"), (" ", "你好。 再见。")])
def test_sentences_are_spaced_as_the_targets_space_them(scripted, gap, expected):
    chinese = {"Bonjour.": "你好。", "Bonsoir.": "再见。"}
    corpus = [*chinese.items(), *[("Bonjour. Bonsoir.", f"你好。{gap}再见。")] * 2] * 3
    assert scripted(corpus, spoil=chinese.get).translate("Bonjour. Bonsoir.").text == expected
