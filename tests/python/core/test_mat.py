"""The MAT writer against SciPy's."""

import io

import numpy as np
import pytest
from scipy.io import savemat

from twinbench.formats.mat import mat_pieces

TYPES = ["f8", "f4", "f2", "i1", "u1", "i2", "u2", "i4", ">u4", "i8", "u8", "bool"]


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("count", [0, 1, 3, 4, 5, 8, 1001])
def test_the_bytes_are_those_that_scipy_writes(count, compress):
    numbers = np.random.default_rng(count).integers(100, size=(2 * count, 1))
    columns = {f"column_{k}": numbers.astype(kind)[::2] for k, kind in enumerate(TYPES)}
    variables = {"one": 1.0, "tables": {"a": columns, "b" * 63: {"c": numbers}}}
    expected = io.BytesIO()
    savemat(expected, variables, long_field_names=True, do_compression=compress)
    # The first 116 bytes are free text.
    assert b"".join(mat_pieces(variables, compress))[116:] == expected.getvalue()[116:]
