"""The native edit distances against their portable twins, and their guards."""

import numpy as np
import pytest

from twinbench.core.groups import starts_of
from twinbench.kernels import edits
from twinbench.kernels.backends import Choice

NATIVE, PORTABLE = Choice("native", 2), Choice("portable", 1)


@pytest.mark.parametrize("measure", edits.MEASURES)
@pytest.mark.parametrize("letters", [2, 5, 60])
def test_sequences_around_the_length_of_a_word(measure, letters):
    rng = np.random.default_rng(letters)
    count = np.array([0, 1, 63, 64, 64, 65, 199, 200, 230, *rng.integers(2, 20, 30)])
    tokens = (100 + 7 * rng.geometric(1 / letters, count.sum())).astype(np.int32)
    given = tokens, starts_of(count), count, np.array([[0, 39, 0, 39], [3, 0, 1, 2]]), measure
    found, expected = (edits.compare_sequences(*given, choice) for choice in (NATIVE, PORTABLE))
    np.testing.assert_array_equal(found, expected)


def test_an_index_out_of_range_is_refused():
    block, one, zero = np.array([[0, 1, 0, 1]]), np.array([1]), np.zeros(1)
    for call in (
        lambda: edits.compare_sequences(np.zeros(1, np.int32), one, one, block, "blocks", NATIVE),
        lambda: edits.tree_distances(one + 1, one, block, zero, NATIVE),
        lambda: edits.tree_distances(one, one, block + np.array([1, 0, 0, 0]), zero, NATIVE),
        lambda: edits.align_grids(one, np.array([[0, 1, 1, 0, 1, 1]]), block, zero, NATIVE),
    ):
        with pytest.raises(ValueError, match="out of range"):
            call()
