"""The precision envelope, against its definition."""

import numpy as np
import pytest

from twinbench.kit.rates import envelope


@pytest.mark.parametrize("shape", [(1, 1), (3, 1), (1, 40), (3, 40)])
@pytest.mark.parametrize("curves", [None, 1, 9])
def test_each_precision_becomes_the_largest_later_one_of_its_curve(matlab, shape, curves):
    rng = np.random.default_rng(0)
    precision = rng.integers(0, 8, shape) / 7
    group = np.sort(rng.integers(0, curves or 1, shape[1])) * 1000
    expected = [
        [row[k:][group[k:] == group[k]].max() for k in range(row.size)] for row in precision
    ]
    given = [group[None]] if curves else []
    assert envelope(precision, *given).tolist() == expected
    twin = matlab.call("twinbench.kit.rates.envelope", precision, *(g.astype(float) for g in given))
    assert np.reshape(twin, shape).tolist() == expected
