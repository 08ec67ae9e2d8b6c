import itertools
import math

import numpy as np
import pytest

from rennet.config import Search
from rennet.engines.protocol import Step
from rennet.search.beam import SearchInput, beam_search
from rennet.tokens.reserved import END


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
        return Step(
            np.take_along_axis(log_probs, best, 1), best, wanted, rows.state, None, attention
        )


def test_a_wide_beam_ranks_every_output_by_the_penalties_of_wu_et_al():
    def score(pieces):
        log_prob = sum(Chain.table[a, b] for a, b in itertools.pairwise([0, *pieces]))
        coverage = sum(math.log(min(weight * len(pieces), 1)) for weight in (0.9, 0.1))
        return log_prob / ((5 + len(pieces)) / 6) ** 0.6 + 0.2 * coverage

    outputs = [[*body, END] for n in (1, 2, 3) for body in itertools.product((2, 3), repeat=n)]
    search = Search(beam=20, length_penalty=0.6, coverage_penalty=0.2)
    (found,) = beam_search(Chain(), [SearchInput([2, END], limit=3)], search)
    assert sorted(each.pieces for each in found) == sorted(outputs)
    assert [each.score for each in found] == pytest.approx(
        sorted(map(score, outputs))[::-1], abs=1e-5
    )
    assert all(each.score == pytest.approx(score(each.pieces), abs=1e-5) for each in found)


def test_each_character_below_a_sentences_own_floor_costs_a_quarter_nat():
    widths = np.array([9, 9, 1, 3])
    requests = [SearchInput([2, END], limit=3, floor=floor, widths=widths) for floor in (0, 4.5)]
    plain, floored = (
        {tuple(each.pieces): each.score for each in found}
        for found in beam_search(Chain(), requests, Search(beam=20, length_penalty=0))
    )
    costs = {pieces[:-1]: plain[pieces] - floored[pieces] for pieces in plain}
    found = [costs[pieces] for pieces in ((2,), (3,), (2, 3), (3, 3))]
    assert found == pytest.approx([0.875, 0.375, 0.125, 0], abs=1e-5)


def test_a_pointer_is_written_once_at_most_and_preferably_if_required():
    def outputs(**sets):
        (found,) = beam_search(Chain(), [SearchInput([2, END], limit=3, **sets)], Search(beam=20))
        return [each.pieces.count(3) for each in found]

    assert max(outputs()) == 3
    assert set(outputs(banned=1 << 3)) == {0}
    optional, required = outputs(offered=1 << 3), outputs(offered=1 << 3, required=1 << 3)
    assert sorted(optional) == sorted(required) == [0] * 3 + [1] * 6
    assert (optional[0], required[0]) == (0, 1)


def test_greedy_search_does_not_end_because_its_best_pieces_are_banned():
    class Pointing(Chain):
        table = np.log(np.tile(np.float32([0.01, 0.04, 0.3, 0.3, 0.25, 0.1]), (6, 1)))

    ((found,),) = beam_search(
        Pointing(), [SearchInput([2, END], 2, banned=0b11100)], Search(beam=1)
    )
    assert found.pieces == [5, 5, END]


def test_pruning_drops_what_falls_behind_and_saves_steps():
    class Counting(Chain):
        rows = 0

        def step(self, memory, rows, position, k):
            self.rows += len(rows.previous)
            return super().step(memory, rows, position, k)

    request, search = SearchInput([2, END], limit=3), Search(beam=20)
    engines = Counting(), Counting()
    (full,) = beam_search(engines[0], [request], search)
    (pruned,) = beam_search(engines[1], [request], search, margin=0.5)
    assert pruned[0].pieces == full[0].pieces
    assert len(pruned) < len(full)
    assert engines[1].rows < engines[0].rows


def test_a_ceiling_that_lets_no_hypothesis_end_gives_an_empty_list():
    given = SearchInput([2, END], limit=3, ceiling=-1e9)
    assert beam_search(Chain(), [given, given], Search(beam=5)) == [[], []]


def test_a_piece_can_be_barred_right_after_the_prefix_alone():
    given = SearchInput([2, END], limit=3, prefix=[2], not_next=[END, 3])
    (found,) = beam_search(Chain(), [given], Search(beam=20))
    assert sorted(each.pieces for each in found) == [[2, 2, END], [2, 2, 2, END], [2, 2, 3, END]]
