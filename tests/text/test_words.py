import numpy as np

from rennet.text.words import pool, runs, spell


def test_a_pointer_becomes_its_word_or_joins_the_piece_before():
    assert spell([" I", " ", "\ufdd8", "."], {"\ufdd8": "Zoé"})[::2] == ("I Zoé.", [0, 1, 3, 4])
    assert spell([" Z", "", "é", "\ufdd8", "."])[::2] == ("Zé.", [0, 1, 4, 5])


def test_pooling_sums_the_columns_of_a_group_and_averages_its_rows():
    weights = np.float32([[0.5, 0.25, 0.25], [0, 0, 1], [1, 0, 0]])
    assert pool(weights, runs([0, 2], 3), runs([0, 1], 3)).tolist() == [[0.25, 0.75], [1, 0]]
    overlapping_and_empty = np.array([0, 1, 2]), np.array([2, 3, 2])
    assert pool(weights, overlapping_and_empty)[:, 0].tolist() == [0.25, 0.5, 0]
