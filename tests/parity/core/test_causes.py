"""Ranking causes, and sharing the drawings among them."""

import pickle

import numpy as np
import pytest

import twinbench
from support import CHECKOUT
from twinbench.kit import causes
from twinbench.kit.drawings import Drawing

TWIN = """
make = @(k) twinbench.kit.causes.cause(char(96 + k), counts(k), 9, mended(k), first(k) + (0:5));
listed = arrayfun(make, 1:numel(counts));
draw = @(row, ~) struct('item', sprintf('%d', row), 'caption', '', 'layers', []);
losses = struct('metric', 'f1', 'score', 0.5, 'causes', listed);
built = twinbench.kit.causes.tables(@() losses, draw);
[ranked, worst] = deal(built.causes(), built.worst());
fprintf('%s / %s / %s', [ranked.cause{:}], [worst.cause{:}], strjoin(worst.item', ' '));
"""


@pytest.mark.parametrize(
    ("counts", "mended", "first", "expected"),
    [
        # A tie keeps its order, an absent cause is dropped, and an undefined gain counts as none.
        ([1, 0, 1, 1], [0.4, 0.9, np.nan, 0.5], [0, 0, 0, 0], "cda / ccddaa / 0 3 1 4 2 5"),
        ([1], [0.6], [10], "a / aaaa / 10 11 12 13"),
        (
            [1] * 10,
            [0.6] * 10,
            list(range(0, 100, 10)),
            "abcdefghij / aabbccdefghi / 0 1 10 11 20 21 30 40 50 60 70 80",
        ),
    ],
)
def test_the_causes_take_turns(matlab, counts, mended, first, expected):
    listed = [
        causes.Cause(chr(97 + k), counts[k], 9, mended[k], first[k] + np.arange(6))
        for k in range(len(counts))
    ]
    built = causes.tables(
        lambda: causes.Losses("f1", 0.5, listed), lambda row, _: Drawing([], item=str(row))
    )
    ranked, worst = built["causes"](), built["worst"]()
    parts = "".join(ranked["cause"]), "".join(worst["cause"]), " ".join(worst["item"])
    assert " / ".join(parts) == expected
    given = {"counts": counts, "mended": mended, "first": first}
    assert matlab.run(TWIN, **{k: np.array(v, float) for k, v in given.items()}).strip() == expected


def test_a_report_keeps_its_tables_from_callers_and_still_pickles():
    sample = CHECKOUT / "shared" / "sample" / "teds"
    report = twinbench.evaluate("teds", sample / "found.json", sample / "truth.json")
    for name in ("causes", "items"):
        first, *_ = report.table(name).values()
        before = list(first)
        first.clear()
        for kept in (report, pickle.loads(pickle.dumps(report))):
            assert next(iter(kept.table(name).values())) == before
