"""In cTDaR, one bad predicted page, table or cell costs only itself, in both languages."""

import json

import numpy as np
import pytest

import twinbench
from naive import ctdar as naive
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
    assert_same_tables,
)

GRID = naive.grid_table(2, 2)  # It has four relations.
TRUTH = {"p": [GRID], "q": [GRID]}
SCRIBBLE = np.random.default_rng(0).integers(0, 10**5, (500, 2)).tolist()


def counts(report):
    return [report.metrics[key] for key in ("n_gt", "n_pred", "correct@0.6")]


def notes(report):
    return {note.code: note for note in report.notes}


def as_structs(pages):
    def with_arrays(table):
        cells = [np.array(cell, float) for cell in table["cells"]]
        return {key: np.array(table[key], float) for key in ("outline", "spans")} | {"cells": cells}

    return [
        {"name": name, "tables": list(map(with_arrays, one)) if isinstance(one, list) else one}
        for name, one in pages.items()
    ]


def in_memory(matlab, pred, gt, track):
    """Return the report that evaluate and an Evaluator give in both languages."""
    report = twinbench.evaluate("ctdar", pred, gt, track=track)
    evaluator = twinbench.Evaluator("ctdar", gt, track=track)
    for name in pred:
        evaluator.update({name: pred[name]})
    assert evaluator.compute() == report
    code = "e = twinbench.Evaluator('ctdar', gt, 'track', t); cellfun(@(one) e.update(one), p);"
    matlab.run(code, gt=gt, t=track, p=as_structs(pred))
    twin = json.loads(matlab.get("twinbench.to_json(e.compute())"))
    assert_same_report(json.loads(report.to_json()), twin)
    return report


def with_first(key, value):
    return GRID | {key: [value, *GRID[key][1:]]}


def sprawling(count):
    spans = [[k, k, k + count, k + count] for k in range(count)]
    return naive.grid_table(count, 1) | {"outline": GRID["outline"], "spans": spans}


@pytest.mark.parametrize(
    ("track", "table", "cause", "expected"),
    [
        # The page is unreadable: it predicts nothing, and all of its truth is missed.
        ("A", GRID | {"outline": SCRIBBLE}, "tables:outline", [2, 1, 1]),
        ("B2", with_first("cells", SCRIBBLE), "tables:outline", [8, 4, 4]),
        # The table or cell still counts, and matches nothing.
        ("A", GRID | {"outline": naive.corners(0, 0, np.nan, 40)}, "ctdar:coords", [2, 2, 1]),
        ("B2", GRID | {"outline": naive.corners(0, 0, 1e10, 40)}, "ctdar:coords", [8, 8, 4]),
        ("B2", with_first("cells", naive.corners(0, 0, np.inf, 9)), "ctdar:coords", [8, 8, 4 + 2]),
        # A cell with no place loses its two relations, and counts as one false one.
        ("B2", with_first("spans", [0.5, 0, 0, 0]), "ctdar:index", [8, 4 + 2 + 1, 4 + 2]),
        ("B2", with_first("spans", [-9, 0, 0, 0]), "ctdar:index", [8, 4 + 2 + 1, 4 + 2]),
        ("B2", sprawling(130), "tables:spans", [8, 4 + 130, 4]),
    ],
)
def test_the_rest_is_scored(matlab, tmp_path, track, table, cause, expected):
    pages = {"p": [table], "q": [GRID]}
    pred, gt = (
        naive.write_pages(tmp_path / "pred", pages),
        naive.write_pages(tmp_path / "gt", TRUTH),
    )
    report = assert_same_outcome(matlab, "ctdar", pred, gt, track=track)
    assert counts(report) == expected
    assert notes(report)["set-aside"].count == 1
    assert "p.xml" in notes(report)["set-aside"].message
    assert_same_tables(matlab, report, ["pages", "errors"])
    assert (report.table("pages")["result"][0] == "unreadable") == (cause == "tables:outline")

    assert in_memory(matlab, pages, gt, track).metrics == report.metrics
    findings = assert_same_findings(matlab, "ctdar", pred, track=track)
    assert [problem.code for problem in findings.problems] == [f"twinbench:{cause}"]
    assert_same_refusal(matlab, "ctdar", gt, pred, cause, track=track)


@pytest.mark.parametrize(
    ("tables", "words", "expected"),
    [
        (np.array([[0, 0, 120, 40, 0.9]]), "Page p: give tables and cells as rows", [2, 1, 1]),
        (np.array([[0, 0, 120, 40], [9, 9, 1, 1]]), "Page p, table 2: an outline", [2, 3, 2]),
    ],
)
def test_boxes_in_memory(matlab, tmp_path, tables, words, expected):
    gt = naive.write_pages(tmp_path / "gt", TRUTH)
    report = in_memory(matlab, {"p": tables, "q": [GRID]}, gt, "A")
    assert counts(report) == expected
    assert words in notes(report)["set-aside"].message


def test_a_lone_bad_page_scores_0(matlab, tmp_path):
    gt = naive.write_pages(tmp_path / "gt", {"p": [GRID]})
    pred = naive.write_pages(tmp_path / "pred", {"p": [GRID | {"outline": SCRIBBLE}]})
    assert counts(assert_same_outcome(matlab, "ctdar", pred, gt, track="B2")) == [4, 0, 0]
    (pred / "p.xml").write_text('<!DOCTYPE d [<!ATTLIST d n CDATA "1">]><d/>')
    assert counts(assert_same_outcome(matlab, "ctdar", pred, gt, track="B2")) == [4, 0, 0]


def test_cells_piled_in_two_slots(matlab, tmp_path):
    table = naive.grid_table(60, 50)
    table["spans"] = table["spans"][:2] * 1500
    pred = naive.write_pages(tmp_path / "pred", {"p": [GRID, table]})
    gt = naive.write_pages(tmp_path / "gt", {"p": [GRID]})
    report = assert_same_outcome(matlab, "ctdar", pred, gt, track="B2")
    assert counts(report) == [4, 4 + 3000, 4]
    assert "p.xml, table 2: too many cells share" in notes(report)["set-aside"].message


def comb(teeth, upright):
    """Return a zigzag within a square, which does not cross itself."""
    points = [[k, 2 * teeth * (k % 2)] for k in range(2 * teeth + 1)] + [[teeth, -9]]
    return GRID | {"outline": [point[:: 1 if upright else -1] for point in points]}


@pytest.mark.parametrize(
    ("true", "found", "cause"),
    [
        ([GRID] * 1420, [GRID] * 1420, "tables:overlaps"),
        ([comb(100, True)], [comb(100, False)], "tables:outline"),
    ],
)
def test_outlines_that_are_too_hard_to_pair(matlab, tmp_path, true, found, cause):
    pred, gt = (
        naive.write_pages(tmp_path / side, {"p": tables, "q": [GRID]})
        for side, tables in (("pred", found), ("gt", true))
    )
    report = assert_same_outcome(matlab, "ctdar", pred, gt, track="A")
    assert counts(report) == [len(true) + 1, len(found) + 1, 1]
    assert f"{pred / 'p.xml'}: " in notes(report)["set-aside"].message
    findings = twinbench.check("ctdar", pred, gt, track="A")
    assert [problem.code for problem in findings.problems] == [f"twinbench:{cause}"]


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize(
    ("rows", "cols", "expected"),
    [([0, 1], [0, 2], 0), ([3, 4], [1, 3], 0), ([0, 1], [0, 3], 2), ([0, 5], [0, 1], 4)],
)
def test_other_blanks_cost_nothing_and_are_noted(matlab, tmp_path, protocol, rows, cols, expected):
    def grid(rows, cols):
        return {"p": [GRID | {"spans": [[r, c, r, c] for r in rows for c in cols]}]}

    pred = naive.write_pages(tmp_path / "pred", grid(rows, cols))
    gt = naive.write_pages(tmp_path / "gt", grid([0, 1], [0, 2]))
    report = assert_same_outcome(matlab, "ctdar", pred, gt, track="B2", protocol=protocol)
    assert report.metrics["wavg_f1"] == 1
    assert [(n.code, n.count) for n in report.notes] == [("other-blanks", expected)] * (
        expected > 0
    )
