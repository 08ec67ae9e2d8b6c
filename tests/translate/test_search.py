import itertools
import math
import random

import numpy as np
import pytest

import rennet
from rennet.config import END, Search
from rennet.engines.protocol import Step
from rennet.folder import open_model
from rennet.translate import pruning
from rennet.translate.raw import RawTranslator
from rennet.translate.search import Request, beam_search
from rennet.translate.tokens import spell


class Chain:
    """An engine whose next piece depends on the last one alone."""

    table = np.log(np.random.default_rng(0).dirichlet(np.ones(4), 4)).astype("f4")

    def start(self, source):
        return None, np.zeros(len(source))

    def step(self, memory, rows, position, k):
        log_probs = self.table[rows.previous]
        best = np.argsort(-log_probs)[:, :k]
        attention = np.tile(np.float32([0.9, 0.1]), (len(best), 1, 1))
        wanted = log_probs[np.arange(len(best)), rows.wanted]
        return Step(np.take_along_axis(log_probs, best, 1), best, wanted, rows.state, attention)


@pytest.fixture(scope="module")
def raw(model_folder):
    return RawTranslator(open_model(model_folder), threads=2)


@pytest.fixture(scope="module")
def lines(pairs):
    chance, words = random.Random(0), " ".join(source for source, _ in pairs).split()
    return [" ".join(words[at : at + chance.randint(1, 15)]) for at in range(0, 350, 7)]


def texts(found):
    return [[each.text for each in hypotheses] for hypotheses in found]


def test_a_wide_beam_ranks_every_output_by_the_penalties_of_wu_et_al():
    def score(pieces):
        log_prob = sum(Chain.table[a, b] for a, b in itertools.pairwise([0, *pieces]))
        coverage = sum(math.log(min(weight * len(pieces), 1)) for weight in (0.9, 0.1))
        return log_prob / ((5 + len(pieces)) / 6) ** 0.6 + 0.2 * coverage

    outputs = [[*body, END] for n in (1, 2, 3) for body in itertools.product((2, 3), repeat=n)]
    search = Search(beam=20, length_penalty=0.6, coverage_penalty=0.2)
    (found,) = beam_search(Chain(), [Request([2, END], limit=3)], search)
    assert sorted(each.pieces for each in found) == sorted(outputs)
    assert [each.score for each in found] == pytest.approx(
        sorted(map(score, outputs))[::-1], abs=1e-5
    )
    assert all(each.score == pytest.approx(score(each.pieces), abs=1e-5) for each in found)


def test_a_pointer_is_written_once_at_most_and_preferably_if_required():
    def outputs(**sets):
        (found,) = beam_search(Chain(), [Request([2, END], limit=3, **sets)], Search(beam=20))
        return [each.pieces.count(3) for each in found]

    assert max(outputs()) == 3
    assert set(outputs(banned=1 << 3)) == {0}
    optional, required = outputs(offered=1 << 3), outputs(offered=1 << 3, required=1 << 3)
    assert sorted(optional) == sorted(required) == [0] * 3 + [1] * 6
    assert (optional[0], required[0]) == (0, 1)


def test_greedy_search_does_not_end_because_its_best_pieces_are_banned():
    class Pointing(Chain):
        table = np.log(np.tile(np.float32([0.01, 0.04, 0.3, 0.3, 0.25, 0.1]), (6, 1)))

    ((found,),) = beam_search(Pointing(), [Request([2, END], 2, banned=0b11100)], Search(beam=1))
    assert found.pieces == [5, 5, END]


def test_batch_size_changes_no_n_best_list(raw, lines):
    alone, some, together = (
        raw.translate(lines, beam=5, n_best=5, batch_size=n) for n in (1, 7, 50)
    )
    assert texts(alone) == texts(some) == texts(together)
    assert {len(hypotheses) for hypotheses in alone} == {5}


def test_n_best_does_not_change_the_first_hypothesis(raw, lines):
    one, five = (texts(raw.translate(lines, beam=5, n_best=n)) for n in (1, 5))
    assert one == [hypotheses[:1] for hypotheses in five]


def test_the_pytorch_engine_gives_the_same_text(raw, lines):
    other = RawTranslator(raw.saved, engine="torch", device="cpu")
    exact = RawTranslator(raw.saved, exact=True)
    assert texts(other.translate(lines, n_best=3)) == texts(exact.translate(lines, n_best=3))


def test_pruning_drops_what_falls_behind_and_saves_steps():
    class Counting(Chain):
        rows = 0

        def step(self, memory, rows, position, k):
            self.rows += len(rows.previous)
            return super().step(memory, rows, position, k)

    request, search = Request([2, END], limit=3), Search(beam=20)
    engines = Counting(), Counting()
    (full,) = beam_search(engines[0], [request], search)
    (pruned,) = beam_search(engines[1], [request], search, margin=0.5)
    assert pruned[0].pieces == full[0].pieces
    assert len(pruned) < len(full)
    assert engines[1].rows < engines[0].rows


def test_a_list_is_full_and_in_order_even_where_pruning_lost_the_best(raw, lines, monkeypatch):
    monkeypatch.setattr(pruning, "MARGIN", 0.0)
    found, greedy = raw.translate(lines, beam=5, n_best=5), raw.translate(lines, beam=1)
    assert texts(greedy) == [hypotheses[:1] for hypotheses in texts(found)]
    for hypotheses in found:
        scores = [each.score for each in hypotheses]
        assert len(scores) == 5
        assert scores == sorted(scores, reverse=True)


def test_in_int8_a_sentence_has_the_same_bits_in_any_batch():
    bundled = RawTranslator(open_model(), threads=1)
    words = ("Le vieux chat de ma tante dort depuis ce matin sous la table de Zoé . " * 3).split()
    lines = [" ".join(words[-count:]) for count in (1, 2, 3, 5, 7, 8, 11, 15, 23, 40)]
    for beam in (1, 5):
        alone, together = (bundled.translate(lines, beam=beam, batch_size=n) for n in (1, 10))
        assert [each.score for (each,) in alone] == [each.score for (each,) in together]


def test_tokens_point_into_the_text_and_rows_of_attention_sum_to_one(raw):
    ((found,),) = raw.translate(["Le chat  Zoé voit 42 ö🙂."], attention=True)
    assert found.source == "Le chat Zoé voit 42 ö🙂."
    for text, tokens in ((found.source, found.source_tokens), (found.text, found.target_tokens)):
        assert tokens[-1].label == "</s>"
        assert all(text[token.start : token.end] == token.label for token in tokens[:-1])
        assert "".join(token.label for token in tokens[:-1]) == text.replace(" ", "")
    assert found.heads.shape == (4, len(found.target_tokens), len(found.source_tokens))
    assert len(found.log_probs) == len(found.target_tokens)
    np.testing.assert_allclose(found.heads.sum(2), 1, atol=1e-5)


def test_a_mark_becomes_its_word_or_joins_the_piece_before():
    assert spell([" I", " ", "\ufdd8", "."], {"\ufdd8": "Zoé"})[::2] == ("I Zoé.", [0, 1, 3, 4])
    assert spell([" Z", "", "é", "\ufdd8", "."])[::2] == ("Zé.", [0, 1, 4, 5])


def test_a_prefix_is_kept_and_next_words_are_offered(raw):
    source = "Le chat noir voit un loup."
    ((forced,),) = raw.translate([source], prefixes=["The white "])
    offered = raw.next_words(source, "The black", 3)
    assert forced.text.startswith("The white ")
    assert offered[0][0] == "cat"
    assert 1 >= offered[0][1] > offered[1][1] > 0


def test_blank_text_gives_blank_text_and_a_huge_sentence_is_refused(raw):
    assert texts(raw.translate(["", "  "], attention=True)) == [[""], [""]]
    with pytest.raises(rennet.Error, match="past the limit"):
        raw.translate(["chat " * 5000])
    with pytest.raises(rennet.Error, match="--n-best 6 with --beam 5"):
        raw.translate(["chat"], beam=5, n_best=6)
