"""The native edit distances against their portable twins, and their guards."""

import numpy as np
import pytest

from support.table_kernels import grid_pairs, tree_pairs
from twinbench.core.groups import starts_of
from twinbench.kernels import edits
from twinbench.kernels.backends import Choice

NATIVE, PORTABLE = Choice("native", 2), Choice("portable", 1)


@pytest.mark.parametrize("measure", edits.MEASURES)
@pytest.mark.parametrize("letters", [2, 5, 60])
def test_sequences_around_the_length_of_a_word(measure, letters):
    rng = np.random.default_rng(letters)
    count = np.array([0, 1, 63, 64, 64, 65, 128, 129, 199, 200, 230, *rng.integers(2, 20, 30)])
    tokens = (100 + 7 * rng.geometric(1 / letters, count.sum())).astype(np.int32)
    given = tokens, starts_of(count), count, np.array([[0, 41, 0, 41], [3, 0, 1, 2]]), measure
    found, expected = (edits.compare_sequences(*given, choice) for choice in (NATIVE, PORTABLE))
    np.testing.assert_array_equal(found, expected)


def test_a_band_gives_the_distance_of_the_whole_matrix():
    given = tree_pairs(seed=1, count=200)
    found, expected = (edits.tree_distances(*given, choice) for choice in (NATIVE, PORTABLE))
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)
    assert expected.min() == 0
    assert expected.max() > 20


@pytest.mark.parametrize("measure", ["subsequence", "blocks"])
def test_a_band_breaks_ties_as_the_whole_matrix_does(measure):
    given = *grid_pairs(seed=2, count=300), measure
    found, expected = (edits.align_texts(*given, choice) for choice in (NATIVE, PORTABLE))
    np.testing.assert_array_equal(found, expected)


def test_rewards_may_be_above_one():
    slots, grids, blocks, _ = grid_pairs(seed=3, count=100)
    rewards = np.random.default_rng(3).choice([0, 0, 1.0, 3], blocks[:, 1] @ blocks[:, 3])
    given = slots, grids, blocks, rewards
    found, expected = (edits.align_grids(*given, choice) for choice in (NATIVE, PORTABLE))
    np.testing.assert_array_equal(found, expected)


def test_an_index_out_of_range_is_refused():
    block, one, zero = np.array([[0, 1, 0, 1]]), np.array([1]), np.zeros(1)
    tokens, grids = np.zeros(1, np.int32), np.array([[0, 1, 1, 0, 1, 1]])
    items = tokens, one - 1, one
    for call in (
        lambda: edits.compare_sequences(tokens, one, one, block, "blocks", NATIVE),
        lambda: edits.tree_distances(one + 1, one, items, block, NATIVE),
        lambda: edits.tree_distances(one, one, items, block + np.array([1, 0, 0, 0]), NATIVE),
        lambda: edits.tree_distances(one, one, (tokens, one, one), block, NATIVE),
        lambda: edits.align_grids(one, grids, block, zero, NATIVE),
        lambda: edits.align_texts(one, grids, block, items, "blocks", NATIVE),
    ):
        with pytest.raises(ValueError, match="out of range"):
            call()
