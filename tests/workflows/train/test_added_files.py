"""Further files as people save them. All text here is model-written."""

import random
import unicodedata

import pytest

import rennet
from rennet.corpus.pairs import Reading
from rennet.text.lexicon import Lexicon
from rennet.workflows.train.additions import AddedFiles, read_additions
from rennet.workflows.train.materials import Materials


@pytest.fixture
def added(tmp_path, pairs, split_of):
    def read(option, *texts, main=pairs[:200], dev=pairs[390:], suffix=".txt"):
        paths = [tmp_path / f"{number}{suffix}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        split = split_of(main, dev)
        found = read_additions(AddedFiles(**{option: paths}), split, Reading(), "sentences")
        (one,) = Materials(split, *found).additions
        return (
            one.sources + one.targets
            if one.is_monolingual
            else list(zip(one.sources, one.targets, strict=True))
        )

    return read


def lift(*entries):
    return f"<lift>{''.join(f'<entry>{entry}</entry>' for entry in entries)}</lift>"


def form(language, text, tag="form"):
    return f'<{tag} lang="{language}"><text>{text}</text></{tag}>'


EXAMPLE = "Le loup voit un chat, un chien", "The wolf sees a cat, a dog"
SCRIPTS = lift(
    "<lexical-unit>"
    + form("fr-Zxxx-x-audio", "loup.wav") + form("fr-fonipa", "ʁəɥɲ") + form("fr", "loup")
    + "</lexical-unit><sense>" + form("en", "wolf", "gloss") + "<example>" + form("fr", EXAMPLE[0])
    + f'<translation type="Literal translation">{form("en", "the wolf see.3SG")}</translation>'
    + f'<translation type="Free translation">{form("en", EXAMPLE[1])}</translation>'
    + "</example></sense>"
)  # fmt: skip


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("\\lx chat\n\\ge cat\n\\lx chien\n\\ge dog\n\\lx le\n\\gn the", "chat=cat chien=dog"),
        ("\\lx loup\n\\de wild dog\n\\ge wolf", "loup=wolf loup=wild_dog"),
        ("\\lx_Fre loup2\n\\g grey.wolf\n\\lx il\n\\g 3SG.M\n\\lx =ci\n\\g here", "loup=grey_wolf"),
        ("\\lx chat\n\\ge ***\n\\xv un chat\n\\xe a cat\n\\lx loup\n\\xe a wolf", "un_chat=a_cat"),
        ("chat\t1. cat 2. tomcat.\nloup\tn. wolf (grey).\n", "chat=cat chat=tomcat loup=wolf"),
        ("mille\t1,000\nOui, merci.\tYes, thanks.\n", "mille=1,000 Oui,_merci.=Yes,_thanks."),
        ("chat\tn\tcat\nloup\tn\twolf\nvoit\tv\tsees\n", "chat=cat loup=wolf voit=sees"),
        ("Headword\tGloss\nchat\tcat\n", "chat=cat"),
        ("Headword\tPOS\tGloss\nchat\tn\tcat\nloup\tn\twolf\n", "chat=cat loup=wolf"),
    ],
)
def test_a_dictionarys_notation_is_no_part_of_its_senses(added, text, entries):
    assert added("words", text) == [tuple(e.replace("_", " ").split("=")) for e in entries.split()]


def test_lift_is_read_in_the_corpuss_writing_system_with_whole_examples(added):
    assert added("words", SCRIPTS) == [("loup", "wolf"), EXAMPLE]


def test_a_dictionary_may_be_two_aligned_files(added):
    assert added("words", "chat\nloup\n", "cat\nwolf\n") == [("chat", "cat"), ("loup", "wolf")]


def test_an_explanation_is_not_forced_into_sentences():
    lexicon = Lexicon().with_dictionary([("rainette", "a small green frog"), ("orge", "barley")])
    assert list(lexicon.terms) == ["orge"]
    assert lexicon.look_up("rainette").translation == "a small green frog"


def test_extra_pairs_may_have_a_column_of_references(added, pairs):
    rows = "".join(f"MAT 1:{n}\t{s}\t{t}\n" for n, (s, t) in enumerate(pairs[200:240]))
    assert added("extra", rows) == pairs[200:240]


@pytest.mark.parametrize("label", ["{} ", "{}. ", "MAT 1:{}\t", "\\p\n\\s Title\n\\v {} "])
def test_the_numbers_of_verses_are_taken_off(added, pairs, label):
    texts = [target for _, target in pairs[200:240]]
    text = "".join(f"{label.format(n)}{text}\n" for n, text in enumerate(texts, 1))
    assert added("monolingual", text) == texts


def test_lines_without_stops_stay_apart_and_an_endless_one_is_cut(added, pairs):
    texts = [
        f"{a[1][:-1]} and {b[1][:-1].lower()}"
        for a, b in zip(pairs[200:230], pairs[230:260], strict=True)
    ]
    assert added("monolingual", "The wolf\n\n" + "\n".join(texts))[1:] == texts
    parts = added("monolingual", ", ".join(texts))
    assert " ".join(parts) == ", ".join(texts) and max(map(len, parts)) < 500


def test_accents_are_composed_as_the_main_corpuss_are(added, pairs):
    marked = [(s, t.replace("e", "ë").replace("a", "ã").replace("o", "ò")) for s, t in pairs]
    texts = [target for _, target in marked[200:240]]
    apart = unicodedata.normalize("NFD", "\n".join(texts))
    assert added("monolingual", apart, main=marked[:200]) == texts


def test_a_script_of_thousands_of_letters_is_known(added, pairs):
    chance = random.Random(1)
    texts = ["".join(chr(0x4E00 + chance.randrange(2000)) for _ in range(9)) for _ in range(240)]
    main = [(source, text) for (source, _), text in zip(pairs[:200], texts, strict=False)]
    assert added("monolingual", "\n".join(texts[200:]), main=main) == texts[200:]
    assert added("words", "青蛙\tloup\n", main=main) == [("loup", "青蛙")]
    with pytest.raises(rennet.Error, match="looks like neither"):
        added("monolingual", "Привет, мир. Как дела?", main=main)


def test_the_dev_set_is_left_out_however_it_is_joined_or_cut(added, pairs):
    rest = pairs[210:390] + pairs[390:399]
    verses = [
        "\t".join(map(" ".join, zip(*rest[n : n + 3], strict=True))) for n in range(0, 189, 3)
    ]
    found = added("extra", "\n".join(verses))
    assert len(found) > 150 and not set(found) & set(pairs[390:])
    two = " ".join(target for _, target in pairs[300:302])
    assert added("monolingual", f"{two}\n{pairs[302][1]}", dev=[("Oui.", two)]) == [pairs[302][1]]


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("monolingual", "{pairs}", "two columns of text. .* --extra"),
        ("monolingual", "{sources}\n{targets}", "has both the source language and the target"),
        ("monolingual", "{by_turns}", "has both the source language and the target"),
        ("monolingual", "{{\\rtf1 The cat.\\par}}", "a document or an archive"),
        (
            "words",
            "\\lx été\n\\ge summer\n".encode("cp1252"),
            r"not UTF-8 text. Save it as UTF-8\.$",
        ),
    ],
)
def test_a_refusal_names_the_cause_and_a_cure_that_works(added, pairs, option, text, message):
    sources, targets = ("\n".join(side) for side in zip(*pairs[200:300], strict=True))
    rows = "\n".join(map("\t".join, pairs[200:300]))
    if isinstance(text, str):
        text = text.format(
            pairs=rows, sources=sources, targets=targets, by_turns=rows.replace("\t", "\n")
        )
    with pytest.raises(rennet.Error, match=message):
        added(option, text)
