import gzip

import pytest

from rennet import Error
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read

PAIRS = [("Oui, Tom.", "Yes, Tom."), ("Non, Marie.", "No, Mary.")]
SWAPPED = [pair[::-1] for pair in PAIRS]
FRENCH, ENGLISH = ("".join(f"{pair[side]}\n" for pair in PAIRS) for side in (0, 1))


def test_only_a_line_feed_ends_a_line(save, pairs_in):
    files = (
        save("a.fr", "un\rdeux\ntrois\u2028quatre\ncinq\x85\x0csix\n"),
        save("a.en", "1\n2\n3\n"),
    )
    assert pairs_in(*files) == [("un deux", "1"), ("trois quatre", "2"), ("cinq six", "3")]


def test_files_of_different_lengths_are_refused_with_both_counts(save, pairs_in):
    with pytest.raises(Error, match=r"a\.fr has 100 lines, but a\.en has 99"):
        pairs_in(save("a.fr", "oui\n" * 100), save("a.en", "yes\n" * 99))


def test_blank_lines_at_the_end_of_one_file_shift_nothing(save, pairs_in):
    assert pairs_in(save("a.fr", FRENCH + "\n \n"), save("a.en", ENGLISH.strip())) == PAIRS


def test_a_line_blank_on_one_side_is_counted_and_the_rest_stay_in_line(prepare, save, pairs_in):
    files = save("a.fr", "un\n\u00a0\ntrois\nquatre\n"), save("a.en", "one\ntwo\nthree\nfour\n")
    assert pairs_in(*files) == [("un", "one"), ("trois", "three"), ("quatre", "four")]
    assert read(files, keep_empty=True).sources == ["un", "", "trois", "quatre"]
    account = prepare(files, None, Reading(), seed=1).report
    assert account.counts() == {"read": 4, "training": 2, "dev": 1, "empty side": 1}
    assert [(pair.line, pair.target) for pair in account.dropped] == [(2, "two")]


@pytest.mark.parametrize(
    "names",
    ["a.fr a.en", "a.FR a.EN", "a.fr.txt a.en.txt", "a_fr.txt a_en.txt", "French.txt English.txt",
     "fr/a.txt en/a.txt", "a.fr-en.fra a.fr-en.eng"],
)  # fmt: skip
def test_names_show_the_languages(names, save, pairs_in):
    files = [save(name, text) for name, text in zip(names.split(), (FRENCH, ENGLISH), strict=True)]
    corpus = read(files)
    assert (corpus.source_language, corpus.target_language) == ("fr", "en")
    assert pairs_in(*files, way="en fr") == pairs_in(*files, reverse=True) == SWAPPED


@pytest.mark.parametrize("names", ["a.src a.tgt", "one.txt two.txt", "a.in a.out", "a b"])
def test_other_names_leave_the_order_as_given(names, save, pairs_in):
    files = [save(name, text) for name, text in zip(names.split(), (FRENCH, ENGLISH), strict=True)]
    assert read(files).source_language is None
    assert pairs_in(*files, way="en fr") == PAIRS


def test_tabs_do_not_make_a_table_of_a_file_that_is_named_as_a_side(save, pairs_in):
    assert pairs_in(save("a.fr", "1\tun\n"), save("a.en", "1\tone\n")) == [("1 un", "1 one")]


def test_a_prefix_needs_a_direction(save, pairs_in):
    save("data/train.fr.gz", gzip.compress(FRENCH.encode()))
    save("data/train.en", ENGLISH)
    save("data/train.ids", "1\n2\n")
    with pytest.raises(Error, match=r"has en, fr\. Say which"):
        pairs_in("data/train")
    assert pairs_in("data/train", way="fr en") == PAIRS
    assert pairs_in("data/train", way="en fr") == SWAPPED
    assert read("data/train", Reading(source_language="fr")).target_language == "en"


@pytest.mark.parametrize(
    ("prefix", "endings"), [("fr-en/a", "fr en"), ("a.fr-en", "fr en"), ("a", "src tgt")]
)
def test_a_prefix_may_show_its_direction(prefix, endings, save, pairs_in):
    for ending, text in zip(endings.split(), (FRENCH, ENGLISH), strict=True):
        save(f"{prefix}.{ending}", text)
    assert pairs_in(prefix) == PAIRS
    assert pairs_in(prefix, reverse=True) == SWAPPED


def test_a_dev_prefix_follows_the_training_data(prepare, save):
    files = save("a.fr", FRENCH), save("a.en", ENGLISH)
    save("dev.fr", "Merci.\n"), save("dev.en", "Thanks.\n")
    assert prepare(files, "dev", Reading(), seed=1).dev.sources == ["Merci."]
    assert prepare(files, "dev", Reading(reverse=True), seed=1).dev.sources == ["Thanks."]


def test_sides_saved_by_a_spreadsheet_lose_its_quotes(save, pairs_in):
    files = (
        save("fr.csv", '"Oui, Tom."\r\nNon.\r\n'),
        save("en.csv", '"Yes, Tom."\r\n"""No."""\r\n'),
    )
    assert pairs_in(*files) == [("Oui, Tom.", "Yes, Tom."), ("Non.", '"No."')]


def test_one_name_is_enough_where_the_user_speaks_of_its_language(save, pairs_in):
    assert pairs_in(save("English.txt", ENGLISH), save("mine.txt", FRENCH), way="fr en") == PAIRS


def test_files_that_are_listed_language_by_language_are_refused(save, pairs_in):
    french, english = ([save(f"{name}.{end}", text) for name in "ab"]
                       for end, text in (("fr", FRENCH), ("en", ENGLISH)))  # fmt: skip
    with pytest.raises(Error, match=r"a\.fr and b\.fr are in one language"):
        pairs_in(*french, *english)
    assert pairs_in("a.fr", "a.en", "b.fr", "b.en") == 2 * PAIRS
    assert pairs_in(*french) == [(source, source) for source, _ in PAIRS]
