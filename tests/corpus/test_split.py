import csv
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rennet import Error
from rennet.corpus.clean import clean
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read_pairs
from rennet.corpus.split import split_pairs


def split(pairs, dev=None, seed=1, **options):
    raw = read_pairs(pairs, dev, Reading(), **options)
    clean(raw.statistics)
    return split_pairs(raw, seed)


def numbered(count):
    return [(f"Voici la phrase {n}.", f"Here is sentence {n}.") for n in range(count)]


def shared(result):
    def keys(texts):
        return {"".join(text.casefold().split()) for text in texts}

    train, dev = result.train, result.dev
    return (keys(train.sources) & keys(dev.sources)) | (keys(train.targets) & keys(dev.targets))


@pytest.mark.parametrize(("pairs", "dev"), [(2, 1), (20, 1), (1000, 50), (25_000, 1000)])
def test_a_twentieth_is_held_out_up_to_a_thousand(pairs, dev):
    assert split(numbered(pairs)).report.counts() == {
        "read": pairs,
        "training": pairs - dev,
        "dev": dev,
    }


def test_the_seed_alone_decides():
    assert split(numbered(200)).dev == split(numbered(200)).dev != split(numbered(200), seed=2).dev


def test_sentences_that_differ_in_case_spacing_or_composition_stay_together():
    pairs = []
    for n in range(150):
        pairs += [(f"Été {n} !", f"Summer {n}!"), (f"e\u0301té\u202f{n}!", f"Summertime {n}!")]
        pairs += [(f"Estival {n} !", f"SUMMERTIME  {n} !")]
    result = split(pairs)
    assert len(result.dev) == 21
    assert len(result.train) == 450 - 21
    assert len({text.strip("! ").split()[-1] for text in result.dev.sources}) == 7


def test_a_giant_group_gives_up_a_few_pairs():
    chain = [(f"phrase {(n + 1) // 2}", f"sentence {n // 2}") for n in range(400)]
    random.Random(1).shuffle(chain)
    result = split(chain)
    assert len(result.dev) == 20
    assert not shared(result)
    assert 0 < result.report.counts()["overlaps dev"] <= 40


def test_labels_are_shared_between_training_and_dev():
    pairs = [(f"Avis numéro {n}", ("good", "bad")[n % 2]) for n in range(200)]
    assert split(pairs).report.counts() == {"read": 200, "training": 190, "dev": 10}
    given_dev = split(pairs, [("Autre avis", "good"), ("avis numéro 3", "bad")])
    assert given_dev.report.counts() == {"read": 202, "training": 199, "dev": 2, "overlaps dev": 1}


def test_two_pairs_that_share_a_sentence_still_train():
    result = split([("Va !", "Go."), ("Allez !", "Go.")])
    assert len(result.train) == len(result.dev) == 1


def test_a_given_dev_set_is_kept_and_training_makes_way():
    dev = [("VOICI la phrase 3.", "Other."), ("Autre.", "here is sentence 4 ."), ("", "Blank.")]
    result = split(numbered(10), dev)
    assert result.dev.sources == ["VOICI la phrase 3.", "Autre."]
    assert result.report.counts() == {
        "read": 13, "training": 8, "dev": 2, "empty side": 1, "overlaps dev": 2,
    }  # fmt: skip


def test_words_that_sound_alike_do_not_overlap():
    words = ["vert", "verre", "mer", "chat", "chien", "table", "porte", "lune"]
    sounds = ["v ɛ ʁ", "v ɛ ʁ", "m ɛ ʁ", "ʃ a", "ʃ j ɛ̃", "t a b l", "p ɔ ʁ t", "l y n"]
    result = split(zip(words, sounds, strict=True), [("vers", "v ɛ ʁ"), ("Mer", "m ɛ ʁ")])
    assert [pair.source for pair in result.report.dropped] == ["mer"]


@pytest.mark.parametrize(
    ("pairs", "dev", "message"),
    [([], None, "no data"), (numbered(1) * 3, None, "repeat: 2"),
     (numbered(3), [("a", "")], "for dev"),
     (numbered(3), numbered(3), "--dev other sentences")],
)  # fmt: skip
def test_too_few_pairs_are_refused_with_the_account(pairs, dev, message):
    with pytest.raises(Error, match=message):
        split(pairs, dev)


def test_each_dropped_pair_is_written_with_its_place_and_reason(save):
    rows = [
        *numbered(30),
        ("=1+1", ""),
        numbered(1)[0],
        ("a " * 600, "b " * 600),
        ('"Oui', "@ho " * 50),
    ]
    result = split(save("a.tsv", "".join(f"{source}\t{target}\n" for source, target in rows)))
    result.report.write_dropped(file := io.BytesIO())
    table = list(csv.reader(io.StringIO(file.getvalue().decode("utf-8-sig")), "excel-tab"))
    assert [row[:3] for row in table] == [
        ["file", "line", "reason"], ["a.tsv", "31", "empty side"], ["a.tsv", "32", "repeat"],
        ["a.tsv", "33", "too long"], ["a.tsv", "34", "length ratio"],
    ]  # fmt: skip
    assert (table[1][3], table[4][3], table[4][4][:4]) == ("'=1+1", '"Oui', "'@ho")


def test_lengths_are_judged_against_this_corpus():
    pairs = [("word " * 2 * n, "字" * 2 * n) for n in range(1, 60)] + [("words " * 20, "字" * 120)]
    assert [pair.line for pair in split(pairs).report.dropped] == [60]


def test_a_preset_rewrites_before_cleaning():
    def rewrite(source, target):
        return None if "7" in source else (source.lower(), target.lower())

    seen = []
    pairs = [*numbered(10), ("VOICI LA PHRASE 1.", "Here is sentence 1.")]
    result = split(pairs, rewrite=rewrite, progress=seen.append)
    assert [pair.reason for pair in result.report.dropped] == ["outside the preset", "repeat"]
    assert result.train.sources[0].islower()
    assert seen[-1] == 11


@given(st.lists(st.tuples(*[st.text("abAB ", max_size=3)] * 2), max_size=80), st.integers(0, 9))
def test_every_pair_is_accounted_for_and_none_leaks(pairs, seed):
    result = split(pairs + numbered(2), seed=seed)
    counts = result.report.counts()
    assert counts.pop("read") == len(pairs) + 2 == sum(counts.values())
    assert len(result.train) + len(result.dev) + len(result.report.dropped) == len(pairs) + 2
    assert len(result.train) and len(result.dev) and not shared(result)


def sentences(count):
    lengths = random.Random(1)
    sizes = [lengths.randint(3, 30) for _ in range(count)]
    return [
        (f"{n} " + "mot " * size, f"{n} " + "word " * (size + n % 3))
        for n, size in enumerate(sizes)
    ]


def test_a_slip_is_found_near_its_line():
    sources, targets = map(list, zip(*sentences(400), strict=True))
    assert split(zip(sources, targets, strict=True)).report.warnings == []
    targets.insert(300, targets.pop(250))
    (warning,) = split(zip(sources, targets, strict=True)).report.warnings
    assert abs(int(warning.split("near line ")[1].split(".")[0]) - 251) <= 3
    assert "one line above" in warning
