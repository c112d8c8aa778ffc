"""`teds` and `grits` on two lists, as a reward in training."""

import random

import numpy as np
import pytest

import twinbench
from naive import html_tables as naive
from support.bridge import MatlabError
from twinbench import tables

BOTH = pytest.mark.parametrize("benchmark", ["teds", "grits"])
TRUTH = "<html><table><tr><td>Nut</td><td>9</td></tr></table>"
QUIET = pytest.mark.filterwarnings("ignore::UserWarning")


def in_matlab(matlab, benchmark, preds, gts, then=""):
    """Return the scores in order, and the last warning."""
    matlab.run(
        f"{then} lastwarn('', '');"
        f"evalc('r = twinbench.tables.{benchmark}(preds, gts, ''protocol'', ''strict'');');"
        "said = lastwarn(); if isstruct(r), r = [r.grits_con]; end",
        preds=preds,
        gts=gts,
    )
    return np.ravel(matlab.get("r")).tolist(), matlab.get("said")


def in_python(benchmark, preds, gts):
    scores = getattr(tables, benchmark)(preds, gts, protocol="strict")
    return scores if benchmark == "teds" else [values["grits_con"] for values in scores]


@QUIET
@BOTH
@pytest.mark.parametrize("count", [0, 1, 12])
def test_each_pair_gets_its_score_in_order(matlab, benchmark, count):
    rng = random.Random(count)
    truths = [naive.random_table(rng) for _ in range(3)]
    pairs = [(naive.random_table(rng), truths[k // 4]) for k in range(count)]
    preds, gts = ([naive.page(pair[side]) for pair in pairs] for side in (0, 1))
    expected = [
        naive.teds(*pair, ()) if benchmark == "teds" else naive.grits(*pair, ())["grits_con"]
        for pair in pairs
    ]
    assert in_python(benchmark, preds, gts) == pytest.approx(expected)
    assert in_python(benchmark, tuple(preds), np.array(gts)) == pytest.approx(expected)
    assert in_matlab(matlab, benchmark, preds, gts)[0] == pytest.approx(expected)


@QUIET
@BOTH
def test_no_prediction_raises(matlab, benchmark):
    chat = [{"role": "assistant", "content": TRUTH}]
    huge = "<table>" + "<tr><td colspan=999 rowspan=999>" * 2 + "<td>" * 250_000
    bad = [None, "", 7.0, float("nan"), b"\xff", chat, {"cells": 1}, {"html": [[]]}, huge]
    for preds, expected in (([*bad, TRUTH], [0] * len(bad) + [1]), (bad[2:4], [0, 0])):
        gts = [TRUTH] * len(preds)
        assert in_python(benchmark, preds, gts) == expected
        assert in_matlab(matlab, benchmark, preds, gts)[0] == expected
    odd = [object(), "\ud800", np.eye(2), {"cells": [{"row_nums": print}]}]
    assert in_python(benchmark, odd, [TRUTH] * 4) == [0] * 4
    then = "preds = {@sin, char(255), ['ab'; 'cd'], struct('row_nums', @sin)};"
    assert in_matlab(matlab, benchmark, [], [TRUTH] * 4, then)[0] == [0] * 4


def test_a_warning_names_the_pair(matlab):
    preds, gts = [TRUTH] * 9 + [TRUTH * 2], [TRUTH] * 10
    with pytest.warns(UserWarning, match="the prediction for pair 10.*doctables") as warned:
        assert in_python("teds", preds, gts) == [1] * 10
    assert warned[0].filename == __file__
    assert in_matlab(matlab, "teds", preds, gts)[1] == str(warned[0].message)


def test_lists_of_cells_bring_loc(matlab):
    true = {"row_nums": [0], "column_nums": [0], "bbox": np.array([0, 0, 4, 2])}
    half = true | {"bbox": np.array([0, 0, 2, 2])}
    one = tables.grits({"cells": [half]}, {"cells": [true]})
    assert ([*one.values()], [*one][-1]) == ([1] * 6 + [0.5] * 3, "recall_loc")
    assert tables.grits([[half], [true]], [[true]] * 2) == [one, dict.fromkeys(one, 1)]
    assert matlab.call("twinbench.tables.grits", half, true) == one


@pytest.mark.parametrize("preds", [[TRUTH], TRUTH])
def test_unequal_lists_are_the_callers_mistake(matlab, preds):
    with pytest.raises(twinbench.InputError) as ours:
        tables.teds(preds, [TRUTH] * 2)
    with pytest.raises(MatlabError) as theirs:
        matlab.call("twinbench.tables.teds", preds, [TRUTH] * 2)
    assert (theirs.value.identifier, theirs.value.message) == (
        ours.value.identifier,
        str(ours.value),
    )
