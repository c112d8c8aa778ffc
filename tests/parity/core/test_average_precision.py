"""The kit's matching and AP in both languages, against a naive version and by arithmetic."""

from dataclasses import asdict

import numpy as np
import pytest

from naive import average_precision as naive
from twinbench.kit import average_precision as kit

KIT = "twinbench.kit.average_precision."


def column(values):
    return np.reshape(values, (-1, 1))


def bits(marks):
    return sum(bool(mark) << place for place, mark in enumerate(marks))


@pytest.mark.parametrize("count", [0, 1, 2, 200])
def test_ranking_is_stable_or_breaks_ties(matlab, count):
    rng = np.random.default_rng(count)
    group, score = rng.integers(0, 3, count) << 40, rng.integers(0, 4, count) / 3
    for tie_break in (None, rng.integers(0, 3, (count, 2)) * 1.0):
        keys = np.column_stack([group, -score, *([] if tie_break is None else tie_break.T)])
        expected = sorted(range(count), key=keys.tolist().__getitem__)
        assert kit.ranked(group, score, tie_break).tolist() == expected
        assert kit.ranked(group >> 40, score, tie_break).tolist() == expected
        twin = matlab.call(KIT + "ranked", column(group + 1), column(score), tie_break)
        assert (np.ravel(twin) - 1).tolist() == expected


@pytest.mark.parametrize(("found", "true"), [(0, 3), (3, 0), (1, 1), (1, 5), (6, 1), (90, 40)])
def test_matching_is_the_naive_one(matlab, monkeypatch, found, true):
    monkeypatch.setattr(kit, "_PAIRS_AT_ONCE", 50)
    rng = np.random.default_rng(found + true)
    # A coarse grid gives equal IoUs, and IoUs right on a threshold.
    box, true_box = (
        rng.integers([0, 0, 8, 8], [3, 2, 12, 11], (n, 4)) * 1.0 for n in (found, true)
    )
    groups = 1 + true // 10
    group, true_group = np.sort(rng.integers(0, groups, found)), rng.integers(0, groups, true)
    is_crowd, is_void = rng.random((2, true)) < 0.1
    is_counted = (rng.random((true, 3)) < 0.7) & ~is_crowd[:, None]

    expected, made = np.zeros((2, found, 3), int), set()
    for one, k in np.ndindex(groups, 3):
        own, rows = np.flatnonzero(group == one), np.flatnonzero(true_group == one)
        truths = [
            {"box": true_box[row], "is_crowd": is_crowd[row], "is_counted": is_counted[row, k]}
            for row in rows
        ]
        for place, threshold in enumerate(naive.THRESHOLDS):
            for pred, taken in zip(own, naive.match(box[own], truths, threshold), strict=True):
                if taken is not None and place == k == 0:
                    made.add((pred, rows[taken]))
                if taken is not None and not is_counted[rows[taken], k]:
                    expected[1, pred, k] += 1 << place
                elif taken is not None and not is_void[rows[taken]]:
                    expected[0, pred, k] += 1 << place
    assert found < 90 or expected.any(axis=1).all()

    pairs = kit.close_pairs(group, box, true_group, true_box, is_crowd)
    *outcomes, is_made = kit.match(pairs, group, is_counted, is_crowd, is_void)
    np.testing.assert_array_equal(outcomes, expected)
    assert {*zip(pairs.pred[is_made], pairs.true[is_made], strict=True)} == made
    matlab.run(
        f"[a, b] = {KIT}match({KIT}close_pairs(g, box, tg, tbox, crowd), g, counted, crowd, void);",
        g=column(group + 1),
        box=box,
        tg=column(true_group + 1),
        tbox=true_box,
        crowd=column(is_crowd),
        counted=is_counted,
        void=column(is_void),
    )
    np.testing.assert_array_equal([matlab.get("a"), matlab.get("b")], expected)


def measured(matlab, curves, *rules):
    """Return Python's measures, once MATLAB's are seen to be the same."""
    ours = kit.measure(curves, *rules)
    twin = {
        name: values if name == "count" else column(values + name.endswith(("curve", "unit")) * 1.0)
        for name, values in asdict(curves).items()
    }
    for name, theirs in matlab.call(KIT + "measure", twin, *rules).items():
        expected = getattr(ours, name)
        np.testing.assert_allclose(np.reshape(theirs, expected.shape), expected, atol=1e-14)
    return ours


@pytest.mark.parametrize("count", [0, 1, 2, 120])
@pytest.mark.parametrize("is_published", [False, True])
def test_a_weight_is_as_many_copies(matlab, monkeypatch, count, is_published):
    monkeypatch.setattr(kit, "_VALUES_AT_ONCE", 600)
    rng = np.random.default_rng(count)
    curve, unit, score = rng.integers(0, [3, 5, 9], (count, 3)).T
    order = kit.ranked(curve, score * 1.0)
    curve, unit, score = curve[order], unit[order], score[order] * 1.0
    fate = rng.choice(["true", "false", "dropped"], (count, 10))
    fate[rng.random(count) < 0.3], fate[rng.random(count) < 0.1] = "false", "dropped"
    true_at, dropped_at = (
        np.array([*map(bits, fate == one)], np.int16) for one in ("true", "dropped")
    )
    true_curve, true_unit = np.append(curve, 0), np.append(unit, 4)
    curves = kit.Curves(4, curve, unit, score, true_at, dropped_at, true_curve, true_unit)
    weights = np.vstack([np.ones(5), rng.integers(0, 3, (3, 5)), np.zeros(5)])

    expected = np.full((2, len(weights), 10, 4), np.nan)
    for row, place, one in np.ndindex(expected.shape[1:]):
        judged = [
            (score[k], fate[k, place] == "true")
            for k in np.flatnonzero((curve == one) & (fate[:, place] != "dropped"))
            for _ in range(int(weights[row, unit[k]]))
        ]
        if true_count := weights[row, true_unit[true_curve == one]].sum():
            both = naive.average_precision(judged, true_count, is_published, is_published)
            expected[:, row, place, one] = both
    found = measured(matlab, curves, is_published, is_published, weights)
    np.testing.assert_allclose(found[:2], expected, atol=1e-14)
    plain = measured(matlab, curves, is_published, is_published)
    np.testing.assert_allclose(plain[:2], expected[:, :1], atol=1e-14)
    means = kit.mean_figure(found.ap)
    np.testing.assert_allclose(means, found.precision.mean(axis=(1, 2)), atol=1e-14)
    np.testing.assert_allclose(matlab.call(KIT + "mean_figure", found.ap).ravel(), means)


def test_seven_of_ten_miss_a_level_of_the_published_grid(matlab):
    zeros, every = np.zeros(7, np.int64), np.full(7, kit.EVERY_THRESHOLD)
    curves = kit.Curves(1, zeros, zeros, np.ones(7), every, zeros, *np.zeros((2, 10), np.int64))
    assert measured(matlab, curves, True, True).ap == pytest.approx(70 / 101)
    assert measured(matlab, curves, True, False).ap == pytest.approx(71 / 101)
    counts, recalls = np.array([10, 10, 9, 20]), np.array([0.7, 0.6, 1, 0.35])
    expected = [True, False, False, True]
    assert kit.meet_raised_levels(counts, recalls).tolist() == expected
    assert matlab.call(KIT + "meet_raised_levels", counts, recalls).ravel().tolist() == expected
