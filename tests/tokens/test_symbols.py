from unicodedata import normalize

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rennet.config import Text
from rennet.tokens.reserved import UNKNOWN
from rennet.tokens.symbols import cut_for
from rennet.tokens.vocabulary import learn_vocabulary

SYMBOLS = Text(units="symbols", copying=False)


def learn(*entries):
    return learn_vocabulary(entries, SYMBOLS, "target")


@pytest.mark.parametrize(
    ("entries", "cut"),
    [
        (["t͡ʃ a t", "k a"], "spaces"),
        (["zhong1 guo2", "guo2 jia1"] * 30, "spaces"),
        (["diễn tấu", "đường phố"], "letters"),
        (["山田 太郎", "김 민수"], "letters"),
        ([f"Anna Name{n % 600}" for n in range(20_000)], "letters"),
        (["눈물"], "letters"),
        ([normalize("NFD", "눈물")], "characters"),
    ],
)
def test_how_entries_are_cut(entries, cut):
    assert cut_for(entries) == cut


def test_spaced_symbols_stay_whole():
    vocabulary = learn("t͡ʃ aː t", "k aː t")
    (pieces,) = vocabulary.encode(["k  aː t͡ʃ"])
    assert vocabulary.surfaces(pieces) == [" k", " aː", " t͡ʃ"]


def test_an_unseen_hangul_syllable_is_spelt_in_seen_letters():
    vocabulary = learn("한", "굴")
    (pieces,) = vocabulary.encode(["군할"])
    assert len(pieces) == 6
    assert vocabulary.surfaces(pieces) == [" ", "", "군", "", "", "할"]


@given(st.text("aeễę̣̂́ß-한그ㄱがかকো中", min_size=1, max_size=12))
@example("ą́ễ")
def test_letters_come_back_as_they_went_in(text):
    text = normalize("NFC", text)
    vocabulary = learn(text)
    (pieces,) = vocabulary.encode([text])
    assert vocabulary.decode(pieces) == text
    assert vocabulary.spell(text) == vocabulary.surfaces(pieces)


def test_new_letters_are_unknown_until_the_vocabulary_is_extended():
    old = learn("ab")
    new = old.extended(["þa"])
    assert old.encode(["þa"])[0][0] == UNKNOWN
    assert new.encode(["ab"]) == old.encode(["ab"])
    assert new.decode(new.encode(["þa"])[0]) == "þa"
