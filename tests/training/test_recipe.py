"""What is read off a corpus, and what the rule makes of it."""

import pytest

from rennet.config import Budget
from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import Profile
from rennet.presets import leaves_shape_free, resolve
from rennet.training.data.examples import joined_pairs
from rennet.training.recipe import Rule, Speed

CAPTIONS = Profile(pairs=30_000, job="sentences", target_pieces=450_000, fold="")


def chosen(minutes, overrides=None, profile=CAPTIONS, power=1):
    rule = Rule(
        profile, Budget(minutes=minutes), Speed(power * 1e6), leaves_shape_free(overrides or {})
    )
    settings = resolve(overrides or {}, rule.settings)
    return settings, {line.split()[0] for line in rule.explained(settings)}


@pytest.mark.parametrize(
    ("source", "target", "job"),
    [
        ("chat", "ʃ a", "words"),
        ("ʃ a t o", "château", "words"),
        ("ba con gà", "ɓ aː ˧˧ k ɔ n ˧˧ ɣ aː ˨˩", "words"),
        ("Москва", "Moskva", "words"),
        ("Le chat dort.", "The cat sleeps.", "sentences"),
        ("ouvrir le fichier", "open the file", "sentences"),
        ("你去哪儿", "where are you going", "sentences"),
        ("ฉันชอบกินข้าว", "我喜欢吃饭。", "sentences"),
        ("明日は学校に行かない", "我明天不去学校上课", "sentences"),
        ("open the file", "打开 文件", "sentences"),
        ("वह आया।", "He came", "sentences"),
        ("Schwarzenegger", "施瓦辛格", "words"),
    ],
)
def test_word_lists_are_told_from_sentences_and_never_copy(source, target, job):
    profile = Profile.of(Corpus([source] * 5, [target] * 5))
    text = chosen(1, profile=profile)[0].text
    assert profile.job == job
    assert (text.units, text.copying) == (
        ("symbols", False) if job == "words" else ("subwords", True)
    )


def test_more_time_buys_a_larger_model_that_is_held_back_more():
    short, long = (chosen(minutes)[0] for minutes in (1, 120))
    assert short.model.encoder_layers < long.model.encoder_layers
    assert short.model.dropout < long.model.dropout
    assert (short.recipe.averaged, short.recipe.joined) == (False, False)
    assert (long.recipe.averaged, long.recipe.joined) == (True, True)
    assert chosen(30, power=4)[0] == long


def test_a_large_corpus_is_held_back_less_for_as_many_epochs():
    large = Profile(pairs=150_000, job="sentences", target_pieces=2_250_000, fold="")
    gentle, strict = chosen(1500, profile=large)[0], chosen(300)[0]
    assert (gentle.model.dropout, strict.model.dropout) == (0.2, 0.3)
    assert gentle.recipe.subword_sampling == 0 < strict.recipe.subword_sampling


def test_a_small_corpus_keeps_a_small_model_however_long_the_budget():
    small = Profile(pairs=3000, job="sentences", target_pieces=40_000, fold="")
    big = Profile(pairs=150_000, job="sentences", target_pieces=2_250_000, fold="")
    settings, large = (chosen(600, profile=profile)[0] for profile in (small, big))
    assert settings.model.hidden_size < large.model.hidden_size
    assert settings.text.target_pieces < large.text.target_pieces
    assert settings.recipe.batch_size < large.recipe.batch_size


@pytest.mark.parametrize(
    ("overrides", "overruled"),
    [
        ({"preset": "luong"}, {"model", "cell"}),
        ({"model": {"hidden_size": 256}}, {"model"}),
        ({"model": {"dropout": 0.45}}, {"dropout"}),
        ({"preset": "textbook"}, {"model", "cell", "units", "batches"}),
    ],
)
def test_only_the_choices_that_stand_are_explained(overrides, overruled):
    assert chosen(2.5)[1] - chosen(2.5, overrides)[1] == overruled


def test_joined_pairs_stay_aligned_and_short():
    sources = [f"s{n}." for n in range(40)] + ["long." * 100, "a label"] * 20
    joined = joined_pairs(sources, [source.upper() for source in sources], seed=1)
    assert len(joined) == 10
    assert all(source.upper() == target and source.count(" ") == 1 for source, target in joined)


def test_no_space_follows_a_wide_stop():
    assert joined_pairs(["Go."] * 4, ["走。"] * 4, seed=1) == [("Go. Go.", "走。走。")]
    assert joined_pairs(["„Geh.“"] * 4, ["“走。”"] * 4, 1) == [("„Geh.“ „Geh.“", "“走。”“走。”")]


def test_one_width_is_enough():
    assert chosen(5, {"model": {"hidden_size": 96}})[0].model.embedding_size == 96


def test_epochs_follow_the_users_own_batch():
    rule = Rule(CAPTIONS, Budget(steps=9000), batch=100)
    assert rule.epochs == 2


@pytest.mark.parametrize("text", [{"copying": True}, {"target_pieces": 700}])
def test_a_word_list_gets_subwords_where_a_setting_needs_them(text):
    words = Profile(pairs=8000, job="words", target_pieces=60_000, fold="")
    assert chosen(5, {"text": text}, words)[0].text.units == "subwords"


def test_time_that_one_network_cannot_use_buys_consistency_and_then_members():
    runs = [chosen(minutes)[0] for minutes in (2, 5, 20, 600)]
    assert [each.model.members for each in runs] == [1, 1, 2, 4]
    assert [each.recipe.consistency for each in runs] == [0, 1, 1, 1]
    assert all(each.text == runs[0].text for each in runs)  # so they can translate as one
    assert chosen(30, {"preset": "luong"})[0].model.members == 1
    assert Rule(CAPTIONS, Budget(epochs=100)).settings["model"].get("members") is None


def test_a_night_on_a_large_corpus_buys_size_before_members():
    million = Profile(pairs=1_000_000, job="sentences", target_pieces=20_000_000, fold="")
    model = chosen(600, profile=million)[0].model
    assert (model.hidden_size, model.members) == (384, 1)


def test_the_users_own_members_share_the_time():
    one, five = (Rule(CAPTIONS, Budget(minutes=20), members=n, consistent=False) for n in (1, 5))
    assert one.epochs == pytest.approx(5 * five.epochs)


def test_a_word_list_spends_its_spare_time_on_members_alone():
    words = Profile(pairs=8000, job="words", target_pieces=70_000, fold="")
    settings = chosen(10, profile=words)[0]
    assert (settings.model.members, settings.recipe.consistency) == (7, 0)
