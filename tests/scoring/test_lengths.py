from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rennet.scoring.lengths import bands, by_length, source_lengths
from rennet.scoring.metrics import EXACT


@given(st.integers(1, 600), st.integers(1, 60))
def test_bands_share_out_every_sentence(count, longest):
    found = bands(np.random.default_rng(0).integers(longest, size=count).tolist())
    assert sorted(row for band in found for row in band.rows) == list(range(count))
    assert all(one.longest < other.shortest for one, other in pairwise(found))
    assert len(found) <= 6
    assert min(len(band.rows) for band in found) >= min(count, 20)


def test_each_band_has_its_own_score():
    lengths = [3, 9, 4, 9] * 15
    statistics = np.array([[length < 5, 1] for length in lengths], dtype=float)
    found = bands(lengths)
    assert [band.label for band in found] == ["3–4", "9"]
    assert [each.value for each in by_length(EXACT, statistics, found)] == [100, 0]


def test_length_is_in_characters_where_there_are_no_words_to_count():
    assert source_lengths(["le chat dort", "il pleut"]) == ([3, 2], "words")
    assert source_lengths(["早上好 你好", "你 好"]) == ([5, 2], "characters")
    assert source_lengths(["chat", "pluie"]) == ([4, 5], "characters")
