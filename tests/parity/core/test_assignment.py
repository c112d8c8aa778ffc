"""One-to-one matching, against trying every matching."""

import numpy as np

from naive.assignment import best_matching
from twinbench.kit.assignment import assign, assign_groups, list_pairs


def random_weights(rng):
    """Few distinct values make many ties, and tenths make ties that rounding disturbs."""
    shape, levels = rng.integers(0, 6, 2), rng.choice([2, 3, 5, 1000])
    return rng.integers(-1, levels, shape) / 10


def test_the_best_matching_and_the_earliest_of_ties(matlab):
    rng = np.random.default_rng(0)
    matrices = [random_weights(rng) for _ in range(300)]
    expected = [best_matching(weights.tolist()) for weights in matrices]
    assert [assign(weights).tolist() for weights in matrices] == expected
    matlab.run(
        "found = cellfun(@twinbench.kit.assignment.assign, matrices, 'UniformOutput', false);",
        matrices=matrices,
    )
    assert np.ravel(matlab.get("vertcat(found{:}) - 1")).tolist() == np.hstack(expected).tolist()


def test_bounds_save_weighing_and_change_no_choice(matlab):
    rng = np.random.default_rng(1)
    matrices = [random_weights(rng) for _ in range(100)]
    counts = np.array([weights.shape for weights in matrices])
    weights = np.concatenate([one.ravel() for one in matrices])
    bounds = weights + rng.choice([0, 0.1, 0.5, 200], weights.size, p=[0.4, 0.3, 0.2, 0.1])
    expected, first = [], np.zeros(2, int)
    for one in matrices:
        expected += [
            first + pair for pair in enumerate(best_matching(one.tolist())) if pair[1] >= 0
        ]
        first = first + one.shape

    asked = []
    chosen, known = assign_groups(counts, bounds, lambda rows: asked.extend(rows) or weights[rows])
    assert np.array_equal(np.column_stack(list_pairs(counts)[1:])[chosen], expected)
    assert np.array_equal(known[chosen], weights[chosen])
    assert len(set(asked)) == len(asked) < weights.size
    matlab.run(
        """
        [~, left, right] = twinbench.kit.assignment.list_pairs(counts);
        chosen = twinbench.kit.assignment.assign_groups(counts, bounds', @(rows) weights(rows)');
        """,
        counts=counts,
        bounds=bounds,
        weights=weights,
    )
    assert np.array_equal(matlab.get("[left(chosen), right(chosen)] - 1"), expected)
