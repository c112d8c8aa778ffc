"""The small parts that benchmarks share: by arithmetic, and alike in both languages."""

import numpy as np
import pytest

from support.bridge import MatlabError
from twinbench import InputError, Run
from twinbench.formats.records import line_up
from twinbench.kit import boxes, rates
from twinbench.kit.mixups import Hits, best_reading


@pytest.mark.parametrize("inclusive", [False, True])
def test_iou_counts_the_unit_squares(matlab, inclusive):
    a, b = np.random.default_rng(0).integers(0, 6, (2, 300, 4)) + np.array([0.0, 0, 4, 4])

    def squares(box):
        x1, y1, x2, y2 = box.astype(int)
        return {(x, y) for x in range(x1, x2 + inclusive) for y in range(y1, y2 + inclusive)}

    pairs = zip(map(squares, a), map(squares, b), strict=True)
    expected = [len(p & q) / max(len(p | q), 1) for p, q in pairs]
    assert np.count_nonzero(expected) > 50
    a[0], b[0], expected[0] = [0, 0, 4, 4], [0, np.nan, 4, 4], 0
    assert boxes.iou(a, b, inclusive).tolist() == expected
    assert matlab.call("twinbench.kit.boxes.iou", a, b, inclusive).ravel().tolist() == expected


def test_a_rate_of_nothing_is_0(matlab):
    part, whole = np.array([[1.0, 3], [2, 0]]), np.array([[4.0], [0]])
    assert rates.ratio(part, whole).tolist() == [[0.25, 0.75], [0, 0]]
    assert matlab.call("twinbench.kit.rates.ratio", part, whole).tolist() == [[0.25, 0.75], [0, 0]]
    precision, recall = np.array([0, 0.25, 1]), np.array([0, 0.75, 0])
    assert rates.f1(precision, recall).tolist() == [0, 0.375, 0]
    assert matlab.call("twinbench.kit.rates.f1", precision, recall).ravel().tolist() == [
        0,
        0.375,
        0,
    ]


@pytest.mark.parametrize("as_ids", [lambda ids: [str(k) for k in ids], np.array])
def test_lining_up(matlab, as_ids):
    given, wanted, run = as_ids([5, 9, 2, 5, 8]), as_ids([7, 5, 2]), Run.of("ctdar")
    assert line_up(given, wanted, run, "unknown-pages").tolist() == [1, -1, 2, 1, -1]
    (note,) = run.notes.worded(run.entry, frozenset())
    assert (note.count, note.message[-15:]) == (2, "the first is 9.")
    code = """run = twinbench.core.Run.of('ctdar');
        found = twinbench.formats.records.line_up(given, wanted, run, 'unknown-pages');
        note = run.notes.worded(run.entry, {});"""
    matlab.run(code, given=given, wanted=wanted)
    assert matlab.get("found").ravel().tolist() == [2, 0, 3, 2, 0]
    assert matlab.get("note.message") == note.message

    for given in (as_ids([3]), as_ids([])):
        with pytest.raises(InputError) as ours:
            line_up(given, wanted, run, "unknown-pages")
        with pytest.raises(MatlabError) as theirs:
            matlab.run(code, given=given)
        assert theirs.value.identifier == ours.value.identifier == "twinbench:ctdar:noMatch"
        assert theirs.value.message == str(ours.value)


@pytest.mark.parametrize(
    ("counts", "best"),
    [
        ([[9, 0, 0], [10, 0, 0], [99, 0, 0]], 1),  # 9 is just three standard errors from 0
        ([[59, 20, 0], [60, 0, 21], [60, 20, 20]], 2),
        ([[5, 5, 5]], None),
    ],
)
def test_the_first_reading_with_enough_evidence_wins(matlab, counts, best):
    found = best_reading(enumerate(counts), lambda hits: Hits(*hits))
    assert found == (None if best is None else (best, tuple(counts[best])))
    code = """readings = [num2cell((1:size(counts, 1))'), num2cell(counts, 2)];
        name = twinbench.kit.mixups.best_reading(readings, @(hits) hits);"""
    matlab.run(code, counts=np.array(counts, float))
    assert matlab.get("sum(name)") == (0 if best is None else best + 1)


def test_a_quirk_is_not_known_while_reading_and_row_numbers_are_no_marks(matlab):
    run = Run.of("ctdar")
    matlab.run("run = twinbench.core.Run.of('ctdar');")
    for ours, theirs, words in (
        (lambda: run.has("table-skip"), "run.has('table-skip')", "in score"),
        (lambda: run.has("no-tables"), "run.has('no-tables')", "has no quirk 'no-tables'"),
        (lambda: run.note("no-tables", np.arange(2)), "run.note('no-tables', [1 2])", "Mark items"),
    ):
        with pytest.raises((LookupError, TypeError), match=words):
            ours()
        with pytest.raises(MatlabError, match=words):
            matlab.run(theirs)
