import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from rennet import Error
from rennet.scoring import score
from rennet.scoring.metrics import CHRF_PLUS, EXACT, SYMBOL_ERROR, WORD_ERROR
from rennet.scoring.scores import TOKENIZERS

WORDS = st.sampled_from(["a", "cat", "Cat", "sat.", "on", "the", "猫", "m²", ","])
SENTENCES = st.lists(WORDS, max_size=9).map(" ".join)


@given(
    st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=6), st.sampled_from(TOKENIZERS)
)
def test_scores_and_signatures_are_sacrebleus(pairs, tokenizer):
    hypotheses, references = map(list, zip(*pairs, strict=True))
    scores = score(hypotheses, references, tokenize=tokenizer)
    bleu, chrf = sacrebleu.BLEU(tokenize=tokenizer), sacrebleu.CHRF()
    assert scores.bleu == pytest.approx(bleu.corpus_score(hypotheses, [references]).score)
    assert scores.chrf == pytest.approx(chrf.corpus_score(hypotheses, [references]).score)
    assert scores.bleu_signature == str(bleu.get_signature())
    assert scores.chrf_signature == str(chrf.get_signature())


@pytest.mark.parametrize(
    ("language", "reference", "tokenizer"),
    [
        (None, "The cat sleeps.", "13a"),
        (None, "Кошка спит.", "13a"),
        (None, "早上好，你去哪儿？", "zh"),
        (None, "私は学生です。", "char"),
        (None, "แมวกำลังนอน", "char"),
        (None, "고양이가 잔다.", "char"),
        (None, "The character 猫 means a cat.", "13a"),
        ("zh_TW", "執行 git commit --amend", "zh"),
        ("ja", "東京大学", "char"),
        ("zh", "Nǐ hǎo ma?", "13a"),
        ("en", "1234", "13a"),
    ],
)
def test_the_tokeniser_suits_the_language(language, reference, tokenizer):
    assert f"|tok:{tokenizer}|" in score(["x"], [reference], language=language).bleu_signature


def test_exact_match_ignores_spacing_but_not_case():
    assert score(["a  b ", "A b", "c", "d"], ["a b", "a b", "c", "e"]).value(EXACT) == 50


def test_spaced_symbols_count_whole():
    scores = score(["t͡ʃ a t", "d ɔ ɡ"], ["k a t", "d ɔ ɡ"])
    assert (scores.value(WORD_ERROR), scores.value(SYMBOL_ERROR)) == (50, pytest.approx(100 / 6))


def test_unspaced_symbols_are_characters():
    scores = score(["Moskwa", "Nizhny Tagil"], ["Moskva", "Nizhny Tagil"])
    assert (scores.value(WORD_ERROR), scores.value(SYMBOL_ERROR)) == (50, pytest.approx(100 / 18))


def test_tokenised_text_draws_no_warning(caplog):
    assert score(["a b c d ."] * 120, ["a b c d ."] * 120).bleu == pytest.approx(100)
    assert not caplog.records


@pytest.mark.parametrize(
    ("hypotheses", "references", "tokenize", "message"),
    [
        (["a"], ["a", "b"], None, "1 translations for 2 references"),
        ([], [], None, "nothing to score"),
        (["a"], ["a"], "flores200", "13a, intl"),
    ],
)
def test_mistakes_are_named(hypotheses, references, tokenize, message):
    with pytest.raises(Error, match=message):
        score(hypotheses, references, tokenize=tokenize)


@given(st.lists(st.tuples(*[st.text("ab é(.!", max_size=14)] * 2), min_size=1, max_size=4))
def test_chrf_plus_plus_is_sacrebleus(pairs):
    hypotheses, references = map(list, zip(*pairs, strict=True))
    wanted = sacrebleu.corpus_chrf(hypotheses, [references], word_order=2).score
    assert score(hypotheses, references).value(CHRF_PLUS) == pytest.approx(wanted)
