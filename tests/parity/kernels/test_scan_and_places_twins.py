"""MATLAB's scanner and places on each back end, against the naive ones."""

import numpy as np
import pytest

from naive import scan as naive

TEXTS = naive.texts()


@pytest.mark.parametrize("backend", ["portable", "native"])
@pytest.mark.parametrize("name", TEXTS)
def test_lines_are_those_of_the_grammar(matlab, name, backend):
    expected, rows = naive.scan(TEXTS[name], 5)
    matlab.run(
        "choice = twinbench.kernels.backends.choose('scan', {'backend', backend});"
        "s = twinbench.kernels.scan.scan_lines(bytes, 5, choice);"
        "kind = ~s.is_blank + s.has_colon + s.is_sound;",
        bytes=TEXTS[name],
        backend=backend,
    )
    for expression, values in {
        "[s.start - 1, kind, s.label, s.row_count, s.fractional_rows]": expected,
        "s.last_numbers": [row[-1] for row in rows],
        "s.rows_of(find(s.is_sound))": rows,
    }.items():
        assert np.ravel(matlab.get(expression)).tolist() == np.ravel(values).tolist()


@pytest.mark.parametrize("backend", ["portable", "native"])
def test_places_are_those_of_a_stable_sort(matlab, backend):
    for seed in range(24):
        given = naive.marked_list(seed)
        columns = (np.array(part, float) for part in given)
        matlab.run(
            "[a, b] = twinbench.kernels.places.find_places(v(:), s(:) + 1, c(:), g(:), m(:) + 1,"
            " {'backend', backend});",
            **dict(zip("vscgm", columns, strict=True)),
            backend=backend,
        )
        for name, expected in zip("ab", naive.places(*given), strict=True):
            found = matlab.get(f"[{name}.larger, {name}.equal, {name}.equal_before]")
            assert np.ravel(found).tolist() == np.ravel(expected).tolist()
