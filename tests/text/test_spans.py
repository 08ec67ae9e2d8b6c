import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import rennet
from rennet.tokens.reserved import SLOTS

CODE = [
    "%1$d", "%(n)s", "%.2f", "%1", "{name}", "{{user.name}}", "${X}", "$HOME", "[X6X]", "&amp;",
    "{n, number, {chat}}", "https://exemple.fr/a_(b)?c=1&d=é#e", "<x2/>",
    "tom.b+c@exemple.fr", "/usr/bin/env", "--dry-run", "snake_case", "`le chat`", "notes.txt",
    "%<PRIu64>", "100%%", "-5 °C", "R&B", ":count", "config.yaml", "boutique.example.ca",
    "src/main.rs", ".gitignore", "$t(common.file)",
    "🙂", "👨‍👩‍👧", "🇫🇷", "👍🏽", "7️⃣", "Привет мир", "你好", "→", "\ufdd3", "\ufffc",
]  # fmt: skip
HABITS = {
    "faithful": {},
    "drops": {"spoil": lambda text: regex.sub(f" ?[{SLOTS}]", "", text)},
    "repeats": {"spoil": lambda text: regex.sub(f"[{SLOTS}]", r"\g<0> \g<0>", text) + SLOTS[7]},
    "reverses": {"spoil": lambda text: " ".join(text.split()[::-1])},
    "silent": {"spoil": lambda _: ""},
    "two slots": {"slots": SLOTS[:2]},
    "no slots": {"slots": ""},
    "no attention": {"slots": "", "attends": False},
}


@pytest.fixture(scope="module")
def translators(scripted):
    return {name: scripted(**conventions) for name, conventions in HABITS.items()}


@pytest.mark.parametrize("span", CODE)
@pytest.mark.parametrize("habit", ["faithful", "drops", "repeats", "no slots", "no attention"])
def test_a_span_comes_through_in_its_place(translators, habit, span):
    translator = translators[habit]
    assert translator.translate(f"Il voit {span} et court.").text == f"He sees {span} and runs."
    assert regex.fullmatch(f"Il voit ([{SLOTS}] )?et court.", translator._pipeline.raw.read[-1])


@pytest.mark.parametrize("habit", HABITS)
@given(spans=st.lists(st.sampled_from(CODE), unique=True, max_size=12), chance=st.randoms())
def test_every_span_survives_once(translators, habit, spans, chance):
    words = [*spans, "Le", "chat", "dort.", "Il", "voit,", "CHIEN", "<b>", "</b>"]
    chance.shuffle(words)
    line = " ".join(words)
    found = translators[habit].translate(line, n_best=2)
    for each in (found, *found.alternatives):
        assert all(each.text.count(span) == line.count(span) for span in [*spans, "<b>", "</b>"])
        assert set(each.text) & set(SLOTS) <= set(line)
        assert (each.text.find("<b>") < each.text.find("</b>")) == (
            line.find("<b>") < line.find("</b>")
        )


@pytest.mark.parametrize("habit", HABITS)
@given(
    st.text(st.characters(exclude_characters="\n") | st.sampled_from("a A.,«<>{}%\r\u2028\ufdd0"))
)
def test_any_line_gives_one_line(translators, habit, line):
    found = translators[habit].translate(line, attention=True)
    assert len(f"{found.text}.".splitlines()) == 1
    assert 0 <= found.confidence <= 1


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Le <b>chat</b> <i>noir</i> dort.", "The <i>black</i> <b>cat</b> sleeps."),
        (
            "Le <a href='>'><b>chat</b> noir</a> dort.",
            "The <a href='>'>black <b>cat</b></a> sleeps.",
        ),
        ("<b>Le chat</b> dort.", "<b>The cat</b> sleeps."),
        ("Il voit <b>{x}</b>.", "He sees <b>{x}</b>."),
        ("Il <b>dort. Il</b> court.", "He <b>sleeps. He</b> runs."),
        ("Le <b>ch</b>at dort.", "The <b>cat</b> sleeps."),
        ("Le chi\u00aden dort (et court).", "The dog sleeps (and runs)."),
        ("Il voit **le chien** et court🙂.", "He sees **the dog** and runs🙂."),
        ("Il voit %d/%d chien(s).", "He sees %d/%d dog(s)."),
        ("Il voit https://a.fr/b, et www.c.fr.", "He sees https://a.fr/b, and www.c.fr."),
        ("Il voit 25/12/2026 et/ou 3,5€.", "He sees 25/12/2026 and/ou 3.5€."),
        (
            "Il voit [le chat](https://a.fr/b) et court.",
            "He sees [the cat](https://a.fr/b) and runs.",
        ),
        ("Il voit <img src=a> et court.", "He sees <img src=a> and runs."),
        ("IL VOIT {name}.", "HE SEES {name}."),
    ],
)
def test_placement_and_spacing(translators, line, expected):
    assert translators["faithful"].translate(line).text == expected


def test_tags_stay_nested_and_unnumbered_arguments_in_turn(translators):
    found = (
        translators["reverses"].translate("Il <a>voit <b>le</b> %s</a> et <c>dit %d</c> là").text
    )
    assert regex.search("<a>.*<b>.*</b>.*</a>", found)
    assert regex.search("<c>[^<]*</c>", found)
    assert found.index("%s") < found.index("%d")


def test_what_the_corpus_translates_is_left_to_the_model(scripted):
    translator = scripted([("<pl> ne+ka chat", "cats")] * 3)
    translator.translate("<pl> ka+ne")
    assert translator._pipeline.raw.read == ["<pl> ka+ne"]


def test_a_line_in_an_unknown_script_is_kept_but_not_trusted(translators):
    found = translators["faithful"].translate("Привет, мир!")
    assert found.text == "Привет, мир!"
    assert found.confidence < 0.1


def test_a_run_that_is_no_word_never_reaches_the_model(scripted):
    translator = scripted()
    assert translator.translate("a" * 100_000).text == "a" * 100_000
    assert not translator._pipeline.raw.read


def test_a_slot_that_the_model_glues_to_a_word_is_set_apart(scripted):
    translator = scripted(spoil=lambda text: regex.sub(f" ([{SLOTS}]) ", r"\1", text))
    assert translator.translate("Il voit {x} et court.").text == "He sees {x} and runs."


def test_a_sign_that_is_a_letter_opens_no_placeholder(scripted):
    translator = scripted([(f"${word} kbyr", "big") for word in ("ms", "Er", "jr", "rq", "kl")])
    translator.translate("$hr kbyr")
    assert translator._pipeline.raw.read == ["$hr kbyr"]


def test_a_sign_between_two_words_keeps_them_apart_for_the_model(scripted):
    translator = scripted()
    assert translator.translate("Tom & Anne.").text == "Tom & Anne."
    assert translator._pipeline.raw.read == [f"Tom {SLOTS[0]} Anne."]


def test_a_ligature_is_read_as_its_letters(scripted):
    assert scripted().translate("Il voit le ﬁls.").text == "He sees the fils."


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Il voit [X8X]le chien[X14X] et court.", "He sees [X8X]the dog[X14X] and runs."),
        ("Le chat [X8X]noir[X14X] dort.", "The [X8X]black[X14X] cat sleeps."),
        ("Le chat dort<x1/>.", "The cat sleeps<x1/>."),
        ("Le <x0/><x1/>chat<x2/><x3/> dort.", "The <x0/><x1/>cat<x2/><x3/> sleeps."),
        ("[X0X]Le chat dort.[X9X]", "[X0X]The cat sleeps.[X9X]"),
        ("Il voit [X8X] et <x1/>.", "He sees [X8X] and <x1/>."),
        ("Il voit le chien%s et {n}chat.", "He sees the dog%s and {n}cat."),
    ],
)
def test_a_code_that_touches_a_word_gains_no_space(scripted, line, expected):
    assert scripted().translate(line).text == expected


def test_neighbouring_pairs_of_tags_that_swap_each_keep_their_word():
    found = rennet.load().translate("Mon <b>chat</b> <i>noir</i> dort.")
    assert found.text in {f"My <i>black</i> <b>cat</b> {end}." for end in ("sleeps", "is sleeping")}
